"""Boards as people and the server write them, to armies."""

from typing import Any

import attrs

from maw.calculator.reading import BadFile, Names, expect, inside, only_known, shown, whole_number
from maw.rules.army import Army
from maw.rules.card import KEYWORDS, TOP_TIER, TRIBES, Card, battlecry, deathrattle
from maw.rules.cards import CARDS
from maw.rules.lasting import Lasting
from maw.rules.minion import BOARD_SLOTS, STAT_LIMIT, Board, Minion

_CARD_NAMES = {card.name: card for card in CARDS.values()} | CARDS
_CARDS = Names("card", _CARD_NAMES)
_BONUS_KINDS = Names(
    "tribe or card",
    {name: card.id for name, card in _CARD_NAMES.items()} | {tribe: tribe for tribe in TRIBES},
)
# The last two come with the card, whatever a list says.
_KEYWORDS = Names(
    "keyword",
    KEYWORDS | {str(trigger.keyword): 0 for trigger in (deathrattle, battlecry)},
)

_MINION_FIELDS = {
    *("card_id", "name", "attack", "health", "keywords", "golden", "is_golden"),
    *("slot", "instance_id", "tier"),
    # The rest of what the server says of a card, so that its boards can be pasted in.
    *("auras", "base_attack", "base_health", "sim_tier", "has_divine_shield", "reborn_used"),
    *("died_last_fight", "hand_index", "cost", "frozen"),
    *("tribe", "text", "golden_text", "target_tribe", "copies"),
}


@attrs.define
class PlainMinion(Minion):
    """A minion of no real card: what it was given is what it has printed."""

    printed: Card = attrs.field(kw_only=True)

    @property
    def card(self) -> Card:
        return self.printed


def read_army(player_id: str, board: object, player: dict[str, Any]) -> Army:
    """`player` has what an entry of `players` has in a `combat_start`, each field optional."""
    lasting = _read_lasting(player)
    return Army(
        player_id,
        whole_number(player.get("tavern_tier", 1), "tavern_tier", 1, TOP_TIER),
        _read_board(player_id, expect(board, list, "a board"), lasting),
        lasting,
        expect(player.get("ghost", False), bool, "ghost"),
    )


def _read_lasting(player: dict[str, Any]) -> Lasting:
    lasting = Lasting()
    for kind, bonus in expect(player.get("bonuses", {}), dict, "bonuses").items():
        with inside(f"bonus for {shown(kind)}"):
            only_known(expect(bonus, dict, "it"), ("attack", "health"))
            attack = whole_number(bonus.get("attack", 0), "attack", 0, STAT_LIMIT)
            health = whole_number(bonus.get("health", 0), "health", 0, STAT_LIMIT)
            lasting = lasting.with_bonus(_BONUS_KINDS.find(kind), attack, health)
    deaths = {
        _CARDS.find(name).id: whole_number(count, f"deaths of {shown(name)}", 0, STAT_LIMIT)
        for name, count in expect(player.get("deaths", {}), dict, "deaths").items()
    }
    return Lasting(lasting.bonuses, deaths)


def _read_board(player_id: str, entries: list[Any], lasting: Lasting) -> Board:
    if len(entries) > BOARD_SLOTS:
        raise BadFile(f"a board holds {BOARD_SLOTS} minions at most, and this has {len(entries)}")
    board: Board = [None] * BOARD_SLOTS
    for index, entry in enumerate(entries):
        if entry is None:
            continue
        with inside(f"minion {index + 1}"):
            if not isinstance(entry, str | dict):
                raise BadFile(f"it must be a card's name or an object, not {shown(entry)}")
            fields = {"name": entry} if isinstance(entry, str) else entry
            only_known(fields, _MINION_FIELDS)
            given = {key: value for key, value in fields.items() if value is not None}
            slot = whole_number(given.get("slot", index), "slot", 0, BOARD_SLOTS - 1)
            if board[slot]:
                raise BadFile(f"slot {slot} is used twice")
            id = expect(given.get("instance_id", f"{player_id}-{slot}"), str, "instance_id")
            card = _card_of(fields) or _plain_card(given)
            board[slot] = _read_minion(id, card, given, lasting)
    return board


def _card_of(fields: dict[str, Any]) -> Card | None:
    name = fields.get("name")
    if "card_id" not in fields:
        return None if name is None else _CARDS.find(name)
    card = None if fields["card_id"] is None else _CARDS.find(fields["card_id"])
    # Beside a card_id a name is only a label, unless it is another card's.
    if name is not None and (named := _CARDS.get(expect(name, str, "name"))) not in (None, card):
        if card is not None:
            raise BadFile(f"its card_id is {card.name}'s, but its name is {shown(name)}")
        return named
    return card


def _plain_card(given: dict[str, Any]) -> Card:
    if "attack" not in given or "health" not in given:
        raise BadFile('give a "name" or a "card_id", or else both "attack" and "health"')
    tier = whole_number(given.get("tier", 1), "tier", 1, 6)
    stats = _stats(given, 0, 0)
    return Card("", given.get("name", "Minion"), tier, stats, None, keywords=_keywords(given, 0))


def _read_minion(id: str, card: Card, given: dict[str, Any], lasting: Lasting) -> Minion:
    flags = _keywords(given, card.flags)
    if card.id not in CARDS:
        return PlainMinion(id, card.id, card.attack, card.health, flags, printed=card)
    golden = expect(given.get("golden", given.get("is_golden", False)), bool, "golden")
    minion = Minion(id, card.id, 0, 0, flags, golden)
    minion.grow(minion.base_attack, minion.base_health)
    minion.grow(*lasting.bonus_for(card))
    minion.attack, minion.health = _stats(given, minion.attack, minion.health)
    return minion


def _stats(given: dict[str, Any], attack: int, health: int) -> tuple[int, int]:
    return (
        whole_number(given.get("attack", attack), "attack", 0, STAT_LIMIT),
        whole_number(given.get("health", health), "health", 1, STAT_LIMIT),
    )


def _keywords(given: dict[str, Any], printed: int) -> int:
    if "keywords" not in given:
        return printed
    return sum({_KEYWORDS.find(name) for name in expect(given["keywords"], list, "keywords")})
