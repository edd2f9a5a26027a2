"""Pairings, ghosts, damage, placings and the ways that a match ends."""

from tests.maw.table import Table, fights_in


def pairings_of_the_next_round(table, watcher):
    table.run_to("log_replay")
    pairings = [start["pairing"] for start in watcher.got("combat_start")]
    watcher.forget()
    return pairings


def places(table):
    return [seat.place for seat in table.match.seats]


def test_pairings_go_round_every_three_turns_as_announced():
    table, p1, *_ = Table.recruiting()
    watcher = table.watch()
    rounds = [
        [["p1", "p3"], ["p2", "p4"]],
        [["p1", "p4"], ["p2", "p3"]],
        [["p1", "p2"], ["p3", "p4"]],
    ]
    for expected in rounds * 2:
        assert p1.me["next_opponent"] == expected[0][1]
        assert pairings_of_the_next_round(table, watcher) == expected


def test_a_player_is_sent_only_their_own_fight_and_then_the_leaderboard():
    table, p1, p2, p3, _ = Table.recruiting()
    p1.stock(board=["Nightmare Amalgam", "Alleycat"], tier=2)
    p3.stock(armor=2)
    table.run_to("log_replay")
    [(start, _, result)] = fights_in(p3.messages)
    assert (start["pairing"], result["damage"]) == (["p1", "p3"], {"p3": 2 + 3 + 1})
    assert (p3.me["health"], p3.me["armor"]) == (36, 0)
    assert p3.me["last_combat"] == {"opponent_id": "p1", "result": "loss", "damage": 6}
    assert p2.messages[-1]["players"][2] == {
        "player_id": "p3",
        "opponent_id": "p1",
        "delta_health": -4,
        "is_dead": False,
        "tavern_level": 1,
        "health": 36,
    }


def test_with_three_alive_one_fights_the_dead_players_last_board_which_takes_no_damage():
    table, p1, _, _, p4 = Table.recruiting()
    p4.stock(board=["Alleycat"])
    table.run_to("recruit")
    p4.stock(board=["Mama Bear"])
    p4.do("CONCEDE")
    p1.stock(board=["Nightmare Amalgam"])
    table.run_to("log_replay")
    start, payloads, result = fights_in(p1.messages)[-1]
    assert (start["ghost"], [m["name"] for m in start["boards"]["p4"]]) == ("p4", ["Alleycat"])
    assert (payloads[-1]["winner"], result["damage"], p4.me["health"]) == ("p1", {"p4": 0}, 0)


def test_a_ghost_can_kill():
    table, p1, _, _, p4 = Table.recruiting()
    p4.stock(board=["Mama Bear"])
    table.run_to("recruit")
    p4.do("CONCEDE")
    p1.stock(health=5)
    table.run_to("log_replay")
    assert places(table) == [3, None, None, 4]


def test_the_last_two_fight_each_other_every_turn():
    table, _, p2, p3, _ = Table.recruiting()
    watcher = table.watch()
    p2.do("CONCEDE")
    p3.do("CONCEDE")
    assert [pairings_of_the_next_round(table, watcher) for _ in range(3)] == [[["p1", "p4"]]] * 3


def test_those_who_die_together_are_placed_by_health_and_then_by_seat():
    for p4_health, expected in ((2, [None, None, 4, 3]), (1, [None, None, 3, 4])):
        table, p1, p2, p3, p4 = Table.recruiting()
        p1.stock(board=["Mama Bear"])
        p2.stock(board=["Mama Bear"])
        p3.stock(health=1)
        p4.stock(health=p4_health)
        table.run_to("log_replay")
        assert places(table) == expected


def test_the_dead_hear_of_it_after_their_replay_and_then_watch_both_fights():
    table, p1, _, p3, _ = Table.recruiting()
    p1.stock(board=["Mama Bear"])
    p3.stock(health=1, hand=["Rat Pack"])
    table.run_to("log_replay")
    assert not p3.got("game_over")
    [ending] = p3.skip_fight()
    assert (ending["type"], ending["place"], ending["winner"]) == ("game_over", 4, None)
    assert "card_audit" not in ending
    assert table.match.pool["KAR_005"] == 9
    p3.forget()
    table.run_to("log_replay")
    assert len(fights_in(p3.messages)) == 2
    assert not p3.got("game_over")


def test_the_last_fight_is_watched_before_the_match_ends():
    table, p1, p2, p3, p4 = Table.recruiting()
    p2.do("CONCEDE")
    p4.do("CONCEDE")
    p3.stock(board=["Mama Bear"])
    p1.stock(health=1)
    table.run_to("log_replay")
    p1.skip_fight()
    assert table.match.phase == "log_replay"
    p3.skip_fight()
    endings = [person.messages[-1] for person in (p1, p2, p3, p4)]
    assert [(e["place"], e["winner"]) for e in endings] == [
        (2, "p3"),
        (4, "p3"),
        (1, "p3"),
        (3, "p3"),
    ]
    assert [row["player_id"] for row in endings[0]["standings"]] == ["p3", "p1", "p4", "p2"]
    assert endings[0]["card_audit"]["BGS_021"] == {"total": 5, "in_pool": 4, "held": 1}


def test_a_won_match_cannot_be_conceded_away():
    table, p1, p2, p3, p4 = Table.recruiting()
    p2.do("CONCEDE")
    p4.do("CONCEDE")
    p3.stock(board=["Mama Bear"])
    p1.stock(health=1)
    table.run_to("log_replay")
    p3.do("CONCEDE")
    assert p1.messages[-1]["winner"] == "p3"


def test_conceding_ends_the_match_in_any_phase_once_one_is_left():
    for phase in ("hero_select", "recruit", "combat_calc", "log_replay"):
        table = Table()
        people = [table.arrive() for _ in range(4)]
        if phase != "hero_select":
            table.run_to(phase)
        for person in people[:3]:
            person.do("CONCEDE")
        assert places(table) == [4, 3, 2, 1]
        assert (people[3].state["phase"], people[3].messages[-1]["winner"]) == ("game_over", "p4")


def test_after_turn_forty_the_living_are_placed_by_health_and_then_by_seat():
    table, p1, _, p3, _ = Table.recruiting()
    p1.stock(health=39)
    p3.stock(health=41)
    table.run_to("game_over")
    assert (table.match.turn, places(table)) == (40, [4, 2, 1, 3])


def test_recruiting_ends_when_all_are_ready_and_a_ready_player_may_take_it_back():
    table, p1, p2, p3, p4 = Table.recruiting()
    for person in (p1, p2, p3):
        person.do("READY")
    p1.do("BUY", shop_slot=0)
    p2.do("END_TURN", ready=False)
    p4.do("READY")
    assert [player["flags"]["ready"] for player in p1.state["players"]] == [True, False, True, True]
    p2.do("READY")
    assert (p1.state["phase"], table.deadline) == ("combat_calc", table.now)
    assert table.game.timeout_is_heavy(table.match)
    table.run_to("recruit")
    assert not table.game.timeout_is_heavy(table.match)


def test_an_offer_clears_ready_and_its_first_option_is_taken_when_time_runs_out():
    table, p1, p2, *_ = Table.recruiting()
    p1.stock(hand=["Alleycat", "Alleycat"], shop=["Alleycat"])
    p1.do("READY")
    p1.do("BUY", shop_slot=0)
    first_option = p1.offer["options"][0]["card_id"]
    assert not p2.sees("p1")["flags"]["ready"]
    table.run_to("combat_calc")
    assert (p1.offer, [card["card_id"] for card in p1.me["hand"]]) == (None, [first_option])


def test_someone_away_for_two_whole_turns_counts_as_ready_until_they_return():
    table, p1, *_, p4 = Table.recruiting()
    p4.leave()
    ready = []
    for _ in range(3):
        table.run_to("recruit")
        ready.append(p1.sees("p4")["flags"]["ready"])
    assert ready == [False, False, True]
    p4.come_back()
    assert not p1.sees("p4")["flags"]["ready"]


def test_the_replay_waits_only_for_connected_players_who_fought():
    table, p1, p2, p3, p4 = Table.recruiting()
    p4.do("CONCEDE")
    table.run_to("log_replay")
    p1.skip_fight()
    p2.skip_fight()
    assert table.match.phase == "log_replay"
    p3.leave()
    table.wait(0)
    assert p1.state["turn"] == 2


def test_a_match_pauses_for_absent_people_but_bots_finish_one_that_they_have_lost():
    table = Table()
    person = table.arrive(bots=3)
    table.run_to("recruit")
    person.leave()
    assert table.game.paused(table.match)
    person.come_back()
    person.do("CONCEDE")
    person.leave()
    while table.match.phase != "game_over":
        assert not table.game.paused(table.match)
        table.play_bots()
        table.timeout()
    assert places(table)[0] == 4
