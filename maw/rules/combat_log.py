"""The record of a fight. It watches the engine and decides nothing but slots and new ids."""

from collections.abc import Sequence
from functools import cache
from typing import Literal

import attrs

from maw.rules.card import Card, deathrattle
from maw.rules.minion import BOARD_SLOTS
from maw.rules.payloads import Damage, Named, Payload, SummonPreview
from maw.rules.side import Fighter


@attrs.define
class SideLog:
    player_id: str
    events: list[Payload]
    """Shared with the other side."""
    dead: list[str] = attrs.Factory(list)
    gains: dict[str, tuple[int, int]] = attrs.Factory(dict)
    arrivals: int = 0
    _preview: list[SummonPreview] = attrs.Factory(list)

    def name(self, fighter: Fighter) -> Named:
        return {"player_id": self.player_id, "slot": fighter.slot, "instance_id": fighter.id}

    def attack(self, attacker: Fighter, enemy: SideLog, target: Fighter) -> None:
        striking, struck = self.name(attacker), enemy.name(target)
        self.events += (
            {"kind": "set_attacker", **striking},
            {"kind": "set_target", **struck},
            {"kind": "attack_start", "attacker": striking, "defender": struck},
        )

    def shield_popped(self, fighter: Fighter) -> None:
        self.events.append({"kind": "divine_shield_pop", **self.name(fighter)})

    def damage(
        self, attacker: Fighter, taken: int, enemy: SideLog, target: Fighter, dealt: int
    ) -> None:
        entries: list[Damage] = [
            {**log.name(fighter), "amount": amount, "new_health": fighter.health}
            for log, fighter, amount in ((enemy, target, dealt), (self, attacker, taken))
            if amount
        ]
        if entries:
            self.events.append({"kind": "damage_resolve", "entries": entries})

    def died(self, fighter: Fighter) -> None:
        self.dead.append(fighter.id)
        self.events.append({"kind": "minion_died", **self.name(fighter)})

    def deathrattle(self, source: Fighter) -> None:
        name = self.name(source)
        self._preview = []  # filled as the summons land
        self.events.append(
            {
                "kind": "deathrattle_trigger",
                **name,
                "source": name,
                "summons": self._preview,
                "log": _caption(source.card, source.golden),
            }
        )

    def buffed(self, fighter: Fighter, attack: int, health: int, for_good: bool) -> None:
        if for_good:
            had_attack, had_health = self.gains.get(fighter.id, (0, 0))
            self.gains[fighter.id] = had_attack + attack, had_health + health
        self.events.append(
            {
                "kind": "stat_change",
                **self.name(fighter),
                "attack": fighter.attack,
                "health": fighter.health,
                "permanent": for_good,
            }
        )

    def board_full(self, lost: Sequence[Card]) -> None:
        for card in lost:
            self.events.append(
                {
                    "kind": "log",
                    "level": "info",
                    "message": "BoardFull",
                    "player_id": self.player_id,
                    "card_id": card.id,
                    "name": card.name,
                }
            )

    def landing(
        self, fighter: Fighter, board: list[Fighter], index: int, near: int, reborn: bool
    ) -> None:
        """Give an id and a slot to a fighter that is about to be inserted at `board[index]`."""
        self.arrivals += 1
        fighter.id = f"{self.player_id}-s{self.arrivals}"
        fighter.slot = self._make_room(board, index, near)
        kind: Literal["summon", "reborn_spawn"] = "reborn_spawn" if reborn else "summon"
        self.events.append(
            {
                "kind": kind,
                **self.name(fighter),
                "card_id": fighter.card_id,
                "name": fighter.card.name,
                "attack": fighter.attack,
                "health": fighter.health,
                "keywords": fighter.keywords,
                "is_golden": fighter.golden,
                "reborn_used": reborn,
            }
        )
        if not reborn:
            self._preview.append(
                {
                    "player_id": self.player_id,
                    "card_id": fighter.card_id,
                    "attack": fighter.attack,
                    "health": fighter.health,
                    "slot": None,
                }
            )

    def _make_room(self, board: list[Fighter], index: int, near: int) -> int:
        """A free slot between two neighbours. If need be, push others right, or else left."""
        left, right = board[:index], board[index:]
        lowest = left[-1].slot + 1 if left else 0
        highest = right[0].slot - 1 if right else BOARD_SLOTS - 1
        if lowest <= highest:
            return min(max(near, lowest), highest)
        if len(right) < BOARD_SLOTS - lowest:
            self._push(right, lowest, 1)
            return lowest
        self._push(left[::-1], highest, -1)
        return highest

    def _push(self, row: list[Fighter], start: int, step: int) -> None:
        touching = [one for gap, one in enumerate(row) if one.slot == start + gap * step]
        # The farthest goes first, so that each moves into a slot that is already free.
        for fighter in reversed(touching):
            to = fighter.slot + step
            self.events.append({"kind": "minion_moved", **self.name(fighter), "to": to})
            fighter.slot = to


@cache
def _caption(card: Card, golden: bool) -> str:
    return f"{card.name}'s {card.abilities[deathrattle].text(2 if golden else 1)}"
