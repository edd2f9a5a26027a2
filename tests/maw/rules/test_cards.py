"""A scenario for each card. Each runs twice: `times` is 1 for the plain card, 2 for the golden."""

import re
from pathlib import Path

import pytest

import maw
from maw.rules.cards import CARDS, MINIONS
from maw.rules.catalogue import catalogue
from maw.rules.minion import auras
from maw.rules.offers import offer_fields
from tests.maw.rules.scenes import BY_NAME, OGRE, POST, Duel, Player, card, cards_add_up, plain

covered = set()


def scenario(*names):
    covered.update(names)
    return pytest.mark.parametrize(
        ("golden", "times"), [(False, 1), (True, 2)], ids=["plain", "golden"]
    )


def left_by(name, golden, **player):
    """What stands in its place when this card has died alone."""
    return Duel([card(name, golden=golden)], [OGRE], **player).after(1)


@scenario("Buzzing Vermin")
def test_buzzing_vermin_draws_the_attack_and_leaves_a_beetle(golden, times):
    duel = Duel([POST, card("Buzzing Vermin", golden=golden)], [OGRE] * 3)
    assert duel.after(1) == ["0/5000"] + ["Beetle 1/1"] * times


@scenario("Forest Rover")
def test_forest_rover_strengthens_beetles_and_leaves_one(golden, times):
    player = Player()
    player.plays("Forest Rover", golden)
    summons = [event for event in player.fights(OGRE).events if event["kind"] == "summon"]
    assert [(one["name"], one["attack"], one["health"]) for one in summons] == [
        ("Beetle", 1 + times, 1 + times)
    ] * times


@scenario("Sprightly Scarab")
def test_sprightly_scarab_gives_another_beast_reborn(golden, times):
    player = Player()
    rats = player.on_board("Rat Pack")
    player.plays("Sprightly Scarab", golden, target_id=rats.id)
    options = offer_fields(player.tavern)["options"]
    assert [(one["option"], one["attack"]) for one in options] == [
        ("reborn", times),
        ("windfury", 4 * times),
    ]
    assert player.choose_one("reborn") == rats.id
    assert (rats.attack, rats.health) == (2 + times, 2 + times)
    assert rats.keywords == ["Reborn", "Deathrattle"]
    assert player.tavern.offer is None


@scenario("Sprightly Scarab")
def test_sprightly_scarab_with_no_target_takes_windfury_itself(golden, times):
    player = Player()
    scarab = player.plays("Sprightly Scarab", golden)
    player.choose_one("windfury")
    assert (scarab.attack, scarab.health) == (6 * times, times)
    assert "Windfury" in scarab.keywords


@scenario("Turquoise Skitterer")
def test_turquoise_skitterer_strengthens_beetles_present_and_future(golden, times):
    duel = Duel([card("Turquoise Skitterer", golden=golden), "Beetle"], [OGRE])
    assert duel.after(1) == [f"Beetle {1 + times}/{1 + 2 * times}"] * (times + 1)
    player = Player()
    player.on_board("Turquoise Skitterer", golden=golden)
    player.fights(OGRE)
    player.fights(OGRE)
    assert player.tavern.lasting.bonus_for(BY_NAME["Beetle"]) == (2 * times, 4 * times)


@scenario("Nest Swarmer")
def test_nest_swarmer_leaves_three_beetles(golden, times):
    assert left_by("Nest Swarmer", golden) == ["Beetle 1/1"] * 3 * times


@scenario("Monstrous Macaw")
def test_monstrous_macaw_sets_off_only_the_leftmost_deathrattle(golden, times):
    duel = Duel([card("Monstrous Macaw", golden=golden), "Kindly Grandmother", "Rat Pack"], [POST])
    assert duel.after(1)[1:] == [
        "Kindly Grandmother 1/1",
        *["Big Bad Wolf 3/2"] * times,
        "Rat Pack 2/2",
    ]


@scenario("Alleycat")
def test_alleycat_brings_a_tabbycat(golden, times):
    player = Player()
    player.plays("Alleycat", golden)
    assert player.board == [f"Alleycat {times}/{times}"] + ["Tabbycat 1/1"] * times
    assert cards_add_up(player)


@scenario("Kindly Grandmother")
def test_kindly_grandmother_leaves_a_wolf(golden, times):
    assert left_by("Kindly Grandmother", golden) == ["Big Bad Wolf 3/2"] * times


@scenario("Rat Pack")
def test_rat_pack_leaves_a_rat_for_each_point_of_attack(golden, times):
    duel = Duel([card("Rat Pack", golden=golden, attack=3)], [OGRE])
    assert duel.after(1) == ["Rat 1/1"] * 3 * times


@scenario("Mama Bear")
def test_mama_bear_feeds_other_beasts_played_or_summoned(golden, times):
    player = Player()
    player.plays("Mama Bear", golden)
    player.plays("Alleycat")
    player.plays("Micro Machine")
    fed = f"{1 + 6 * times}/{1 + 6 * times}"
    assert player.board == [
        f"Mama Bear {6 * times}/{6 * times}",
        f"Alleycat {fed}",
        f"Tabbycat {fed}",
        "Micro Machine 1/2",
    ]
    duel = Duel(["Buzzing Vermin", card("Mama Bear", golden=golden)], [OGRE])
    assert duel.after(1)[0] == f"Beetle {fed}"


@scenario("Wrath Weaver")
def test_wrath_weaver_grows_on_other_demons_at_its_heros_cost(golden, times):
    player = Player()
    weaver = player.plays("Wrath Weaver", golden)
    player.plays("Rat Pack")
    assert player.tavern.health == 40
    player.plays("Imp Mama")
    assert (weaver.attack, weaver.health) == (3 * times, 6 * times)
    assert player.tavern.health == 40 - times


@scenario("Wrath Weaver")
def test_wrath_weaver_takes_armor_first_and_never_the_last_point(golden, times):
    player = Player()
    player.tavern.health, player.tavern.armor = 2, times
    player.on_board("Wrath Weaver", golden=golden)
    player.plays("Imp Mama")
    assert (player.tavern.health, player.tavern.armor) == (2, 0)
    player.plays("Imp Mama")
    player.plays("False Implicator")
    assert player.tavern.health == 1


@scenario("Imp Mama")
def test_imp_mama_leaves_any_other_demon_with_taunt(golden, times):
    names = set()
    for seed in range(40):
        summons = Duel([card("Imp Mama", golden=golden)], [OGRE], seed=seed).of_kind("summon")
        assert ["Taunt" in one["keywords"] for one in summons] == [True] * times
        names.update(one["name"] for one in summons)
    assert names == {
        "Wrath Weaver",
        "False Implicator",
        "Furious Driver",
        "Famished Felbat",
        "Nightmare Amalgam",
    }


@scenario("False Implicator")
def test_false_implicator_consumes_at_the_end_of_the_turn(golden, times):
    player = Player()
    player.on_board("False Implicator", golden=golden)
    player.in_shop(*["Forest Rover"] * 3)
    player.end_turn()
    assert player.board == [f"False Implicator {4 * times}/{3 * times}"]
    assert player.shop.count(None) == times
    assert cards_add_up(player)


@scenario("Furious Driver")
def test_furious_driver_feeds_the_other_demons(golden, times):
    player = Player(tier=4)
    player.on_board("Imp Mama", "Rat Pack", "False Implicator")
    player.in_shop(*["Alleycat"] * 5)
    player.plays("Furious Driver", golden)
    assert player.board == [
        f"Imp Mama {6 + times}/{10 + times}",
        "Rat Pack 2/2",
        f"False Implicator {1 + times}/{1 + times}",
        f"Furious Driver {3 * times}/{3 * times}",
    ]


@scenario("Famished Felbat")
def test_famished_felbat_feeds_every_demon_double(golden, times):
    player = Player(tier=4)
    player.on_board("Imp Mama", "Rat Pack")
    player.on_board("Famished Felbat", golden=golden)
    player.in_shop(*["Alleycat"] * 5)
    player.end_turn()
    assert player.board == [
        f"Imp Mama {6 + 2 * times}/{10 + 2 * times}",
        "Rat Pack 2/2",
        f"Famished Felbat {11 * times}/{7 * times}",
    ]


@scenario("Harmless Bonehead")
def test_harmless_bonehead_leaves_two_skeletons(golden, times):
    assert left_by("Harmless Bonehead", golden) == ["Skeleton 1/1"] * 2 * times


@scenario("Handless Forsaken")
def test_handless_forsaken_leaves_a_hand_that_comes_back(golden, times):
    assert left_by("Handless Forsaken", golden) == ["Hand 2/1"] * times
    duel = Duel([card("Handless Forsaken", golden=golden)], [OGRE])
    assert [one["name"] for one in duel.of_kind("reborn_spawn")] == ["Hand"] * times


@scenario("Nerubian Deathswarmer")
def test_nerubian_deathswarmer_arms_undead_wherever_they_are(golden, times):
    player = Player()
    player.on_board("Harmless Bonehead", "Rat Pack")
    player.in_hand("Eternal Knight")
    player.in_shop("Nightmare Amalgam")
    player.plays("Nerubian Deathswarmer", golden)
    assert player.board == [
        f"Harmless Bonehead {1 + times}/1",
        "Rat Pack 2/2",
        f"Nerubian Deathswarmer {2 * times}/{4 * times}",
    ]
    assert player.hand == [f"Eternal Knight {5 + times}/1"]
    assert player.shop[0] == f"Nightmare Amalgam {3 + times}/4"
    events = player.fights(OGRE).events
    assert {one["attack"] for one in events if one.get("name") == "Skeleton"} == {1 + times}
    player.leave_in_pool({"Harmless Bonehead": 3})
    player.refresh()
    assert player.shop == [f"Harmless Bonehead {1 + times}/1"] * 3


@scenario("Eternal Knight")
def test_eternal_knight_grows_for_one_fight_by_the_knights_lost(golden, times):
    player = Player()
    player.on_board("Eternal Knight", golden=golden)
    for _ in range(3):
        player.fights(OGRE)
    first = player.fights(OGRE).events[0]
    assert (first["kind"], first["attack"], first["health"]) == (
        "stat_change",
        8 * times,
        4 * times,
    )
    assert player.board == [f"Eternal Knight {5 * times}/{times}"]


@scenario("Eternal Summoner")
def test_eternal_summoner_leaves_two_knights_in_each_life(golden, times):
    assert left_by("Eternal Summoner", golden) == [
        *["Eternal Knight 5/1"] * 2 * times,
        f"Eternal Summoner {8 * times}/1",
    ]
    duel = Duel([card("Eternal Summoner", golden=golden)], [OGRE])
    lost = duel.fight.aftermath["a"].lasting.deaths
    assert lost == {BY_NAME["Eternal Knight"].id: len(duel.of_kind("summon"))}
    assert len(duel.of_kind("deathrattle_trigger")) == 2


@scenario("Catacomb Crasher")
def test_catacomb_crasher_turns_a_lost_summon_into_stats_for_good(golden, times):
    player = Player()
    bonehead = player.on_board("Harmless Bonehead")
    player.on_board("Catacomb Crasher", golden=golden)
    cat = player.on_board(*["Tabbycat"] * 5)
    player.fights(plain(1, 1))
    assert (cat.attack, cat.health) == (1 + times, 1 + times)
    assert bonehead.attack == 1, "it was gone by then"
    player.sell(bonehead.id)
    player.plays("Alleycat")
    assert player.board[:3] == [
        f"Alleycat {1 + times}/{1 + times}",
        f"Catacomb Crasher {7 * times}/{12 * times}",
        f"Tabbycat {1 + 2 * times}/{1 + 2 * times}",
    ]


@scenario("Titus Rivendare")
def test_titus_rivendare_repeats_deathrattles_and_shows_as_an_aura(golden, times):
    duel = Duel(["Kindly Grandmother", card("Titus Rivendare", golden=golden)], [OGRE])
    assert duel.after(1)[:-1] == ["Big Bad Wolf 3/2"] * (1 + times)
    board = duel.fight.armies[0].board
    assert [auras(board, minion) for minion in board[:2]] == [["BG25_354"], []]


@scenario("Spawn of N'Zoth")
def test_spawn_of_nzoth_strengthens_its_side_for_the_fight(golden, times):
    duel = Duel([card("Spawn of N'Zoth", golden=golden), plain(1, 1), plain(0, 2)], [OGRE])
    assert duel.after(1) == [f"{1 + times}/{1 + times}", f"{times}/{2 + times}"]
    assert duel.fight.aftermath["a"].gains == {}


@scenario("Micro Machine")
def test_micro_machine_grows_each_turn_but_only_on_the_board(golden, times):
    player = Player()
    player.on_board("Micro Machine", golden=golden)
    player.in_hand("Micro Machine")
    player.start_turn(2)
    assert player.board == [f"Micro Machine {2 * times}/{2 * times}"]
    assert player.hand == ["Micro Machine 1/2"]


@scenario("Nightmare Amalgam")
def test_nightmare_amalgam_is_of_every_tribe(golden, times):
    player = Player()
    player.plays("Nerubian Deathswarmer")
    player.on_board("Mama Bear", "Wrath Weaver")
    player.plays("Nightmare Amalgam", golden)
    assert player.board[2:] == [
        "Wrath Weaver 3/6",
        f"Nightmare Amalgam {3 * times + 7}/{4 * times + 6}",
    ]


@scenario("Bronze Warden")
def test_bronze_warden_takes_four_hits_to_kill(golden, times):
    duel = Duel([card("Bronze Warden", golden=golden)], [OGRE])
    assert duel.after(2) == [f"Bronze Warden {2 * times}/1"]
    assert len(duel.of_kind("divine_shield_pop")) == 2
    assert len(duel.of_kind("attack_start")) == 4


def test_every_card_has_a_scenario():
    assert covered == {each.name for each in MINIONS}


def test_no_rule_outside_the_declarations_names_a_card():
    package = Path(maw.__file__).parent
    named = "|".join(rf"\b{re.escape(word)}\b" for one in MINIONS for word in (one.id, one.name))
    sources = [*package.glob("rules/*.py"), *package.glob("bot/*.py")]
    assert [path.name for path in sources if re.search(named, path.read_text())] == ["cards.py"]


def test_the_catalogue_lists_the_whole_pool_with_texts():
    listed = catalogue()
    assert [len(listed[part]) for part in ("minions", "tokens", "heroes")] == [26, 6, 4]
    assert sum(entry["copies"] for entry in listed["minions"] + listed["tokens"]) == 192
    vermin = listed["minions"][0]
    assert vermin["keywords"] == ["Taunt", "Deathrattle"]
    assert vermin["text"] == "Taunt. Deathrattle: summon a Beetle."
    assert vermin["golden_text"] == "Taunt. Deathrattle: summon two Beetles."


def test_the_cards_are_printed_as_in_the_reference_table(shared):
    row = re.compile(r"^\| `(\w+)` \| (.+?) \| (\d) \| (\d+)/(\d+) \| ?(\w*) \|", re.MULTILINE)
    rows = row.findall((shared / "spec" / "maw-rules.md").read_text())
    assert len(rows) == 26
    for card_id, name, tier, attack, health, tribe in rows:
        ours = CARDS[card_id]
        assert (ours.name, ours.tribe) == (name, tribe.capitalize() or None)
        assert (ours.tier, ours.attack, ours.health) == (int(tier), int(attack), int(health))
