"""The numbered rules of combat, in the order of `docs/maw-rules.md`."""

from collections import Counter

import attrs
import pytest

from maw.fights import combat_result
from maw.rules.combat import fight
from maw.rules.minion import STAT_LIMIT
from tests.maw.rules.scenes import OGRE, POST, Duel, card, plain

STURDY = plain(1, 900)


def test_1_the_side_with_more_minions_starts_and_then_they_alternate():
    duel = Duel([STURDY], [STURDY, STURDY])
    assert duel.fight.first_attacker == "b"
    assert [event["player_id"] for event in duel.of_kind("set_attacker")[:4]] == list("baba")


def test_1_a_fair_coin_decides_between_equal_boards():
    duels = (Duel([plain(1, 1)], [plain(1, 1)], seed=seed, first=None) for seed in range(1_000))
    assert sum(duel.fight.first_attacker == "a" for duel in duels) == pytest.approx(500, abs=50)


def test_2_minions_attack_from_the_left_in_rounds_skipping_those_with_no_attack():
    duel = Duel([STURDY, POST, STURDY, STURDY], [POST])
    assert duel.attackers("a")[:5] == ["a-0", "a-2", "a-3", "a-0", "a-2"]


def test_2_a_skipped_minion_is_spent_even_if_it_gains_attack_later():
    duel = Duel([POST, "Spawn of N'Zoth", STURDY], [plain(2, 900)])
    assert duel.attackers("a")[:3] == ["a-1", "a-2", "a-0"]


def test_2_one_side_may_pass_for_ever_but_two_passes_are_a_tie():
    assert Duel([plain(0, 3)], [plain(1, 1)]).fight.winner == "b"
    assert Duel([POST], [POST]).events == [
        {"kind": "combat_end", "winner": None, "damage_to_hero": 0}
    ]


@pytest.mark.parametrize(("taunt", "slots"), [((), [0, 1, 2]), (("Taunt",), [0, 2])])
def test_3_targets_are_drawn_evenly_from_the_taunts_or_else_from_all(taunt, slots):
    duel = Duel([STURDY], [plain(0, 900, *taunt), POST, plain(0, 900, *taunt)])
    hits = Counter(event["slot"] for event in duel.of_kind("set_target"))
    assert hits == pytest.approx(dict.fromkeys(slots, 500 / len(slots)), abs=35)


def test_3_both_deal_their_damage_at_once():
    duel = Duel([plain(3, 2)], [plain(5, 3)])
    entries = duel.of_kind("damage_resolve")[0]["entries"]
    assert [(one["player_id"], one["amount"], one["new_health"]) for one in entries] == [
        ("b", 3, 0),
        ("a", 5, -3),
    ]


def test_3_a_divine_shield_stops_one_hit_and_is_not_spent_on_no_damage():
    duel = Duel([plain(9, 1, "Divine Shield")], [plain(0, 1, "Divine Shield")])
    assert duel.story(1) == ["divine_shield_pop b"]
    assert duel.story(2) == ["damage_resolve", "minion_died b"]


def test_4_a_dying_macaw_still_triggers_and_still_fills_its_slot():
    duel = Duel(["Monstrous Macaw", "Kindly Grandmother", *[POST] * 5], [OGRE])
    assert duel.story(1) == ["damage_resolve", "deathrattle_trigger a", "log a", "minion_died a"]


def test_4_a_buff_can_save_a_dying_macaw():
    duel = Duel(["Monstrous Macaw", "Spawn of N'Zoth"], [plain(3, 900)])
    assert duel.after(1) == ["Monstrous Macaw 5/1", "Spawn of N'Zoth 3/3"]


def test_4_macaws_summons_land_right_of_the_deathrattle_and_are_not_spent():
    duel = Duel(["Kindly Grandmother", "Monstrous Macaw", STURDY], [POST])
    assert duel.after(2)[:3] == [
        "Kindly Grandmother 1/1",
        "Big Bad Wolf 3/2",
        "Monstrous Macaw 4/3",
    ]
    assert duel.attackers("a")[:4] == ["a-0", "a-1", "a-s1", "a-2"]


def test_5_removals_then_deathrattles_then_reborn_with_the_attackers_side_first():
    board = [card("Kindly Grandmother", "Reborn")]
    assert Duel(board, board, first="b").story(1)[1:] == [
        *("minion_died b", "minion_died a"),
        *("deathrattle_trigger b", "summon b", "deathrattle_trigger a", "summon a"),
        *("reborn_spawn b", "reborn_spawn a"),
    ]


def test_6_summons_take_the_dead_minions_place_with_the_reborn_copy_on_their_right():
    duel = Duel([POST, card("Harmless Bonehead", "Reborn"), plain(0, 7)], [OGRE])
    assert duel.after(1) == ["0/5000", *["Skeleton 1/1"] * 2, "Harmless Bonehead 1/1", "0/7"]


def test_6_an_eighth_minion_is_lost_even_if_it_is_the_reborn_copy():
    duel = Duel([card("Harmless Bonehead", "Reborn"), *[POST] * 6], [OGRE])
    lost = [event for event in duel.attack(1) if event["kind"] == "log"]
    assert [(event["message"], event["name"]) for event in lost] == [
        ("BoardFull", "Skeleton"),
        ("BoardFull", "Harmless Bonehead"),
    ]


@pytest.mark.parametrize("golden", [False, True])
def test_6_one_trigger_attempts_seven_summons_at_most(golden):
    duel = Duel([card("Rat Pack", attack=40, golden=golden), POST, POST], [OGRE])
    kinds = Counter(event["kind"] for event in duel.attack(1))
    assert (kinds["summon"], kinds["log"]) == (5, 2)


def test_6_the_summons_are_counted_when_the_trigger_starts():
    board = ["Monstrous Macaw", "Rat Pack", "Catacomb Crasher", *[POST] * 4]
    assert Duel(board, [POST]).after(1)[1] == "Rat Pack 4/4"


@pytest.mark.parametrize(
    "victim", [card("Kindly Grandmother", "Taunt", health=2), plain(1, 2, "Taunt", "Reborn")]
)
class TestRule7:
    """The enemy's first minion takes the attacks harmlessly, and its second does the killing."""

    def test_what_replaces_the_latest_attacker_attacks_next(self, victim):
        duel = Duel([victim, STURDY], [plain(0, 900, "Taunt"), plain(2, 900)])
        assert duel.attackers("a")[:3] == ["a-0", "a-s1", "a-1"]

    def test_what_replaces_an_earlier_attacker_waits_for_the_next_round(self, victim):
        duel = Duel([victim, STURDY, STURDY], [plain(0, 900, "Taunt"), STURDY])
        assert "minion_died a" in duel.story(4)
        assert duel.attackers("a")[:3] == ["a-0", "a-1", "a-2"]

    def test_what_replaces_a_minion_yet_to_attack_takes_its_turn(self, victim):
        duel = Duel([STURDY, victim, STURDY], [plain(0, 900, "Taunt"), plain(2, 900)])
        assert duel.attackers("a")[:3] == ["a-0", "a-s1", "a-2"]


def test_8_reborn_brings_back_the_printed_card_with_one_health_and_lasting_bonuses():
    crasher = card("Catacomb Crasher", "Reborn", "Taunt", "Windfury", golden=True, attack=30)
    duel = Duel([crasher], [OGRE], bonuses={"Undead": {"attack": 3}})
    [copy] = duel.of_kind("reborn_spawn")
    assert (copy["attack"], copy["health"], copy["keywords"]) == (13, 1, [])
    assert copy["is_golden"]


def test_8_a_reborn_copy_counts_as_summoned():
    duel = Duel([card("Alleycat", "Reborn"), "Mama Bear"], [OGRE])
    assert duel.after(1)[0] == "Alleycat 7/7"


def test_9_each_living_titus_adds_a_run_for_macaws_triggers_too():
    tituses = ["Titus Rivendare", card("Titus Rivendare", golden=True)]
    duel = Duel(["Monstrous Macaw", "Spawn of N'Zoth", *tituses], [POST])
    assert duel.story(1).count("deathrattle_trigger a") == 4


def test_9_a_dead_titus_and_the_enemys_titus_add_nothing():
    duel = Duel(["Titus Rivendare", "Kindly Grandmother"], [card("Titus Rivendare", **OGRE)])
    assert len(duel.of_kind("deathrattle_trigger")) == 1


def test_10_windfury_attacks_twice_and_can_hit_what_the_first_attack_summoned():
    duel = Duel([plain(5, 900, "Windfury")], ["Harmless Bonehead"])
    pairs = [
        (event["attacker"]["instance_id"], event["defender"]["instance_id"][:3])
        for event in duel.of_kind("attack_start")
    ]
    assert pairs[:2] == [("a-0", "b-0"), ("a-0", "b-s")]
    assert pairs[2][0].startswith("b-s")


def test_10_a_windfury_minion_that_died_gets_no_second_attack_when_reborn():
    duel = Duel([plain(1, 1, "Windfury", "Reborn")], [OGRE])
    assert [event["player_id"] for event in duel.of_kind("set_attacker")] == ["a", "b"]


def test_11_the_loser_takes_the_tavern_tier_and_each_survivors_capped_tier():
    duel = Duel(["Imp Mama", "Rat Pack", "Beetle"], [plain(0, 1)], tavern_tier=3)
    assert duel.events[-1] == {"kind": "combat_end", "winner": "a", "damage_to_hero": 10}
    assert combat_result("", duel.fight)["damage"] == {"b": 10}


def test_11_an_empty_board_loses_at_once_and_two_are_a_tie():
    assert Duel([], ["Rat Pack"]).events == [
        {"kind": "combat_end", "winner": "b", "damage_to_hero": 3}
    ]
    for duel in (Duel([], []), Duel([plain(1, 1)], [plain(1, 1)])):
        assert (duel.fight.winner, combat_result("", duel.fight)["damage"]) == (None, {})


def test_11_a_fight_is_a_tie_after_500_attacks_unless_the_last_one_ends_it():
    endless = Duel([plain(1, 1)], [plain(0, 501)])
    assert (endless.fight.winner, len(endless.of_kind("attack_start"))) == (None, 500)
    assert Duel([plain(1, 1)], [plain(0, 500)]).fight.winner == "a"


def test_golden_macaw_titus_and_golden_rat_pack_with_a_crasher_end_quickly_in_a_tie():
    tough = {"health": STAT_LIMIT - 10}
    board = [
        card("Monstrous Macaw", "Windfury", golden=True, **tough),
        card("Rat Pack", golden=True, **tough),
        card("Titus Rivendare", **tough),
        card("Catacomb Crasher", **tough),
        *[POST] * 3,
    ]
    duel = Duel(board, [plain(0, STAT_LIMIT)] * 7)
    assert duel.fight.winner is None
    assert len(duel.of_kind("attack_start")) < 200
    assert len(duel.events) < 3_000
    assert max(event["health"] for event in duel.of_kind("stat_change")) == STAT_LIMIT


def test_a_ghost_takes_no_damage_but_deals_it():
    strong, weak = Duel([OGRE], ["Rat"]).fight.armies
    assert fight(strong, attrs.evolve(weak, ghost=True), seed=0).damage == 0
    assert fight(attrs.evolve(strong, ghost=True), weak, seed=0).damage == 2


def test_minions_keep_their_slots_until_a_summon_needs_one():
    board = [
        card("Nest Swarmer", slot=4),
        POST | {"slot": 5},
        POST | {"slot": 3},
        POST | {"slot": 0},
    ]
    duel = Duel(board, [OGRE])
    moves = [(event["instance_id"], event["to"]) for event in duel.of_kind("minion_moved")]
    assert moves == [("a-5", 6), ("a-3", 2), ("a-s1", 3), ("a-s2", 4)]
    ids = {slot: minion["instance_id"] for slot, minion in duel.slots_after(1).items()}
    assert ids == {0: "a-0", 2: "a-3", 3: "a-s1", 4: "a-s2", 5: "a-s3", 6: "a-5"}


def test_a_trigger_previews_its_summons_without_slots():
    [trigger] = Duel(["Kindly Grandmother"], [OGRE]).of_kind("deathrattle_trigger")
    assert trigger["summons"] == [
        {"player_id": "a", "card_id": "KAR_005a", "attack": 3, "health": 2, "slot": None}
    ]
    assert trigger["log"] == "Kindly Grandmother's Deathrattle: summon a Big Bad Wolf."
