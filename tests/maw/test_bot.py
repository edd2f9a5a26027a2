import copy
from collections import Counter

import pytest

from maw.bot import choose
from maw.calculator.armies import read_army
from maw.rules.commands import Act, SelectHero
from maw.rules.heroes import LICH_KING, MILLHOUSE, SYLVANAS, YOGG
from maw.rules.minion import DIED_LAST_FIGHT
from tests.maw.bot_matches import Table, play_against_random
from tests.maw.rules.scenes import Player, card


class Seated(Player):
    """The bot's seat on turn 1 of a real match, with an empty shop."""

    def __init__(self, hero=SYLVANAS, gold=0):
        self.table = Table(seed=0)
        self.table.run_to_next_turn()
        self.seat = next(seat for seat in self.table.match.seats if seat.tavern.hero is hero)
        self.tavern, self.pool = self.seat.tavern, self.table.match.pool
        self.tavern.shop, self.tavern.gold = [None] * 3, gold

    def turn(self):
        return self.table.bot_turn(self.seat)

    def names(self):
        return [minion.card.name for minion in self.tavern.board if minion]


def test_it_comes_first_in_three_of_four_games_against_random_players():
    games = [play_against_random(seed) for seed in range(500)]
    assert sum(place == 1 for place, _ in games) >= 375
    steps = Counter(step for _, steps in games for step in steps)
    assert steps.keys() == {
        *("BUY_MINION", "PLAY_MINION", "SELL_MINION", "MOVE_MINION", "REFRESH", "FREEZE"),
        *("UPGRADE_TAVERN", "HERO_POWER", "DISCOVER_CHOICE", "CHOOSE_ONE", "READY"),
    }, "it used every action, and was never refused"


@pytest.mark.parametrize("seed", range(5))
def test_four_bots_play_a_match_to_its_end(seed):
    table = Table(seed)
    table.run_to_next_turn()
    while not all(seat.place for seat in table.match.seats):
        for seat in table.match.living:
            table.bot_turn(seat)
        table.run_to_next_turn()
    assert sorted(seat.place for seat in table.match.seats) == [1, 2, 3, 4]


def test_it_takes_another_hero_when_its_own_is_gone():
    table = Table(seed=0)
    first, second = table.match.seats[:2]
    table.apply(Act(first.who, SelectHero(LICH_KING.id)))
    assert table.bot_step(second)["payload"] == {"card_id": SYLVANAS.id}


def test_the_same_view_gives_the_same_move_and_is_left_as_it_was():
    bot = Seated(gold=3)
    bot.in_shop("Alleycat", "Wrath Weaver")
    view = bot.table.view(bot.seat)
    before = copy.deepcopy(view)
    assert choose(view) == choose(view)
    assert view == before


def test_it_completes_a_triple_before_buying_a_stronger_card():
    bot = Seated(gold=3)
    bot.on_board("Micro Machine", "Micro Machine")
    bot.in_shop("Imp Mama", "Micro Machine")
    assert bot.turn()[:2] == ["BUY_MINION", "DISCOVER_CHOICE"]
    assert any(minion.golden for minion in bot.tavern.everything())


def test_it_freezes_a_third_copy_that_it_cannot_afford():
    bot = Seated()
    bot.on_board("Micro Machine", "Micro Machine")
    bot.in_shop("Imp Mama", "Micro Machine")
    bot.turn()
    assert [minion.frozen for minion in bot.tavern.shop[:2]] == [False, True]


@pytest.mark.parametrize(
    ("tribe", "bought"),
    [
        (["Mama Bear", "Rat Pack"], "Kindly Grandmother"),
        (["Eternal Knight"] * 2, "Harmless Bonehead"),
    ],
)
def test_it_buys_for_the_tribe_that_it_has(tribe, bought):
    bot = Seated(gold=3)
    bot.on_board(*tribe)
    bot.in_shop("Kindly Grandmother", "Harmless Bonehead")
    bot.turn()
    assert bought in bot.names()


def test_on_a_full_board_it_sells_its_weakest_to_afford_a_better_card():
    bot = Seated(MILLHOUSE, gold=1)
    bot.on_board("Tabbycat", *["Big Bad Wolf"] * 6)
    bot.in_shop("Imp Mama")
    assert bot.turn()[:3] == ["SELL_MINION", "BUY_MINION", "PLAY_MINION"]
    assert "Tabbycat" not in bot.names()


def test_it_puts_hard_hitters_first_and_supporters_last():
    bot = Seated()
    bot.on_board("Mama Bear", "Kindly Grandmother", "Nest Swarmer", "Monstrous Macaw")
    bot.turn()
    assert bot.names() == ["Nest Swarmer", "Monstrous Macaw", "Kindly Grandmother", "Mama Bear"]


def test_it_changes_that_order_when_trial_fights_with_its_next_opponent_favour_another():
    bot = Seated()
    bot.on_board("Nest Swarmer", "Monstrous Macaw", "Alleycat")
    bot.table.match.seat("p3").army = read_army(
        "p3", [card("Wrath Weaver", attack=6, health=16)], {}
    )
    bot.turn()
    assert bot.names() == ["Monstrous Macaw", "Alleycat", "Nest Swarmer"]


def test_as_sylvanas_it_strengthens_the_fallen():
    bot = Seated(SYLVANAS, gold=1)
    bot.on_board("Rat Pack").flags |= DIED_LAST_FIGHT
    bot.turn()
    assert bot.board == ["Rat Pack 4/3"]


def test_as_the_lich_king_it_gives_reborn_where_it_is_worth_most():
    bot = Seated(LICH_KING, gold=1)
    bot.on_board("Alleycat")
    swarmer = bot.on_board("Nest Swarmer")
    bot.turn()
    assert "Reborn" in swarmer.keywords


def test_an_empty_pool_does_not_keep_it_asking():
    bot = Seated(YOGG, gold=10)
    bot.leave_in_pool({})
    assert bot.turn() == ["POOL_EMPTY", "READY"]
