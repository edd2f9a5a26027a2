import pytest

from maw.rules.card import REBORN, WINDFURY
from maw.rules.offers import offer_fields
from tests.maw.rules.scenes import BY_NAME, Player, cards_add_up


def about_to_triple(name, **how):
    player = Player(**how)
    player.in_hand(name, name)
    return player


def test_a_golden_has_double_the_printed_stats_and_all_that_the_three_gained():
    player = Player()
    player.plays("Imp Mama", slot=1)
    left, right = player.plays("Rat Pack", slot=3), player.plays("Rat Pack", slot=5)
    left.grow(1, 1)
    left.flags |= REBORN
    right.grow(4, 0)
    right.flags |= WINDFURY
    player.buys("Rat Pack")
    golden = player.tavern.board[3]
    assert player.board == ["Imp Mama 6/10", "Rat Pack 9/5"]
    assert (golden.golden, golden.base_attack) == (True, 4)
    assert golden.keywords == ["Reborn", "Windfury", "Deathrattle"]
    assert cards_add_up(player)


def test_a_lasting_bonus_counts_once_on_a_golden():
    player = about_to_triple("Harmless Bonehead")
    player.plays("Nerubian Deathswarmer")
    player.buys("Harmless Bonehead")
    assert player.board[1] == "Harmless Bonehead 3/2"


def test_merging_onto_the_board_counts_as_playing():
    player = about_to_triple("Alleycat")
    player.on_board("Mama Bear")
    player.buys("Alleycat")
    assert player.board == ["Mama Bear 6/6", "Alleycat 8/8", "Tabbycat 7/7", "Tabbycat 7/7"]


def test_with_a_full_board_the_golden_waits_in_the_hand_and_discovers_only_once():
    player = about_to_triple("Forest Rover")
    cat = player.on_board(*["Tabbycat"] * 7)
    player.buys("Forest Rover")
    assert (player.hand, player.tavern.lasting.bonuses) == (["Forest Rover 6/4"], {})
    player.settle_offers()
    player.sell(cat.id)
    player.play(player.tavern.hand[0].id)
    assert player.tavern.lasting.bonus_for(BY_NAME["Beetle"]) == (2, 2)
    assert player.tavern.offer is None


def test_tokens_and_goldens_do_not_merge():
    player = Player()
    player.plays("Alleycat", golden=True)
    player.plays("Alleycat")
    player.buys("Alleycat")
    assert player.board.count("Tabbycat 1/1") == 3
    assert (player.hand, player.tavern.offer) == (["Alleycat 1/1"], None)


@pytest.mark.parametrize(("tier", "offered_tier"), [(1, 2), (2, 3), (3, 4), (4, 4)])
def test_a_triple_discovers_three_different_cards_of_the_next_tier(tier, offered_tier):
    player = about_to_triple("Micro Machine", tier=tier)
    player.buys("Micro Machine")
    offered = player.offered
    assert [card.sim_tier for card in set(offered)] == [offered_tier] * 3
    assert [player.pool[card.id] for card in offered] == [card.copies - 1 for card in offered]
    told = offer_fields(player.tavern)
    assert (told["type"], told["source"]) == ("discover_offer", "GVG_102")
    player.discover(told["request_id"], told["options"][1]["card_id"])
    assert [minion.card for minion in player.tavern.hand] == [offered[1]]
    assert player.tavern.offer is None
    assert cards_add_up(player)


def test_a_discover_offers_what_is_left_of_the_highest_tier_that_has_any():
    player = about_to_triple("Micro Machine", tier=3)
    player.leave_in_pool({"Micro Machine": 1, "Rat Pack": 4, "Alleycat": 9})
    player.buys("Micro Machine")
    assert player.offered == [BY_NAME["Rat Pack"]]


def test_a_discover_with_no_options_is_skipped():
    player = about_to_triple("Micro Machine")
    player.leave_in_pool({"Micro Machine": 1, "Mama Bear": 5})
    player.buys("Micro Machine")
    assert (player.board, player.tavern.offer) == (["Micro Machine 2/4"], None)


def test_a_discover_can_make_another_triple_with_an_offer_of_its_own():
    player = about_to_triple("Micro Machine")
    player.on_board("Rat Pack", "Rat Pack")
    player.leave_in_pool({"Micro Machine": 1, "Rat Pack": 1, "Eternal Knight": 1})
    player.buys("Micro Machine")
    first_offer = player.tavern.offer.id
    player.discover(first_offer, "KAR_005")
    assert player.board == ["Rat Pack 4/4", "Micro Machine 2/4"]
    assert player.offered == [BY_NAME["Eternal Knight"]]
    assert player.refused("discover", first_offer, "BG25_008") == "INVALID_CHOICE"


def test_a_golden_scarab_asks_its_choice_first_and_the_discover_draws_only_when_it_opens():
    player = about_to_triple("Sprightly Scarab")
    player.buys("Sprightly Scarab")
    stock = sum(player.pool.values())
    assert offer_fields(player.tavern)["type"] == "choose_one_offer"
    assert player.refused("discover", None, "KAR_005") == "INVALID_CHOICE"
    assert player.refused("choose_one", "taunt") == "INVALID_CHOICE"
    player.choose_one("windfury")
    assert player.board == ["Sprightly Scarab 12/2"]
    assert sum(player.pool.values()) == stock - 3
    assert player.refused("choose_one", "reborn") == "INVALID_CHOICE"
    assert player.refused("discover", None, "BGS_021") == "INVALID_CHOICE"


def test_unanswered_offers_take_their_first_options():
    player = about_to_triple("Sprightly Scarab")
    player.leave_in_pool({"Sprightly Scarab": 1, "Rat Pack": 1})
    player.buys("Sprightly Scarab")
    player.settle_offers()
    assert (player.board, player.hand) == (["Sprightly Scarab 6/4"], ["Rat Pack 2/2"])
    assert player.tavern.offers == []
