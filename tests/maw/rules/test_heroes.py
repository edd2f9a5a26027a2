from maw.rules.heroes import LICH_KING, MILLHOUSE, SYLVANAS, YOGG
from tests.maw.rules.scenes import OGRE, POST, Player, cards_add_up, plain


def test_sylvanas_strengthens_those_who_died_in_the_last_fight_once_a_turn():
    player = Player(SYLVANAS)
    player.on_board("Micro Machine", "Mama Bear")
    assert player.refused("use_power") == "NO_TARGET"
    player.fights(plain(2, 1))
    player.use_power()
    assert player.board == ["Micro Machine 3/3", "Mama Bear 6/6"]
    assert player.tavern.gold == 9
    assert player.refused("use_power") == "HERO_POWER_USED"


def test_sylvanas_counts_a_reborn_minion_and_forgets_it_after_another_fight():
    player = Player(SYLVANAS)
    player.on_board("Bronze Warden")
    assert player.fights(plain(1, 4)).winner == "a"
    player.use_power()
    assert player.board == ["Bronze Warden 4/2"]
    player.fights(POST)
    player.start_turn(3)
    assert player.refused("use_power") == "NO_TARGET"


def test_the_lich_king_lends_reborn_for_one_fight():
    player = Player(LICH_KING)
    bear = player.on_board("Mama Bear")
    player.use_power(bear.id)
    assert (bear.keywords, player.tavern.gold) == (["Reborn"], 9)
    assert "reborn_spawn" in [event["kind"] for event in player.fights(OGRE).events]
    assert bear.keywords == []
    assert "reborn_spawn" not in [event["kind"] for event in player.fights(OGRE).events]


def test_the_lich_king_does_not_take_away_a_reborn_that_was_there():
    player = Player(LICH_KING)
    warden = player.on_board("Bronze Warden")
    player.use_power(warden.id)
    player.fights(OGRE)
    assert warden.keywords == ["Divine Shield", "Reborn"]


def test_the_lich_king_needs_a_target_on_the_board_before_he_needs_gold():
    player = Player(LICH_KING)
    player.tavern.gold = 0
    assert player.refused("use_power") == "NO_TARGET"
    assert player.refused("use_power", "nobody") == "UNKNOWN_INSTANCE"
    assert player.refused("use_power", player.in_hand("Rat Pack").id) == "NO_TARGET"
    assert player.refused("use_power", player.on_board("Rat Pack").id) == "NOT_ENOUGH_COINS"


def test_millhouse_has_his_own_prices_and_no_power_to_use():
    player = Player(MILLHOUSE)
    player.buys("Alleycat")
    assert player.tavern.gold == 8
    player.refresh()
    assert player.tavern.gold == 6
    player.upgrade()
    assert player.tavern.gold == 0
    assert player.refused("use_power") == "NO_TARGET"


def test_yogg_takes_a_minion_of_the_taverns_tier_from_the_pool():
    for tier in (1, 2, 3, 4):
        player = Player(YOGG, tier=tier)
        player.use_power()
        assert [minion.card.sim_tier for minion in player.tavern.hand] == [tier]
        assert player.tavern.gold == 8
        assert cards_add_up(player)


def test_yogg_on_an_empty_pool_is_refused_and_costs_nothing():
    player = Player(YOGG, tier=2)
    player.leave_in_pool({"Alleycat": 5, "Mama Bear": 5})
    assert player.refused("use_power") == "POOL_EMPTY"
    player.in_hand(*["Tabbycat"] * 10)
    assert player.refused("use_power") == "HAND_IS_FULL"


def test_yoggs_gift_can_complete_a_triple():
    player = Player(YOGG)
    player.in_hand("Micro Machine", "Micro Machine")
    player.leave_in_pool({"Micro Machine": 1})
    player.use_power()
    assert player.board == ["Micro Machine 2/4"]
