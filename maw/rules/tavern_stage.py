"""What follows from a player's actions: rolls, Battlecries, triples and offers."""

from collections.abc import Iterable, Sequence

import attrs

from maw.rules.card import TOP_TIER, Card, after_play, battlecry, on_arrival, on_overflow
from maw.rules.lasting import Lasting
from maw.rules.minion import BOARD_SLOTS, DIED_LAST_FIGHT, Body, Minion
from maw.rules.pool import Pool, draw, draw_by_odds, in_stock, put_back
from maw.rules.stage import Stage
from maw.rules.tavern import Offer, Tavern

DISCOVER_OPTIONS = 3


@attrs.define
class TavernStage(Stage):
    """A tavern and its pool, for the length of one action. Nothing here refuses."""

    tavern: Tavern
    pool: Pool

    # What effects ask for

    @property
    def minions(self) -> list[Minion]:
        return [minion for minion in self.tavern.board if minion]

    @property
    def lasting(self) -> Lasting:
        return self.tavern.lasting

    def below(self, bound: int) -> int:
        return self.tavern.draws.below(bound)

    def buff(
        self, minions: Iterable[Body], attack: int, health: int, for_good: bool = True
    ) -> None:
        for minion in minions:
            minion.grow(attack, health)

    def add_bonus(self, kind: str, attack: int, health: int) -> None:
        self.tavern.lasting = self.lasting.with_bonus(kind, attack, health)
        reached = (minion for minion in self.tavern.everything() if kind in minion.card.kinds)
        self.buff(reached, attack, health)

    def summon(self, cards: Sequence[Card], source: Body, keywords: int = 0) -> None:
        """Each takes the nearest free slot on the source's right, or failing that on its left."""
        board = self.tavern.board
        origin = next(slot for slot, minion in enumerate(board) if minion is source)
        nearest_first = (*range(origin, BOARD_SLOTS), *reversed(range(origin)))
        for card in cards:
            slot = next((slot for slot in nearest_first if board[slot] is None), None)
            if slot is None:
                self.announce(on_overflow)
                continue
            board[slot] = minion = self.tavern.mint(card.id)
            minion.flags |= keywords
            self.announce(on_arrival, minion)

    def consume(self, eater: Body, multiple: int) -> None:
        shop = self.tavern.shop
        if on_sale := [minion for minion in shop if minion]:
            meal = self.tavern.draws.pick(on_sale)
            shop[shop.index(meal)] = None
            put_back(self.pool, meal)
            eater.grow(meal.attack * multiple, meal.health * multiple)

    def hurt_hero(self, amount: int) -> None:
        self.tavern.take_damage(min(amount, self.tavern.armor + self.tavern.health - 1))

    def offer_choice(self, source: Body, target: Body, times: int) -> None:
        offer_id = self.tavern.new_id()
        self._offer(Offer("choose_one", offer_id, source.card_id, target_id=target.id, times=times))

    # The pool

    def pool_has(self, tiers: Sequence[int]) -> bool:
        return bool(in_stock(self.pool, tiers))

    def draw(self, tiers: Sequence[int]) -> str:
        return draw(self.pool, self.tavern.draws, in_stock(self.pool, tiers))

    def roll(self) -> None:
        tavern = self.tavern
        shop = tavern.shop
        shop += [None] * (tavern.level.shop_slots - len(shop))
        rolled = [slot for slot, minion in enumerate(shop) if not (minion and minion.frozen)]
        for minion in filter(None, (shop[slot] for slot in rolled)):
            put_back(self.pool, minion)
        for slot in rolled:
            card_id = draw_by_odds(self.pool, tavern.draws, tavern.level.columns)
            shop[slot] = tavern.mint(card_id) if card_id else None

    # Playing and merging

    def play(self, minion: Minion, slot: int, target: Minion) -> None:
        self.tavern.board[slot] = minion
        self.announce(on_arrival, minion)
        if ability := minion.card.abilities.get(battlecry):
            self.run(ability, minion, target)
        self.announce(after_play, minion)

    def add_to_hand(self, minion: Minion) -> None:
        """The only way for a player to gain a copy, and so the only place where triples form."""
        tavern = self.tavern
        tavern.hand.append(minion)
        copies = [
            other
            for other in (*self.minions, *tavern.hand)
            if other.card_id == minion.card_id and other.copies == 1
        ]
        if len(copies) < 3:
            return
        board = tavern.board
        slot = next((board.index(place) for place in (*copies, None) if place in board), None)
        for copy in copies:
            tavern.remove(copy)
        golden = self._merge(copies)
        if slot is None:
            tavern.hand.append(golden)
        else:
            self.play(golden, slot, golden)
        self._offer(Offer("discover", tavern.new_id(), golden.card_id))

    def _merge(self, copies: Sequence[Minion]) -> Minion:
        golden = self.tavern.mint(copies[0].card_id)
        # A fresh copy has the lasting bonuses too, so they are not taken for buffs and tripled.
        fresh_attack, fresh_health = golden.attack, golden.health
        golden.golden = True
        golden.grow(golden.card.attack, golden.card.health)
        for copy in copies:
            golden.grow(copy.attack - fresh_attack, copy.health - fresh_health)
            golden.flags |= copy.flags & ~DIED_LAST_FIGHT
        return golden

    # The queue of offers

    def close_offer(self) -> None:
        del self.tavern.offers[0]
        self._open_offer()

    def _offer(self, offer: Offer) -> None:
        self.tavern.offers.append(offer)
        if len(self.tavern.offers) == 1:
            self._open_offer()

    def _open_offer(self) -> None:
        offer = self.tavern.offer
        if offer is None or offer.kind != "discover":
            return
        for tier in range(min(self.tavern.tier + 1, TOP_TIER), 0, -1):
            while len(offer.cards) < DISCOVER_OPTIONS and (
                card_ids := in_stock(self.pool, [tier], but=offer.cards)
            ):
                offer.cards.append(draw(self.pool, self.tavern.draws, card_ids))
            if offer.cards:
                return
        self.close_offer()
