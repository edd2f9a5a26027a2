"""Where effects happen: one player's side, in the tavern or in a fight."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cache

from maw.rules.card import Ability, Card, Tribe, Trigger
from maw.rules.cards import MINIONS
from maw.rules.lasting import Lasting
from maw.rules.minion import Body


class Stage(ABC):
    __slots__ = ()

    @property
    @abstractmethod
    def minions(self) -> Sequence[Body]:
        """The board from left to right, without its gaps."""

    @property
    @abstractmethod
    def lasting(self) -> Lasting: ...

    @abstractmethod
    def below(self, bound: int) -> int:
        """A random number from 0 up to `bound`."""

    @abstractmethod
    def buff(self, minions: Iterable[Body], attack: int, health: int, for_good: bool) -> None: ...

    @abstractmethod
    def add_bonus(self, kind: str, attack: int, health: int) -> None: ...

    @abstractmethod
    def summon(self, cards: Sequence[Card], source: Body, keywords: int = 0) -> None: ...

    def random_card(self, tribe: Tribe, but: Card) -> Card:
        cards = _of_tribe(tribe, but)
        return cards[self.below(len(cards))]

    def run(self, ability: Ability, source: Body, subject: Body, times: int = 1) -> None:
        if source.golden:
            times *= 2
        for effect in ability.effects:
            effect.run(self, source, subject, times)

    def announce(self, trigger: Trigger, subject: Body | None = None, times: int = 1) -> int:
        """Run the board's abilities that answer to `trigger`, left to right, and count them."""
        answers = 0
        for minion in self.minions:
            if trigger in minion.card.abilities:
                ability = minion.card.abilities[trigger]
                if subject is None:
                    self.run(ability, minion, minion, times)
                elif subject is not minion and ability.tribe in subject.card.kinds:
                    self.run(ability, minion, subject, times)
                else:
                    continue
                answers += times
        return answers


@cache
def _of_tribe(tribe: Tribe, but: Card) -> list[Card]:
    return [card for card in MINIONS if tribe in card.kinds and card is not but]
