"""Small taverns and fights, set up and looked at in a line each."""

import copy

import pytest

from gamehall import Chance, Refusal
from maw.calculator.armies import read_army
from maw.fights import combat_start
from maw.rules import recruit
from maw.rules.card import keyword_names
from maw.rules.cards import CARDS
from maw.rules.combat import fight
from maw.rules.heroes import SYLVANAS
from maw.rules.pool import full_pool
from maw.rules.tavern import Tavern, audit
from tests.maw.log_reader import LogReader

BY_NAME = {card.name: card for card in CARDS.values()}
NAMES = {card.id: card.name for card in CARDS.values()}


def describe(minions):
    return [f"{one.card.name} {one.attack}/{one.health}" if one else None for one in minions]


class Player:
    """A tavern with 10 gold and an empty shop. Its cards come out of the pool, so they add up."""

    def __init__(self, hero=SYLVANAS, *, tier=1, pool=None, seed=0):
        self.tavern = Tavern.new(hero.id, Chance.seeded(seed))
        self.tavern.tier, self.tavern.gold = tier, 10
        self.tavern.shop = [None] * self.tavern.level.shop_slots
        self.pool = full_pool() if pool is None else pool

    def __getattr__(self, action):
        return lambda *args, **named: getattr(recruit, action)(
            self.tavern, self.pool, *args, **named
        )

    def take(self, name, golden=False):
        minion = self.tavern.mint(BY_NAME[name].id)
        if golden:
            minion.golden = True
            minion.grow(minion.card.attack, minion.card.health)
        if minion.copies:
            self.pool[minion.card_id] -= minion.copies
        return minion

    def on_board(self, *names, golden=False):
        """Puts them there without playing them, and returns the last."""
        for name in names:
            self.tavern.board[self.tavern.board.index(None)] = minion = self.take(name, golden)
        return minion

    def in_hand(self, *names, golden=False):
        self.tavern.hand += [self.take(name, golden) for name in names]
        return self.tavern.hand[-1]

    def in_shop(self, *names):
        for name in names:
            self.tavern.shop[self.tavern.shop.index(None)] = self.take(name)

    def plays(self, name, golden=False, **how):
        minion = self.in_hand(name, golden=golden)
        self.play(minion.id, **how)
        return minion

    def buys(self, name):
        self.tavern.gold = 10
        slot = self.tavern.shop.index(None)
        self.in_shop(name)
        return self.buy(slot)

    def fights(self, *enemies):
        fought = fight(self.tavern.army("a"), read_army("b", list(enemies), {}), seed=0)
        self.after_fight(fought.aftermath["a"])
        return fought

    def leave_in_pool(self, copies_by_name):
        self.pool.update(dict.fromkeys(self.pool, 0))
        self.pool.update({BY_NAME[name].id: count for name, count in copies_by_name.items()})

    def refused(self, action, *args, **named):
        """The code of the refusal, having checked that nothing changed."""
        before = copy.deepcopy((self.tavern, self.pool))
        with pytest.raises(Refusal) as caught:
            getattr(self, action)(*args, **named)
        assert (self.tavern, self.pool) == before
        return caught.value.code

    @property
    def board(self):
        return describe(filter(None, self.tavern.board))

    @property
    def hand(self):
        return describe(self.tavern.hand)

    @property
    def shop(self):
        return describe(self.tavern.shop)

    @property
    def offered(self):
        return [CARDS[card_id] for card_id in self.tavern.offer.cards]


def cards_add_up(*players):
    counts = audit(players[0].pool, [player.tavern for player in players]).values()
    return all(0 <= count["in_pool"] == count["total"] - count["held"] for count in counts)


def plain(attack, health, *keywords):
    return {"attack": attack, "health": health, "keywords": list(keywords)}


def card(name, *keywords, **fields):
    given = {"keywords": [*keyword_names(BY_NAME[name].flags), *keywords]}
    return {"name": name, **given, **fields}


OGRE = plain(50, 5000)
"""Kills what it touches, and outlives it."""
POST = plain(0, 5000)


class Duel:
    """A logged fight of `a` against `b`. Minions start with the ids a-0, a-1 and so on."""

    def __init__(self, a, b, *, seed=0, first="a", **player_a):
        self.fight = fight(read_army("a", a, player_a), read_army("b", b, {}), seed, first)
        self.events = self.fight.events

    def of_kind(self, kind):
        return [event for event in self.events if event["kind"] == kind]

    def attack(self, number):
        """The events from the start of that attack, counted from 1, to the start of the next."""
        starts = [at for at, event in enumerate(self.events) if event["kind"] == "set_attacker"]
        bounds = [0, *starts, len(self.events) - 1]
        return self.events[bounds[number] : bounds[number + 1]]

    def story(self, number):
        """What followed the blow in that attack, as each event's kind and side."""
        return [
            f"{event['kind']} {event.get('player_id', '')}".strip()
            for event in self.attack(number)[3:]
        ]

    def attackers(self, side):
        named = self.of_kind("set_attacker")
        return [event["instance_id"] for event in named if event["player_id"] == side]

    def slots_after(self, attacks, side="a"):
        reader = LogReader(combat_start("", self.fight))
        for number in range(attacks + 1):
            for event in self.attack(number):
                reader.apply(event)
        return dict(sorted(reader.boards[side].items()))

    def after(self, attacks, side="a"):
        return [
            f"{NAMES.get(one['card_id'], '')} {one['attack']}/{one['health']}".strip()
            for one in self.slots_after(attacks, side).values()
        ]
