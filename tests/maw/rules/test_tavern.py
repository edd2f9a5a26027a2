from collections import Counter

import pytest

from gamehall import Refusal
from maw.rules.cards import CARDS
from maw.rules.minion import STAT_LIMIT
from maw.rules.recruit import hand_id_at, shop_slot_of
from tests.maw.rules.scenes import BY_NAME, Player, cards_add_up


def test_gold_starts_at_three_rises_to_ten_and_is_not_saved_up():
    player = Player()
    golds = []
    for turn in range(1, 11):
        player.start_turn(turn)
        golds.append(player.tavern.gold)
    assert golds == [3, 4, 5, 6, 7, 8, 9, 10, 10, 10]


def test_buying_costs_three_and_the_card_keeps_its_id():
    player = Player()
    player.in_shop("Alleycat", "Rat Pack")
    shown = player.tavern.shop[1].id
    player.buy(1)
    assert (player.tavern.gold, player.hand) == (7, ["Rat Pack 2/2"])
    assert player.shop == ["Alleycat 1/1", None, None]
    assert hand_id_at(player.tavern, 0) == shown


def test_a_purchase_is_refused_for_the_slot_then_the_gold_then_the_hand():
    player = Player()
    player.in_shop("Alleycat")
    player.in_hand(*["Tabbycat"] * 10)
    assert player.refused("buy", 0) == "HAND_IS_FULL"
    player.tavern.gold = 2
    assert player.refused("buy", 0) == "NOT_ENOUGH_COINS"
    assert {player.refused("buy", slot) for slot in (-3, 1, 3)} == {"ERR_INVALID_SLOT"}


def test_cards_can_be_found_by_card_id_and_by_hand_slot():
    player = Player()
    player.in_shop("Alleycat", "Rat Pack")
    player.in_hand("Alleycat")
    assert shop_slot_of(player.tavern, "KAR_005") == 1
    with pytest.raises(Refusal, match="no card"):
        shop_slot_of(player.tavern, "BGS_021")
    with pytest.raises(Refusal, match="empty"):
        hand_id_at(player.tavern, -1)


def test_selling_pays_one_up_to_ten_and_returns_the_copies():
    player = Player()
    player.tavern.gold = 8
    sold = (
        player.on_board("Rat Pack", golden=True),
        player.in_hand("Alleycat"),
        player.on_board("Rat"),
    )
    golds = []
    for minion in sold:
        player.sell(minion.id)
        golds.append(player.tavern.gold)
    assert golds == [9, 10, 10]
    assert player.pool == Player().pool
    player.in_shop("Alleycat")
    assert player.refused("sell", player.tavern.shop[0].id) == "UNKNOWN_INSTANCE"


def test_a_minion_is_played_into_the_named_slot_or_the_first_free_one():
    player = Player()
    far, near = player.plays("Rat Pack", slot=5), player.plays("Imp Mama")
    assert player.tavern.board == [near, None, None, None, None, far, None]
    held = player.in_hand("Alleycat")
    assert {player.refused("play", held.id, slot) for slot in (-1, 5, 7)} == {"ERR_INVALID_SLOT"}
    assert player.refused("play", far.id) == "UNKNOWN_INSTANCE"


def test_a_full_board_is_the_answer_whatever_slot_is_named():
    player = Player()
    player.on_board(*["Tabbycat"] * 7)
    held = player.in_hand("Alleycat")
    assert {player.refused("play", held.id, slot) for slot in (None, 0, 9)} == {"BOARD_IS_FULL"}


def test_a_summon_in_the_tavern_takes_the_nearest_free_slot_and_moves_nobody():
    player = Player()
    player.plays("Rat Pack", slot=5)
    player.plays("Alleycat", golden=True, slot=4)
    names = [minion and minion.card.name for minion in player.tavern.board]
    assert names == [None, None, None, "Tabbycat", "Alleycat", "Rat Pack", "Tabbycat"]


def test_a_battlecrys_target_must_be_a_fitting_minion_on_the_board():
    player = Player()
    scarab = player.in_hand("Sprightly Scarab")
    codes = [
        player.refused("play", scarab.id, target_id=target)
        for target in ("nobody", player.on_board("Imp Mama").id, player.in_hand("Rat Pack").id)
    ]
    assert codes == ["UNKNOWN_INSTANCE", "NO_TARGET", "NO_TARGET"]


def test_moving_swaps_with_what_is_there():
    player = Player()
    first, second = player.on_board("Rat Pack"), player.on_board("Imp Mama")
    player.move(first.id, 1)
    player.move(second.id, 6)
    assert player.tavern.board == [None, first, None, None, None, None, second]
    assert player.refused("move", first.id, 7) == "ERR_INVALID_SLOT"
    assert player.refused("move", player.in_hand("Alleycat").id, 0) == "UNKNOWN_INSTANCE"


@pytest.mark.parametrize(
    ("tier", "costs"), [(1, [5, 4, 3, 2, 2]), (2, [7, 6, 5, 4, 4]), (3, [8, 7, 6, 5, 5])]
)
def test_the_upgrade_gets_cheaper_each_turn_down_to_its_floor(tier, costs):
    player = Player(tier=tier)
    for turn, cost in enumerate(costs, 1):
        player.start_turn(turn)
        assert player.tavern.upgrade_cost == cost


def test_an_upgrade_resets_the_price_and_adds_a_slot_that_the_next_roll_fills():
    player = Player()
    player.start_turn(1)
    assert player.refused("upgrade") == "NOT_ENOUGH_COINS"
    player.start_turn(4)
    player.upgrade()
    assert (player.tavern.tier, player.tavern.gold, player.tavern.upgrade_cost) == (2, 2, 7)
    assert [slot is None for slot in player.shop] == [False, False, False, True]
    player.refresh()
    assert None not in player.shop


def test_the_top_tier_cannot_be_upgraded_with_or_without_gold():
    player = Player(tier=4)
    assert player.refused("upgrade") == "MAX_TIER"
    player.tavern.gold = 0
    assert player.refused("upgrade") == "MAX_TIER"


def test_a_frozen_card_stays_through_refreshes_and_turns_until_it_is_bought():
    player = Player()
    player.start_turn(1)
    kept, rolled = player.tavern.shop[:2]
    player.freeze(0)
    player.refresh()
    player.start_turn(2)
    player.start_turn(3)
    assert player.tavern.shop[0] is kept
    assert rolled not in player.tavern.shop
    assert player.tavern.shop_frozen
    assert not player.buy(0).frozen
    assert not player.tavern.shop_frozen


def test_freezing_toggles_unless_it_is_told_which_way():
    player = Player()
    player.in_shop("Alleycat", "Rat Pack")
    frozen = []
    for how in ({}, {"slot": 0}, {}, {"frozen": False}, {"slot": 1, "frozen": True}):
        player.freeze(**how)
        frozen.append([minion.frozen for minion in player.tavern.shop[:2]])
    assert frozen == [[True, True], [False, True], [False, False], [False, False], [False, True]]
    assert player.refused("freeze", 2) == "ERR_INVALID_SLOT"


def test_a_refresh_that_could_change_no_slot_is_refused():
    player = Player()
    player.start_turn(8)
    player.freeze()
    assert player.refused("refresh") == "SHOP_IS_FROZEN"
    player.buy(0)
    player.leave_in_pool({"Mama Bear": 5})
    assert player.refused("refresh") == "POOL_EMPTY"
    player.leave_in_pool({"Alleycat": 1})
    player.refresh()
    assert player.shop[0] == "Alleycat 1/1"


@pytest.mark.parametrize(
    ("tier", "slots", "odds"),
    [(1, 3, [100, 0, 0]), (2, 4, [70, 30, 0]), (3, 4, [55, 33, 12]), (4, 5, [45, 35, 20])],
)
def test_shops_show_each_tier_as_often_as_the_odds_say(tier, slots, odds):
    player, seen = Player(tier=tier), Counter()
    for _ in range(2_000):
        player.start_turn(1)
        seen.update(min(minion.card.sim_tier, 3) for minion in player.tavern.shop)
    assert seen.total() == 2_000 * slots
    assert [100 * seen[column] / seen.total() for column in (1, 2, 3)] == pytest.approx(odds, abs=2)


def test_a_card_is_shown_in_proportion_to_its_copies_left():
    player, seen = Player(), Counter()
    for _ in range(1_000):
        player.leave_in_pool({"Alleycat": 9, "Micro Machine": 1})
        player.tavern.shop = []
        player.start_turn(1)
        seen[player.shop[0]] += 1
    assert seen["Micro Machine 1/2"] == pytest.approx(100, abs=30)


def test_an_empty_column_falls_back_only_to_what_the_tavern_may_show():
    player = Player(tier=2)
    player.leave_in_pool({"Rat Pack": 2, "Mama Bear": 5})
    player.start_turn(1)
    assert player.shop == ["Rat Pack 2/2", "Rat Pack 2/2", None, None]


def test_the_last_copy_is_shown_to_one_player_only():
    first = Player(tier=4)
    second = Player(tier=4, pool=first.pool, seed=1)
    first.leave_in_pool({"Mama Bear": 1})
    first.refresh()
    second.start_turn(5)
    assert (first.shop + second.shop).count("Mama Bear 6/6") == 1


def test_when_every_rat_pack_is_bought_none_is_offered():
    buyer = Player(tier=2)
    for _ in range(9):
        buyer.buys("Rat Pack")
        buyer.settle_offers()
    assert buyer.board.count("Rat Pack 4/4") == 3
    other = Player(tier=2, pool=buyer.pool, seed=1)
    for _ in range(300):
        other.start_turn(1)
        assert "Rat Pack 2/2" not in other.shop
    for seed in range(30):
        discoverer = Player(pool=dict(buyer.pool), seed=seed)
        discoverer.in_hand("Micro Machine", "Micro Machine")
        discoverer.buys("Micro Machine")
        assert BY_NAME["Rat Pack"] not in discoverer.offered
    assert cards_add_up(buyer, other)


def test_weaver_driver_and_felbat_go_hungry_when_the_shop_runs_out():
    player = Player()
    player.on_board("Wrath Weaver")
    player.plays("Famished Felbat")
    player.in_shop(*["Rat Pack"] * 3)
    player.freeze()
    player.plays("Furious Driver")
    assert player.board == ["Wrath Weaver 7/10", "Famished Felbat 11/7", "Furious Driver 3/3"]
    player.end_turn()
    assert player.board == ["Wrath Weaver 11/14", "Famished Felbat 11/7", "Furious Driver 3/3"]
    assert (player.shop, player.tavern.health) == ([None] * 3, 38)
    assert not player.tavern.shop_frozen
    assert cards_add_up(player)


def test_stats_stop_at_the_limit_in_the_tavern():
    player = Player()
    player.on_board("Micro Machine").attack = STAT_LIMIT
    player.start_turn(2)
    assert player.board == ["Micro Machine 1000000/2"]


def test_a_dead_players_shop_hand_board_and_offer_go_back_to_the_pool():
    player = Player()
    player.in_hand("Rat Pack", "Alleycat", "Alleycat")
    player.buys("Alleycat")
    player.start_turn(2)
    assert len(player.offered) == 3
    player.retire()
    assert player.pool == {card.id: card.copies for card in CARDS.values() if not card.token}
    assert cards_add_up(player)


def test_the_audit_notices_a_lost_card():
    player = Player()
    player.take("Rat Pack")
    assert not cards_add_up(player)


def test_ids_do_not_depend_on_what_others_do_or_show_how_many_cards_were_seen():
    def ids_of_three_shops(rival_refreshes):
        player = Player()
        rival = Player(pool=player.pool, seed=1)
        ids = []
        for _ in range(3):
            for _ in range(rival_refreshes):
                rival.refresh()
            player.refresh()
            ids += [minion.id for minion in player.tavern.shop]
        return ids

    ids = ids_of_three_shops(0)
    assert ids == ids_of_three_shops(3)
    assert ids != sorted(ids)
