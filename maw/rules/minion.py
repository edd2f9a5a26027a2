"""One copy of a card, with what it has gained."""

from collections.abc import Iterable

import attrs

from maw.rules.card import DIVINE_SHIELD, REBORN, Card, deathrattle
from maw.rules.cards import CARDS

BOARD_SLOTS = 7
STAT_LIMIT = 1_000_000

# Marks share `flags` with the keywords of `card.py`. All of these bits are stored.
LENT_REBORN = 16
FROZEN = 32
DIED_LAST_FIGHT = 64

type Board = list[Minion | None]


@attrs.define(eq=False)
class Body:
    """What a minion in a tavern and its copy in a fight have in common."""

    id: str
    card_id: str
    attack: int
    health: int
    flags: int = 0
    golden: bool = False

    @property
    def card(self) -> Card:
        return CARDS[self.card_id]

    @property
    def keyword_flags(self) -> int:
        return self.flags | REBORN if self.flags & LENT_REBORN else self.flags

    @property
    def keywords(self) -> list[str]:
        return self.card.keywords(self.keyword_flags)

    @property
    def base_attack(self) -> int:
        return self.card.attack * (2 if self.golden else 1)

    @property
    def base_health(self) -> int:
        return self.card.health * (2 if self.golden else 1)

    def grow(self, attack: int, health: int) -> None:
        self.attack = min(self.attack + attack, STAT_LIMIT)
        self.health = min(self.health + health, STAT_LIMIT)


@attrs.define
class Minion(Body):
    """In a shop, in a hand or on a board. Its stats include its owner's lasting bonuses."""

    @property
    def frozen(self) -> bool:
        return bool(self.flags & FROZEN)

    @property
    def has_divine_shield(self) -> bool:
        return bool(self.flags & DIVINE_SHIELD)

    @property
    def died_last_fight(self) -> bool:
        return bool(self.flags & DIED_LAST_FIGHT)

    @property
    def copies(self) -> int:
        """How many of the pool's copies it holds."""
        return 0 if self.card.token else 3 if self.golden else 1

    def as_row(self) -> tuple[str, str, int, int, int, bool]:
        """The stored form, which `Minion(*row)` reads back."""
        return self.id, self.card_id, self.attack, self.health, self.flags, self.golden


def auras(board: Iterable[Body | None], minion: Body) -> list[str]:
    """The card id of each minion on `board` whose aura affects `minion`."""
    if deathrattle not in minion.card.abilities:
        return []
    return [other.card_id for other in board if other and other.card.extra_deathrattles]
