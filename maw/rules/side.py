"""One side of a fight: its minions, and what happens when they die, trigger and summon."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, cast

import attrs

from maw.rules.army import Army
from maw.rules.card import REBORN, Card, deathrattle, on_arrival, on_overflow
from maw.rules.lasting import Lasting
from maw.rules.minion import BOARD_SLOTS, Body
from maw.rules.pcg import Pcg64
from maw.rules.stage import Stage

if TYPE_CHECKING:
    from maw.rules.combat_log import SideLog


class Fighter(Body):
    """A minion's copy in one fight."""

    __slots__ = ("card", "slot", "spent")
    card: Card

    def __init__(
        self, card: Card, attack: int, health: int, flags: int, golden: bool, id: str, slot: int
    ) -> None:
        self.card = card
        self.card_id = card.id
        self.attack = attack
        self.health = health
        self.flags = flags
        self.golden = golden
        self.spent = False
        # Only a log needs these two, so only a log gives them to what is summoned.
        self.id = id
        self.slot = slot


@attrs.frozen
class Lineup:
    """An army made ready for any number of fights."""

    army: Army
    fighters: list[tuple[Card, int, int, int, bool, str, int]]

    @classmethod
    def of(cls, army: Army) -> Lineup:
        fighters = [
            (one.card, one.attack, one.health, one.keyword_flags, one.golden, one.id, slot)
            for slot, one in enumerate(army.board)
            if one
        ]
        return cls(army, fighters)


class Side(Stage):
    __slots__ = (
        "army",
        "chance",
        "happenings",
        "landing",
        "lands_spent",
        "lasting",
        "latest_attacker",
        "log",
        "minions",
    )
    minions: list[Fighter]
    lasting: Lasting

    def __init__(self, lineup: Lineup, chance: Pcg64, log: SideLog | None = None) -> None:
        self.army = lineup.army
        self.minions = [Fighter(*fighter) for fighter in lineup.fighters]
        self.lasting = lineup.army.lasting
        self.chance = chance
        self.log = log
        self.latest_attacker: Fighter | None = None
        self.happenings = 0  # deaths, triggers and summons, towards the limit of a fight
        self.landing = 0  # where in `minions` the next summon goes
        self.lands_spent = False

    def next_attacker(self) -> Fighter | None:
        """The leftmost that can attack and is not spent, starting a new round if there is none."""
        for fighter in self.minions:
            if not fighter.spent:
                fighter.spent = True
                if fighter.attack:
                    self.latest_attacker = fighter
                    return fighter
        for fighter in self.minions:
            fighter.spent = False
        for fighter in self.minions:
            if fighter.attack:
                return self.next_attacker()
        return None

    # Dying. An attack kills one minion a side at most, so one landing place a side is enough.

    def remove(self, dead: Fighter) -> None:
        self.landing = self.minions.index(dead)
        self.lands_spent = dead.spent and dead is not self.latest_attacker
        del self.minions[self.landing]
        self.happenings += 1
        if dead.card.counts_deaths:
            self.lasting = self.lasting.with_death(dead.card_id)
        if self.log:
            self.log.died(dead)

    def run_deathrattle(self, source: Fighter, *, dead: bool) -> None:
        ability = source.card.abilities[deathrattle]
        runs = 1
        for fighter in self.minions:
            if extra := fighter.card.extra_deathrattles:
                runs += extra * 2 if fighter.golden else extra
        self.happenings += runs
        for _ in range(runs):
            if not dead:
                self.landing = self.minions.index(source) + 1
                self.lands_spent = False
            if self.log:
                self.log.deathrattle(source)
            self.run(ability, source, source)

    def run_leftmost_deathrattle(self) -> None:
        for fighter in self.minions:
            if deathrattle in fighter.card.abilities:
                self.run_deathrattle(fighter, dead=False)
                return

    def revive(self, dead: Fighter) -> None:
        card = dead.card
        self.happenings += 1
        if len(self.minions) == BOARD_SLOTS:
            self._overflow([card])
        else:
            copy = Fighter(card, dead.base_attack, 1, card.flags & ~REBORN, dead.golden, "", 0)
            self._land(copy, dead, reborn=True)

    # What effects ask for

    def below(self, bound: int) -> int:
        return self.chance.below(bound)

    def buff(self, minions: Iterable[Body], attack: int, health: int, for_good: bool) -> None:
        for fighter in minions:
            fighter.grow(attack, health)
            if self.log:
                self.log.buffed(cast("Fighter", fighter), attack, health, for_good)

    def add_bonus(self, kind: str, attack: int, health: int) -> None:
        self.lasting = self.lasting.with_bonus(kind, attack, health)
        self.buff([one for one in self.minions if kind in one.card.kinds], attack, health, False)

    def summon(self, cards: Sequence[Card], source: Body, keywords: int = 0) -> None:
        self.happenings += len(cards)
        room = BOARD_SLOTS - len(self.minions)
        for card in cards[:room]:
            fighter = Fighter(card, card.attack, card.health, card.flags | keywords, False, "", 0)
            self._land(fighter, cast("Fighter", source), reborn=False)
        if len(cards) > room:
            self._overflow(cards[room:])

    def _land(self, fighter: Fighter, source: Fighter, *, reborn: bool) -> None:
        if self.lasting.bonuses:
            fighter.grow(*self.lasting.bonus_for(fighter.card))
        fighter.spent = self.lands_spent
        if self.log:
            self.log.landing(fighter, self.minions, self.landing, source.slot, reborn)
        self.minions.insert(self.landing, fighter)
        self.landing += 1
        self.happenings += self.announce(on_arrival, fighter)

    def _overflow(self, lost: Sequence[Card]) -> None:
        if self.log:
            self.log.board_full(lost)
        # Answered once for all of them, which comes to the same stats and a far shorter log.
        self.happenings += self.announce(on_overflow, times=len(lost))
