"""What is printed on a card, and the words that a declaration in `cards.py` is made of."""

from typing import TYPE_CHECKING, Any, Literal, Protocol

import attrs

if TYPE_CHECKING:
    from maw.rules.minion import Body

# Keywords are bits of a plain int, which is quick to test and small to store.
TAUNT = 1
DIVINE_SHIELD = 2
REBORN = 4
WINDFURY = 8
KEYWORDS = {"Taunt": TAUNT, "Divine Shield": DIVINE_SHIELD, "Reborn": REBORN, "Windfury": WINDFURY}

type Tribe = Literal["Beast", "Demon", "Undead", "Mech", "Dragon", "All"]
TRIBES: tuple[Tribe, ...] = ("Beast", "Demon", "Undead", "Mech", "Dragon")

TOP_TIER = 4
COPIES_BY_TIER = {1: 10, 2: 9, 3: 7, 4: 5}


def keyword_names(flags: int) -> list[str]:
    return [name for name, bit in KEYWORDS.items() if flags & bit]


class Effect(Protocol):
    """Something that a card does. `times` is 2 for a golden minion."""

    def run(self, stage: Any, source: Body, subject: Body, times: int) -> None:
        """`source` has the ability, and `subject` is the minion that the trigger is about."""

    def text(self, times: int) -> str: ...


@attrs.frozen(eq=False)
class Trigger:
    """A moment at which cards act. Call it with effects to declare an ability."""

    wording: str
    keyword: str | None = None

    def __call__(self, *effects: Effect, tribe: Tribe | None = None) -> Ability:
        return Ability(self, effects, tribe)


battlecry = Trigger("Battlecry:", keyword="Battlecry")
deathrattle = Trigger("Deathrattle:", keyword="Deathrattle")
start_of_turn = Trigger("When your turn starts,")
end_of_turn = Trigger("When your turn ends,")
start_of_combat = Trigger("When a fight starts,")
after_attack = Trigger("Each time this attacks,")
on_arrival = Trigger("When another {tribe} is played or summoned on your side,")
after_play = Trigger("Each time you play another {tribe},")
on_overflow = Trigger("Each time your board has no room for a summon,")


@attrs.frozen
class Ability:
    trigger: Trigger
    effects: tuple[Effect, ...]
    tribe: Tribe | None = None
    """If given, it answers only to other minions of this tribe."""

    def text(self, times: int) -> str:
        effects = " and ".join(effect.text(times) for effect in self.effects)
        return f"{self.trigger.wording.format(tribe=self.tribe)} {effects}."


@attrs.define(eq=False, init=False, repr=False)
class Card:
    id: str
    name: str
    tier: int
    sim_tier: int
    attack: int
    health: int
    tribe: Tribe | None
    flags: int
    token: bool
    extra_deathrattles: int
    """An aura: how many more times its side's Deathrattles run."""
    abilities: dict[Trigger, Ability]
    kinds: frozenset[str]
    """What effects may call it by: its id and its tribes."""
    counts_deaths: bool

    def __init__(
        self,
        id: str,
        name: str,
        tier: int,
        stats: tuple[int, int],
        tribe: Tribe | None,
        *abilities: Ability,
        keywords: int = 0,
        token: bool = False,
        extra_deathrattles: int = 0,
    ) -> None:
        self.id = id
        self.name = name
        self.tier = tier
        self.sim_tier = min(tier, TOP_TIER)
        self.attack, self.health = stats
        self.tribe = tribe
        self.flags = keywords
        self.token = token
        self.extra_deathrattles = extra_deathrattles
        self.abilities = {ability.trigger: ability for ability in abilities}
        self.kinds = frozenset(filter(None, (id, *(TRIBES if tribe == "All" else [tribe]))))
        self.counts_deaths = any(
            getattr(effect, "per_death", False) for each in abilities for effect in each.effects
        )

    def __repr__(self) -> str:
        return f"<Card {self.name}>"

    @property
    def copies(self) -> int:
        """How many a match's pool starts with."""
        return 0 if self.token else COPIES_BY_TIER[self.sim_tier]

    def keywords(self, flags: int) -> list[str]:
        """The keywords shown on a minion of this card that has these flags."""
        return keyword_names(flags) + [each.keyword for each in self.abilities if each.keyword]

    def text(self, golden: bool = False) -> str:
        times = 2 if golden else 1
        sentences = [f"{name}." for name in keyword_names(self.flags)]
        sentences += [ability.text(times) for ability in self.abilities.values()]
        if extra := self.extra_deathrattles * times:
            plural = "s" if extra > 1 else ""
            sentences.append(f"While this lives, your Deathrattles run {extra} extra time{plural}.")
        if self.tribe == "All":
            sentences.append("Belongs to every tribe.")
        return " ".join(sentences)
