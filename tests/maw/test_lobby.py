"""Taking seats and choosing heroes."""

import pytest

from gamehall import Refusal, Resumed
from maw.rules.heroes import HEROES
from tests.maw.table import Table

SYLVANAS, LICH_KING, MILLHOUSE, YOGG = HEROES


def seated(person):
    return [seat["player_id"] for seat in person.got("server_message")[-1]["seated"]]


def heroes(table):
    return [seat.tavern.hero_id for seat in table.match.seats]


def test_everyone_waiting_hears_of_each_arrival_until_the_fourth_starts_the_match():
    table = Table(room=None)
    first, _, third = table.arrive("Ada"), table.arrive(), table.arrive()
    assert [m["type"] for m in first.messages] == ["welcome", *["server_message"] * 3]
    names = [seat["name"] for seat in third.messages[-1]["seated"]]
    assert names == ["Ada", "Player 2", "Player 3"]
    fourth = table.arrive()
    assert [m["type"] for m in fourth.messages] == ["welcome", "FULL_GAME_STATE"]
    assert first.state["phase"] == "hero_select"
    assert [hero["card_id"] for hero in first.state["heroes"]] == list(HEROES)


def test_dropping_out_of_the_public_lobby_frees_the_seat_for_the_next_to_come():
    table = Table(room=None)
    first, second, _ = table.arrive(), table.arrive(), table.arrive()
    second.leave()
    assert seated(first) == ["p1", "p3"]
    assert table.arrive().seat.id == "p2"


def test_a_private_lobby_keeps_a_seat_for_two_minutes():
    table = Table()
    host, guest = table.arrive(), table.arrive()
    guest.leave()
    table.wait(119)
    guest.come_back()
    table.wait(500)
    guest.leave()
    table.wait(119.9)
    assert seated(host) == ["p1", "p2"]
    table.wait(0.2)
    assert seated(host) == ["p1"]
    with pytest.raises(Refusal, match="no seat"):
        guest.come_back()


def test_a_fifth_player_is_told_that_the_room_is_full():
    table, *_ = Table.recruiting()
    with pytest.raises(Refusal) as refused:
        table.arrive()
    assert refused.value.code == "ROOM_FULL"


def test_bots_can_be_added_at_once_in_private_and_after_thirty_seconds_in_public():
    assert Table().arrive().do("ADD_BOT")
    table = Table(room=None)
    person = table.arrive()
    assert person.messages[-1]["add_bot_in_ms"] == 30_000
    table.wait(29.9)
    assert person.refusal("ADD_BOT") == "WRONG_PHASE"
    table.wait(0.1)
    for _ in range(3):
        person.do("ADD_BOT")
    assert [player["is_bot"] for player in person.state["players"]] == [False, True, True, True]


def test_bots_leave_a_lobby_with_its_last_person():
    table = Table()
    table.arrive(bots=2).do("CONCEDE")
    assert seated(table.arrive()) == ["p1"]


def test_whoever_has_the_state_of_a_lobby_is_kept_up_to_date():
    table = Table()
    asker, silent, watcher = table.arrive(), table.arrive(), table.watch()
    asker.do("GET_STATE")
    table.arrive().leave()
    for viewer in (asker, watcher):
        assert [player["connected"] for player in viewer.state["players"]] == [True, True, False]
    assert {message["type"] for message in silent.messages} == {"welcome", "server_message"}


def test_after_a_restart_strangers_wait_a_little_for_the_absent_but_never_start_with_them():
    table = Table(room=None)
    table.arrive()
    table.game.apply(table.match, Resumed(), table.now)
    newcomers = [table.arrive() for _ in range(3)]
    assert (table.match.phase, table.deadline) == ("lobby", 15)
    assert table.arrive().seat.id == "p1"
    assert newcomers[0].state["phase"] == "hero_select"


def test_a_lobby_is_not_kept_for_ever_but_a_match_is():
    table = Table()
    assert table.game.keep_seconds(table.match) == 600
    table.arrive()
    assert table.game.keep_seconds(table.match) == 24 * 3600
    table, *_ = Table.recruiting()
    assert table.game.keep_seconds(table.match) is None


def test_recruiting_begins_as_soon_as_all_have_chosen():
    table = Table()
    people = [table.arrive() for _ in range(4)]
    for person, hero in zip(people, [YOGG, MILLHOUSE, LICH_KING, SYLVANAS], strict=True):
        person.do("SELECT_HERO", card_id=hero)
    assert (people[0].state["phase"], people[0].state["turn"], table.now) == ("recruit", 1, 0)
    assert people[0].sees("p2")["hero"]["name"] == "Millhouse Manastorm"
    assert [card["cost"] for card in people[1].me["shop"]] == [2, 2, 2]


def test_a_hero_goes_to_one_player_who_may_still_change_their_mind():
    table = Table()
    first, second, *_ = [table.arrive() for _ in range(4)]
    first.do("SELECT_HERO", card_id=YOGG)
    assert second.refusal("SELECT_HERO", card_id=YOGG) == "HERO_TAKEN"
    first.do("SELECT_HERO", card_id=MILLHOUSE)
    second.do("SELECT_HERO", card_id=YOGG)
    assert first.sees("p2")["hero_chosen"]


def test_those_who_do_not_choose_get_their_seats_own_hero_if_it_is_free():
    table = Table()
    *_, last = [table.arrive() for _ in range(4)]
    last.do("SELECT_HERO", card_id=SYLVANAS)
    table.run_to("recruit")
    assert (heroes(table), table.now) == ([YOGG, LICH_KING, MILLHOUSE, SYLVANAS], 20)


def test_bots_let_people_choose_first():
    table = Table()
    person = table.arrive(bots=3)
    table.play_bots()
    person.do("SELECT_HERO", card_id=LICH_KING)
    table.play_bots()
    assert heroes(table) == [LICH_KING, SYLVANAS, MILLHOUSE, YOGG]
