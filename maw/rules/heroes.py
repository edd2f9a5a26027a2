"""The four heroes, and what their powers do."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

import attrs

from gamehall import Refusal
from maw.rules.minion import LENT_REBORN

if TYPE_CHECKING:
    from maw.rules.tavern_stage import TavernStage

MINION_COST = 3
REFRESH_COST = 1


class Power(Protocol):
    def __call__(self, stage: TavernStage, target_id: str | None, pay: Callable[[], None]) -> None:
        """Find what to act on or refuse, then call `pay`, which may refuse too, and then act."""


def _avenge(stage: TavernStage, target_id: str | None, pay: Callable[[], None]) -> None:
    fallen = [minion for minion in stage.minions if minion.died_last_fight]
    if not fallen:
        raise Refusal("NO_TARGET", "No minion on your board died in the last fight.")
    pay()
    stage.buff(fallen, 2, 1)


def _lend_reborn(stage: TavernStage, target_id: str | None, pay: Callable[[], None]) -> None:
    if target_id is None:
        raise Refusal("NO_TARGET", "Name a minion on your board as target_id.")
    target = stage.tavern.target(target_id)
    pay()
    target.flags |= LENT_REBORN


def _conjure(stage: TavernStage, target_id: str | None, pay: Callable[[], None]) -> None:
    tavern = stage.tavern
    tavern.need_gold(tavern.hero.power_cost)
    tavern.need_hand_room()
    if not stage.pool_has([tavern.tier]):
        raise Refusal("POOL_EMPTY", f"The pool has no tier {tavern.tier} minion left.")
    pay()
    stage.add_to_hand(tavern.mint(stage.draw([tavern.tier])))


@attrs.frozen
class Hero:
    id: str
    name: str
    text: str
    power: Power | None = None
    power_cost: int = 0
    needs_target: bool = False
    minion_cost: int = MINION_COST
    refresh_cost: int = REFRESH_COST
    upgrade_surcharge: int = 0

    @property
    def passive(self) -> bool:
        return self.power is None


SYLVANAS = Hero(
    "BG23_HERO_306",
    "Sylvanas Windrunner",
    "Give +2/+1 to every minion on your board that fell in your last fight.",
    _avenge,
    power_cost=1,
)
LICH_KING = Hero(
    "TB_BaconShop_HERO_22",
    "The Lich King",
    "Give a minion on your board Reborn until the next fight is over.",
    _lend_reborn,
    power_cost=1,
    needs_target=True,
)
MILLHOUSE = Hero(
    "TB_BaconShop_HERO_49",
    "Millhouse Manastorm",
    "Passive: you pay 2 gold for a minion, 2 for a refresh, and 1 extra for an upgrade.",
    minion_cost=2,
    refresh_cost=2,
    upgrade_surcharge=1,
)
YOGG = Hero(
    "TB_BaconShop_HERO_35",
    "Yogg-Saron",
    "Take a random minion of your tavern's tier from the pool into your hand.",
    _conjure,
    power_cost=2,
)

HEROES = {hero.id: hero for hero in (SYLVANAS, LICH_KING, MILLHOUSE, YOGG)}
"""In seat order: each is one seat's own."""
