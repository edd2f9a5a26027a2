"""What a player has earned for the rest of the game."""

from typing import TypedDict

import attrs

from maw.rules.card import Card
from maw.rules.minion import STAT_LIMIT


class BonusFields(TypedDict):
    attack: int
    health: int


class LastingFields(TypedDict):
    bonuses: dict[str, BonusFields]
    deaths: dict[str, int]


@attrs.frozen
class Lasting:
    """Never changed in place, so a tavern and any number of fights can share one."""

    bonuses: dict[str, tuple[int, int]] = attrs.Factory(dict)
    """Attack and health, by tribe or card id."""
    deaths: dict[str, int] = attrs.Factory(dict)
    """By card id, for the cards that count their dead."""

    def bonus_for(self, card: Card) -> tuple[int, int]:
        attack = health = 0
        for kind, bonus in self.bonuses.items():
            if kind in card.kinds:
                attack += bonus[0]
                health += bonus[1]
        return attack, health

    def with_bonus(self, kind: str, attack: int, health: int) -> Lasting:
        had_attack, had_health = self.bonuses.get(kind, (0, 0))
        bonus = min(had_attack + attack, STAT_LIMIT), min(had_health + health, STAT_LIMIT)
        return Lasting({**self.bonuses, kind: bonus}, self.deaths)

    def with_death(self, card_id: str) -> Lasting:
        return Lasting(self.bonuses, {**self.deaths, card_id: self.deaths.get(card_id, 0) + 1})

    def as_json(self) -> LastingFields:
        return {
            "bonuses": {
                kind: {"attack": attack, "health": health}
                for kind, (attack, health) in self.bonuses.items()
            },
            "deaths": dict(self.deaths),
        }
