"""Seeded matches of legal and illegal requests, with every invariant checked at every step."""

import random

import orjson
import pytest
from click.testing import CliRunner

from maw.cli import COMMANDS
from maw.protocol import views
from tests.maw.conformance import check_message, is_request
from tests.maw.log_reader import read_log
from tests.maw.random_play import random_request
from tests.maw.table import Table, fights_in, without_timers

MOST_STEPS = 20_000


@pytest.mark.parametrize("seed", range(9))
def test_every_invariant_holds_at_every_step_of_a_random_match(seed):
    rng = random.Random(seed)
    settings = {"seed": seed, "recruit_seconds": 7.5, "grace_seconds": 0} if seed % 4 == 0 else {}
    table = Table(secret=seed, **settings)
    bots = seed % 3
    people = [table.arrive(bots=bots)]
    table.watch()
    people += [table.arrive() for _ in range(3 - bots)]

    for _ in range(MOST_STEPS):
        if table.match.phase == "game_over":
            break
        before = {person: person.state for person in people}
        take_a_step(table, people, rng)
        check_everything(table, before)
    assert table.match.phase == "game_over"
    assert sorted(seat.place for seat in table.match.seats) == [1, 2, 3, 4]


def take_a_step(table, people, rng):
    person, luck = rng.choice(people), rng.random()
    if not person.connected:
        if luck < 0.2:
            person.come_back()
    elif luck < 0.005:
        person.leave()
    elif luck < 0.0056:
        person.send({"action": "CONCEDE"})
    elif luck < 0.01:  # As after a failed write: the stored state, and no memory of what was said.
        table.rehearsal.scene.reset(table.game.load(table.dump()), table.now)
    elif luck < 0.05 or table.deadline <= table.now:
        table.timeout()
    elif luck < 0.15:
        table.play_bots()
    elif table.match.phase == "log_replay" and luck < 0.8:
        person.skip_fight()
    else:
        make_request(person, random_request(person, rng), repeat=rng.random() < 0.1)


def make_request(person, request, repeat):
    stored = person.table.dump()
    answers = person.send(request)
    own = [
        message
        for message in answers
        if message["type"] in ("error", "state_delta")
        and message["request_id"] == request.get("request_id")
    ]
    if own and own[0]["type"] == "error":
        assert person.table.dump() == stored, "a refused action changed the state"
    elif request["action"] == "GET_STATE":
        assert [message["type"] for message in answers] == ["FULL_GAME_STATE"]
    elif "request_id" in request and request["action"] == "ANIMATION_DONE":
        assert own == []
    elif "request_id" in request:
        assert own == answers[:1]
        if repeat:
            assert is_request(request)
            stored = person.table.dump()
            [again] = person.send(request)
            assert (again["duplicate"], again["events"]) == (True, [])
            assert person.table.dump() == stored


def check_everything(table, states_before):
    assert views.audit_totals(table.match) == {"expected": 192, "counted": 192, "ok": True}
    assert table.game.load(table.dump()) == table.match
    assert min(table.match.pool.values()) >= 0
    for viewer in table.viewers:
        if viewer.connected and viewer.state:
            fresh = views.full_state(table.match, viewer.seat, table.now)
            assert without_timers(viewer.state) == without_timers(fresh)
            assert viewer.offer == (viewer.seat and views.open_offer(viewer.seat))
        for message in viewer.messages:
            check_message(message)
        for start, payloads, result in fights_in(viewer.messages):
            assert read_log(start, payloads) == result["survivors"]
        viewer.forget()
    for person, before in states_before.items():
        if (
            before
            and without_timers(before)["players"][0] != without_timers(person.state)["players"][0]
        ):
            assert person.me["version"] > before["players"][0]["version"]


@pytest.mark.parametrize("array_log", [False, True])
def test_the_fight_command_prints_what_the_server_sent(array_log, tmp_path):
    table, *players = Table.recruiting(secret=5)
    watcher, saver = table.watch(), table.watch(array_log)
    players[3].do("CONCEDE")
    while table.match.turn < 9:
        for player in players[:3]:
            player.play_turn()
        table.run_to("recruit")
    [command] = [command for command in COMMANDS if command.name == "fight"]
    starts = [m[0] for m in saver.messages if isinstance(m, list)] or saver.got("combat_start")
    fights = fights_in(watcher.messages)
    assert len(fights) == 16
    for start, (_, payloads, result) in zip(starts, fights, strict=True):
        (saved := tmp_path / "start.json").write_bytes(orjson.dumps(start))
        lines = (
            CliRunner().invoke(command, [str(saved)], catch_exceptions=False).output.splitlines()
        )
        printed = [orjson.loads(line) for line in lines]
        assert [m["payload"] for m in printed if m["type"] == "combat_event"] == payloads
        assert printed[-1]["digest"] == result["digest"]
