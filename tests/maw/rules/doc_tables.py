"""The tables of `docs/maw-rules.md`. Rewrite them with `python -m tests.maw.rules.doc_tables`."""

import re
from pathlib import Path

from maw.rules.catalogue import catalogue
from maw.rules.tavern import LEVELS

DOCS = Path(__file__).parents[3] / "docs"
RULES = DOCS / "maw-rules.md"


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def card_cells(card):
    stats = f"{card['attack']}/{card['health']}"
    return card["name"], f"`{card['card_id']}`", card["tier"], stats, card["tribe"] or ""


def minion_row(card):
    golden = "" if card["golden_text"] == card["text"] else f"<br>*Golden:* {card['golden_text']}"
    return *card_cells(card), card["text"] + golden


def level_row(tier, level):
    odds = ", ".join(f"{chance}% tier {' or '.join(map(str, of))}" for chance, of in level.columns)
    return tier, level.shop_slots, odds, level.upgrade_cost, level.lowest_cost


def hero_row(seat, hero):
    cost = "" if hero["passive"] else hero["hero_power_cost"]
    return f"`p{seat}`", hero["name"], f"`{hero['card_id']}`", cost, hero["text"]


def tables():
    listed = catalogue()
    card_headings = ["name", "`card_id`", "tier", "stats", "tribe", "text"]
    return {
        "levels": table(
            ["tavern tier", "shop slots", "each slot shows", "upgrade price", "falls to"],
            [level_row(*each) for each in LEVELS.items()],
        ),
        "heroes": table(
            ["seat", "hero", "`card_id`", "gold", "power"],
            [hero_row(*each) for each in enumerate(listed["heroes"], 1)],
        ),
        "minions": table(card_headings, map(minion_row, listed["minions"])),
        "tokens": table(card_headings, map(minion_row, listed["tokens"])),
    }


def with_fresh_tables(page):
    for name, text in tables().items():
        marker = f"<!-- generated: {name} -->\n"
        before, after = page.split(marker)
        page = before + marker + text + re.sub(r"\A(\|.*\n)*", "", after)
    return page


if __name__ == "__main__":
    RULES.write_text(with_fresh_tables(RULES.read_text()))
