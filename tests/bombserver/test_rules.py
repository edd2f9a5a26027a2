import random
import re

import pytest

from bombserver import Bomb, BombSettings
from bombserver.looks import COLOURS
from bombserver.rules import TOP_SCORE, Enter, Pass, Setup, Sit
from gamehall import Refusal
from gamehall.testing import Rehearsal


def table(seated="", bombs=1, alone="wait"):
    """People named by letters, who arrive in that order and sit in alphabetical order."""
    room = Rehearsal(Bomb(BombSettings()), Setup("key", bombs, alone))
    for who in seated:
        arrive(room, who, ord(who))
    for who in seated:
        room.take(who)
    return room


def arrive(room, who, position):
    room.join(who, Enter(who))
    room.send(who, Sit(who, position))


def holders(room):
    return [bomb.holder and bomb.holder.who for bomb in room.state.bombs]


def statuses(room, who):
    return [message[7:].decode() for message in room.take(who) if message.startswith(b"status")]


def score(room, who):
    return room.state.people[who].score


def until(room, time):
    while room.game.deadline(room.state) <= time:
        room.timeout()
    room.now = time


def test_a_newcomer_gets_hello_then_a_name_each_status_and_a_board():
    room = table("b", bombs=2)
    room.join("a", Enter("a"))
    assert room.take("a") == [b"hello\n2"]
    room.now = 1
    room.send("a", Sit("a", -5))
    name, *rest, board = room.take("a")
    assert re.fullmatch(rb"name\n[A-Za-z0-9]{1,32}\n#[0-9A-F]{6}", name)
    assert rest == [b"status\n0 R", b"status\n1 R"]
    assert re.fullmatch(rb"board\n(\w+\n#[0-9A-F]{6}\n0\n){2}", board)
    assert name[5:] in board


def test_someone_who_has_not_sent_olleh_hears_nothing_of_the_game():
    room = table("ab")
    room.join("c", Enter("c"))
    room.send("a", Pass("a", 0, 1))
    until(room, 7)
    assert room.take("c") == [b"hello\n1"]


def test_seats_go_by_position_and_then_by_arrival():
    room = table()
    for who, position in [("a", 2**32 - 1), ("b", 0), ("c", -(2**31)), ("d", 0)]:
        arrive(room, who, position)
    assert [player.who for player in room.state.ring] == list("cbda")


@pytest.mark.parametrize(("steps", "receiver"), [(-3, "c"), (-1, "e"), (1, "b"), (2, "c")])
def test_a_pass_wraps_round_the_ring(steps, receiver):
    room = table("abcde")
    room.send("a", Pass("a", 0, steps))
    assert holders(room) == [receiver]


def test_only_those_whose_status_changes_are_told():
    room = table("abcd")
    room.send("a", Pass("a", 0, 2))
    assert [statuses(room, who) for who in "abcd"] == [["0 R"], ["0 R"], ["0 X"], []]


@pytest.mark.parametrize(("held", "points"), [(0, 4100), (0.25, 3850), (3.999, 101), (4, 0)])
def test_a_quicker_pass_scores_more(held, points):
    room = table("ab")
    until(room, held)
    room.send("a", Pass("a", 0, 1))
    assert score(room, "a") == points


def test_scores_stop_at_the_largest_u32():
    room = table("ab")
    room.state.people["a"].score = TOP_SCORE - 1
    room.send("a", Pass("a", 0, 1))
    assert score(room, "a") == 4_294_967_295


def test_a_pass_that_comes_straight_back_scores_nothing_and_the_fuse_burns_on():
    room = table("ab")
    until(room, 5)
    room.send("a", Pass("a", 0, 2))
    assert (statuses(room, "a"), statuses(room, "b"), score(room, "a")) == (["0 X"], [], 0)
    until(room, 6)
    assert holders(room) == ["b"]


@pytest.mark.parametrize(("before", "after"), [(7000, 1000), (100, 0)])
def test_a_bomb_goes_off_after_six_seconds(before, after):
    room = table("abc")
    room.state.people["a"].score = before
    until(room, 5.999)
    assert holders(room) == ["a"]
    until(room, 6)
    assert (holders(room), score(room, "a")) == (["b"], after)


def test_a_leavers_bombs_move_right_and_they_come_off_the_board():
    room = table("cab", bombs=2)
    name = room.state.people["c"].look.name.encode()
    room.leave("c")
    until(room, 1)
    assert holders(room) == ["a", "a"]
    assert name not in room.take("b")[-1]


def test_a_move_for_someone_elses_bomb_only_repeats_its_status():
    room = table("ab")
    room.send("b", Pass("b", 0, 1))
    assert (holders(room), statuses(room, "b"), room.take("a")) == (["a"], ["0 L"], [])


def test_the_twenty_first_stray_move_in_ten_seconds_closes():
    room = table("ab")
    for time in [0] * 20 + [12] * 20:
        until(room, time)
        room.send("b", Pass("b", 0, 1))
    assert not room.dismissed
    room.send("b", Pass("b", 0, 1))
    assert room.dismissed["b"].code == 1008


def test_a_waiting_room_shows_r_and_runs_no_clock_until_a_second_person_comes():
    room = table()
    arrive(room, "a", 0)
    until(room, 100)
    assert (statuses(room, "a"), room.game.deadline(room.state)) == (["0 R"], float("inf"))
    arrive(room, "b", 0)
    assert (statuses(room, "a"), statuses(room, "b")) == (["0 X"], ["0 L"])
    room.leave("b")
    assert (statuses(room, "a"), holders(room)) == (["0 R"], [None])


def test_the_computer_sits_in_only_while_a_person_is_alone():
    room = table("a", alone="bot")
    assert room.state.ring[1].look.name.startswith("Bot")
    room.send("a", Pass("a", 0, 1))
    arrive(room, "b", 0)
    assert ([player.who for player in room.state.ring], holders(room)) == (["b", "a"], ["b"])
    assert statuses(room, "b") == ["0 X"]
    room.leave("a")
    assert len(room.state.ring) == 2
    room.leave("b")
    until(room, 1)
    assert (room.state.ring, room.game.deadline(room.state)) == ([], float("inf"))


def test_a_full_table_has_32_names_and_colours_and_refuses_a_33rd():
    room = table([chr(number) for number in range(65, 97)])
    looks = [player.look for player in room.state.ring]
    assert len({look.name for look in looks}) == len({look.colour for look in looks}) == 32
    assert len(set(COLOURS)) > 32
    with pytest.raises(Refusal, match="32 people"):
        room.join("late", Enter("late"))


def test_boards_are_sorted_and_few_and_the_newest_arrives():
    room, boards = table("ab"), []
    for step in range(1, 1000):
        until(room, step / 1000)
        room.send(holder := holders(room)[0], Pass(holder, 0, 1))
        boards += [message for message in room.take("a") if message.startswith(b"board")]
    assert 4 <= len(boards) <= 9
    until(room, 1.35)
    scores = [int(field) for field in [*boards, *room.take("a")][-1].split(b"\n")[3::3]]
    assert scores == sorted([score(room, "a"), score(room, "b")], reverse=True)


@pytest.mark.parametrize("seed", range(20))
def test_through_any_comings_and_goings_each_screen_shows_the_true_holder(seed):
    chance, shown = random.Random(seed), {}
    room = table(bombs=3, alone=chance.choice(["bot", "wait"]))
    for step in range(300):
        until(room, room.now + chance.expovariate(1))
        present = [who for who in shown if who in room.state.people]
        roll = chance.random()
        if roll < 0.15 or not present:
            shown[f"p{step}"] = {}
            arrive(room, f"p{step}", chance.randrange(3))
        elif roll < 0.28:
            room.leave(chance.choice(present))
        else:
            who = chance.choice(present)
            room.send(who, Pass(who, chance.randrange(3), chance.choice([-3, -1, 1, 2])))
        ring = [player.who for player in room.state.ring]
        for who in room.state.people:
            shown[who] |= dict(status.split() for status in statuses(room, who))
            for bomb, holder in enumerate(holders(room)):
                assert (holder in ring) == (len(ring) > 1)
                side = ring.index(holder) - ring.index(who) if holder else 1
                assert shown[who][str(bomb)] == ("L" if side < 0 else "R" if side else "X")
