"""What cards can do. Each effect both does its work and says what it does."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import attrs

from maw.rules.card import Card, Tribe, keyword_names

if TYPE_CHECKING:
    from maw.rules.minion import Body
    from maw.rules.side import Side
    from maw.rules.stage import Stage
    from maw.rules.tavern_stage import TavernStage

MOST_SUMMONS_PER_TRIGGER = 7

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven")


def _plural(name: str) -> str:
    return name if name == "Undead" else name.replace("Wolf", "Wolve") + "s"


def _counted(count: int, name: str) -> str:
    if count == 1:
        return f"{'an' if name[0] in 'AEIOU' else 'a'} {name}"
    return f"{_NUMBERS[count]} {_plural(name)}"


def _stats(attack: int, health: int) -> str:
    return f"+{attack}/+{health}" if health else f"+{attack} attack"


def _twice(times: int) -> str:
    return ", twice" if times == 2 else ""


@attrs.frozen
class Who:
    """Which minions an effect is for, given the board, its source and the trigger's subject."""

    wording: str
    select: Callable[[Sequence[Body], Body, Body], Sequence[Body]]


THIS = Who("this", lambda board, source, subject: (source,))
IT = Who("it", lambda board, source, subject: (subject,))
YOUR_MINIONS = Who("your minions", lambda board, source, subject: board)


def each(tribe: Tribe, *, other: bool = False) -> Who:
    def select(board: Sequence[Body], source: Body, _subject: Body) -> list[Body]:
        return [one for one in board if tribe in one.card.kinds and not (other and one is source)]

    return Who(f"every {'other ' if other else ''}{tribe} on your board", select)


@attrs.frozen
class Buff:
    who: Who
    attack: int
    health: int
    for_good: bool = False
    """Given in a fight, it outlasts that fight."""
    per_death: bool = False
    """Once for each minion of the source's card that its owner has lost this game."""

    def run(self, stage: Stage, source: Body, subject: Body, times: int) -> None:
        if self.per_death:
            times *= stage.lasting.deaths.get(source.card_id, 0)
        if times:
            minions = self.who.select(stage.minions, source, subject)
            stage.buff(minions, self.attack * times, self.health * times, self.for_good)

    def text(self, times: int) -> str:
        text = f"give {self.who.wording} {_stats(self.attack * times, self.health * times)}"
        if self.per_death:
            text += " per minion of this name that you have lost this game"
        return text + (" permanently" if self.for_good else "")


@attrs.frozen
class Bonus:
    """Stats for all of a tribe or a card that its owner has or will have."""

    kind: Tribe | Card
    attack: int
    health: int

    @property
    def key(self) -> str:
        return self.kind.id if isinstance(self.kind, Card) else self.kind

    def run(self, stage: Stage, source: Body, subject: Body, times: int) -> None:
        stage.add_bonus(self.key, self.attack * times, self.health * times)

    def text(self, times: int) -> str:
        name = self.kind.name if isinstance(self.kind, Card) else self.kind
        stats = _stats(self.attack * times, self.health * times)
        return f"give all your {_plural(name)} {stats} for the rest of the game"


@attrs.frozen
class Summon:
    card: Card
    count: int = 1
    per_attack: bool = False

    def run(self, stage: Stage, source: Body, subject: Body, times: int) -> None:
        count = self.count * times * (source.attack if self.per_attack else 1)
        stage.summon([self.card] * min(count, MOST_SUMMONS_PER_TRIGGER), source)

    def text(self, times: int) -> str:
        text = f"summon {_counted(self.count * times, self.card.name)}"
        return text + (" per point of this minion's attack" if self.per_attack else "")


@attrs.frozen
class SummonRandom:
    """Any pool card of a tribe but the source's own."""

    tribe: Tribe
    keywords: int

    def run(self, stage: Stage, source: Body, subject: Body, times: int) -> None:
        cards = [stage.random_card(self.tribe, but=source.card) for _ in range(times)]
        stage.summon(cards, source, self.keywords)

    def text(self, times: int) -> str:
        cards = _counted(times, f"random {self.tribe}")
        return f"summon {cards} of another name, with {', '.join(keyword_names(self.keywords))}"


@attrs.frozen
class RunLeftmostDeathrattle:
    def run(self, stage: Side, source: Body, subject: Body, times: int) -> None:
        for _ in range(times):
            stage.run_leftmost_deathrattle()

    def text(self, times: int) -> str:
        return f"run the leftmost Deathrattle on your board{_twice(times)}"


@attrs.frozen
class Consume:
    who: Who
    double: bool = False

    def run(self, stage: TavernStage, source: Body, subject: Body, times: int) -> None:
        for _ in range(times):
            for minion in self.who.select(stage.minions, source, subject):
                stage.consume(minion, 2 if self.double else 1)

    def text(self, times: int) -> str:
        gain = "double its stats" if self.double else "its stats"
        return f"{self.who.wording} consumes a shop card and gains {gain}{_twice(times)}"


@attrs.frozen
class HurtHero:
    amount: int

    def run(self, stage: TavernStage, source: Body, subject: Body, times: int) -> None:
        stage.hurt_hero(self.amount * times)

    def text(self, times: int) -> str:
        return f"your hero takes {self.amount * times} damage, but cannot die of it"


@attrs.frozen
class Option:
    attack: int
    health: int
    keyword: int

    @property
    def keyword_name(self) -> str:
        return keyword_names(self.keyword)[0]

    @property
    def name(self) -> str:
        """What a client answers with."""
        return self.keyword_name.lower()

    def text(self, times: int) -> str:
        return f"{_stats(self.attack * times, self.health * times)} and {self.keyword_name}"


@attrs.frozen
class ChooseOne:
    """Asks the player which gift goes to the Battlecry's target."""

    tribe: Tribe
    options: tuple[Option, ...]

    def run(self, stage: TavernStage, source: Body, subject: Body, times: int) -> None:
        stage.offer_choice(source, subject, times)

    def text(self, times: int) -> str:
        options = ", or ".join(option.text(times) for option in self.options)
        return f"give a {self.tribe} on your board (this, unless you pick one) either {options}"


def choice_of(card: Card) -> ChooseOne | None:
    effects = (effect for ability in card.abilities.values() for effect in ability.effects)
    return next((effect for effect in effects if isinstance(effect, ChooseOne)), None)
