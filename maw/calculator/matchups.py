"""The file that `gamehall maw odds` takes."""

from typing import Any

import attrs

from maw.calculator.armies import read_army
from maw.calculator.reading import BadFile, expect, inside, only_known, required, shown
from maw.rules.army import Army


@attrs.frozen
class Matchup:
    name: str
    a: Army
    b: Army


def read_matchups(document: object) -> list[Matchup]:
    """From one match-up or a list of them, as parsed JSON."""
    entries = document if isinstance(document, list) else [document]
    if not entries:
        raise BadFile("it lists no match-ups")
    return [_read_matchup(number, entry) for number, entry in enumerate(entries, 1)]


def _read_matchup(number: int, entry: object) -> Matchup:
    place = f"entry {number}"
    with inside(place):
        fields = expect(entry, dict, 'a match-up, as in {"a": [...], "b": [...]},')
        name = expect(fields.get("name") or "", str, "its name")
    with inside(f"{place} ({shown(name)})" if name else place):
        a, b = (_read_side(side, required(fields, side)) for side in "ab")
    return Matchup(name or place, a, b)


def _read_side(side: str, given: Any) -> Army:
    with inside(f"side {side}"):
        if not isinstance(given, dict):
            return read_army(side, given, {})
        board = required(given, "board")
        only_known(given, ("board", "tavern_tier", "bonuses", "deaths"))
        return read_army(side, board, given)
