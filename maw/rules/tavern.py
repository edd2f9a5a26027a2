"""One player's hero, gold and cards: the stored state. `recruit.py` has what changes it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, TypedDict

import attrs

from gamehall import Chance, Refusal
from maw.rules.army import Army
from maw.rules.cards import CARDS, MINIONS
from maw.rules.heroes import HEROES, Hero
from maw.rules.lasting import Lasting
from maw.rules.minion import BOARD_SLOTS, Minion
from maw.rules.pool import Column, Pool

STARTING_HEALTH = 40
FIRST_TURN_GOLD = 3
MOST_GOLD = 10
SELL_PRICE = 1
HAND_SIZE = 10


@attrs.frozen
class Level:
    upgrade_cost: int
    lowest_cost: int
    shop_slots: int
    columns: tuple[Column, ...]


LEVELS = {
    1: Level(5, 2, 3, ((100, (1,)),)),
    2: Level(7, 4, 4, ((70, (1,)), (30, (2,)))),
    3: Level(8, 5, 4, ((55, (1,)), (33, (2,)), (12, (3, 4)))),
    4: Level(9, 6, 5, ((45, (1,)), (35, (2,)), (20, (3, 4)))),
}


@attrs.define
class Offer:
    """A question to the player. Only the first in a tavern's queue is open."""

    kind: Literal["discover", "choose_one"]
    id: str
    source: str
    """The id of the card that brought it."""
    cards: list[str] = attrs.Factory(list)
    """A discover's options, which are out of the pool from the moment that it opens."""
    target_id: str = ""
    times: int = 1


@attrs.define
class Tavern:
    hero_id: str
    # Each tavern has its own streams, so that its draws and ids say nothing of what others do.
    draws: Chance
    ids: Chance
    health: int = STARTING_HEALTH
    armor: int = 0
    gold: int = 0
    max_gold: int = 0
    tier: int = 1
    discount: int = 0
    """New turns since the last upgrade."""
    power_used: bool = False
    shop: list[Minion | None] = attrs.Factory(list)
    hand: list[Minion] = attrs.Factory(list)
    board: list[Minion | None] = attrs.Factory(lambda: [None] * BOARD_SLOTS)
    lasting: Lasting = attrs.Factory(Lasting)
    offers: list[Offer] = attrs.Factory(list)

    @classmethod
    def new(cls, hero_id: str, chance: Chance) -> Tavern:
        return cls(hero_id, chance.stream("draws"), chance.stream("ids"))

    @property
    def hero(self) -> Hero:
        return HEROES[self.hero_id]

    @property
    def level(self) -> Level:
        return LEVELS[self.tier]

    @property
    def minion_cost(self) -> int:
        return self.hero.minion_cost

    @property
    def refresh_cost(self) -> int:
        return self.hero.refresh_cost

    @property
    def upgrade_cost(self) -> int:
        level = self.level
        cost = max(level.upgrade_cost - self.discount, level.lowest_cost)
        return cost + self.hero.upgrade_surcharge

    @property
    def shop_frozen(self) -> bool:
        return any(minion.frozen for minion in self.shop if minion)

    @property
    def offer(self) -> Offer | None:
        return self.offers[0] if self.offers else None

    def everything(self) -> Iterator[Minion]:
        return filter(None, (*self.board, *self.hand, *self.shop))

    def take_damage(self, amount: int) -> None:
        absorbed = min(self.armor, amount)
        self.armor -= absorbed
        self.health -= amount - absorbed

    def army(self, player_id: str) -> Army:
        board = [minion and Minion(*minion.as_row()) for minion in self.board]
        return Army(player_id, self.tier, board, self.lasting)

    def new_id(self) -> str:
        # Not a counter, which would tell an opponent how many cards this player has seen.
        return self.ids.take(6).hex()

    def mint(self, card_id: str) -> Minion:
        card = CARDS[card_id]
        minion = Minion(self.new_id(), card_id, card.attack, card.health, card.flags)
        minion.grow(*self.lasting.bonus_for(card))
        return minion

    def remove(self, minion: Minion) -> None:
        """Take it off the board or out of the hand."""
        if minion in self.board:
            self.board[self.board.index(minion)] = None
        else:
            self.hand.remove(minion)

    # These find or check something, and refuse if they cannot.

    def owned(self, instance_id: str) -> Minion:
        for minion in (*self.board, *self.hand):
            if minion and minion.id == instance_id:
                return minion
        raise Refusal("UNKNOWN_INSTANCE", "No minion on your board or in your hand has that id.")

    def target(self, instance_id: str) -> Minion:
        minion = self.owned(instance_id)
        if minion not in self.board:
            raise Refusal("NO_TARGET", f"{minion.card.name} is in your hand. Play it first.")
        return minion

    def need_gold(self, cost: int) -> None:
        if self.gold < cost:
            message = f"That costs {cost} gold and you have {self.gold}. Sell a minion, or wait."
            raise Refusal("NOT_ENOUGH_COINS", message)

    def need_hand_room(self) -> None:
        if len(self.hand) >= HAND_SIZE:
            message = f"Your hand holds {HAND_SIZE} cards at most. Play or sell one first."
            raise Refusal("HAND_IS_FULL", message)


class CardCount(TypedDict):
    total: int
    in_pool: int
    held: int


def audit(pool: Pool, taverns: Iterable[Tavern]) -> dict[str, CardCount]:
    """Count every card where it really is. `in_pool` and `held` should add up to `total`."""
    held = Counter[str]()
    for tavern in taverns:
        for minion in tavern.everything():
            held[minion.card_id] += minion.copies
        for offer in tavern.offers:
            held.update(offer.cards)
    return {
        card.id: {"total": card.copies, "in_pool": pool.get(card.id, 0), "held": held[card.id]}
        for card in MINIONS
    }
