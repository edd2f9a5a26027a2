"""A player's view, as the objects that the rules work with."""

from collections.abc import Mapping
from typing import Any

import attrs

from maw.rules.army import Army
from maw.rules.card import KEYWORDS
from maw.rules.lasting import Lasting
from maw.rules.minion import BOARD_SLOTS, DIED_LAST_FIGHT, FROZEN, Board, Minion

type Json = Mapping[str, Any]


@attrs.frozen
class Sight:
    player: Json
    army: Army
    board: list[Minion]
    hand: list[Minion]
    shop: dict[int, Minion]
    rival: Json | None

    @classmethod
    def of(cls, view: Json) -> Sight:
        player = view["players"][0]
        army = army_of(player)
        rivals = (one for one in view["players"] if one["player_id"] == player["next_opponent"])
        return cls(
            player,
            army,
            board=list(filter(None, army.board)),
            hand=[_minion(card) for card in player["hand"]],
            shop={card["slot"]: _minion(card) for card in player["shop"] if card},
            rival=next(rivals, None),
        )

    def others(self, minion: Minion) -> list[Minion]:
        return [other for other in self.board if other is not minion]

    def twins(self, minion: Minion) -> int:
        """How many other minions of the player's would merge with this one."""
        if minion.copies != 1:
            return 0
        return sum(
            other is not minion and other.card_id == minion.card_id and not other.golden
            for other in (*self.board, *self.hand)
        )


def army_of(player: Json) -> Army:
    board: Board = [None] * BOARD_SLOTS
    for card in player["board"]:
        board[card["slot"]] = _minion(card)
    bonuses = {
        kind: (bonus["attack"], bonus["health"])
        for kind, bonus in player["lasting"]["bonuses"].items()
    }
    lasting = Lasting(bonuses, dict(player["lasting"]["deaths"]))
    return Army(player["player_id"], player["tavern_tier"], board, lasting)


def _minion(card: Json) -> Minion:
    flags = sum(KEYWORDS.get(keyword, 0) for keyword in card["keywords"])
    flags |= FROZEN if card.get("frozen") else 0
    flags |= DIED_LAST_FIGHT if card.get("died_last_fight") else 0
    stats = card["attack"], card["health"]
    return Minion(card["instance_id"], card["card_id"], *stats, flags, card["is_golden"])
