"""How fast and how long: each limit at its edge, on the mock clock."""

from collections import Counter

import orjson
import pytest
import trio
from trio.testing import wait_all_tasks_blocked

from gamehall import Limits
from gamehall.testing import memory_hall
from tests.gamehall.net.halls import all_games
from tests.gamehall.net.peer import (
    CONTINUATION,
    PING,
    PONG,
    TEXT,
    dial,
    fetch,
    frame,
    handshake,
    open_socket,
    post,
    request,
)

NEW_ALGO_ROOM = post(b'{"num_players": 2}', target="/api/v1/room")


@pytest.fixture
async def hall():
    async with memory_hall(*all_games()) as hall:
        yield hall


def now():
    return round(trio.current_time(), 6)


@pytest.mark.parametrize("held_back", [1, 10, 40], ids=["body", "head", "request line"])
@pytest.mark.parametrize("idle", [0, 60])
async def test_a_request_has_10_seconds_from_its_first_byte(autojump_clock, hall, idle, held_back):
    peer, data = await dial(hall), post(b"body")
    await peer.ask(request())
    await trio.sleep(idle)
    await peer.send(data[:-held_back])
    await trio.sleep(9.9)
    assert (await peer.ask(data[-held_back:])).status == 200

    began, reply = now(), await peer.ask(data[:-held_back])
    assert (reply.status, reply.json()["error"]) == (408, "too_slow")
    assert now() == pytest.approx(began + 10)


async def test_a_trickle_does_not_put_the_deadline_off(autojump_clock, hall):
    peer = await dial(hall)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(peer.trickle, request(), 1)
        assert (await peer.reply()).status == 408
        nursery.cancel_scope.cancel()
    assert now() == 10


@pytest.mark.parametrize("data", [NEW_ALGO_ROOM, handshake("/room/x/ws")], ids=["post", "upgrade"])
async def test_a_request_that_ends_after_its_408_is_not_acted_on(autojump_clock, hall, data):
    peer = await dial(hall, "algo")
    assert (await peer.ask(data[:-1])).status == 408
    await peer.send(data[-1:])
    assert await peer.rest() == b""
    assert not hall.rooms("algo").in_memory


async def test_a_slow_answer_does_not_count_against_the_request_behind_it(autojump_clock, hall):
    peer = await dial(hall)
    assert (await peer.ask(request("/slow?seconds=30") + request()[:-1])).status == 200
    await trio.sleep(9.9)
    assert (await peer.ask(request()[-1:])).status == 200


@pytest.mark.parametrize("sent", [b"", b"\r\n"])
async def test_a_connection_that_asks_nothing_is_let_go_in_silence_after_10_seconds(
    autojump_clock, hall, sent
):
    peer = await dial(hall)
    await peer.send(sent)
    assert (await peer.rest(), now()) == (b"", 10)


async def test_an_idle_connection_is_kept_for_75_seconds(autojump_clock, hall):
    peer = await dial(hall)
    await peer.ask(request())
    await trio.sleep(74)
    await peer.ask(request())
    assert (await peer.rest(), now()) == (b"", 74 + 75)


async def test_a_client_that_reads_no_answers_is_not_read_either_and_is_let_go(
    autojump_clock, hall
):
    peer = await dial(hall)
    await peer.send(request("/large") * 100)
    await trio.sleep(74.9)
    assert 0 < len(peer.stream.wire.unsent) < 2**20
    await trio.sleep(0.2)
    assert hall.hall.metrics.connections == 0


async def test_a_silent_peer_is_pinged_after_15_seconds_and_dropped_10_later(autojump_clock, hall):
    peer = await open_socket(hall)
    await trio.sleep(7)
    await peer.say(b"hello")
    assert (await peer.frame(), now()) == ((PING, b""), 7 + 15)
    assert (await peer.frame(), now()) == ((TEXT, b"last words: timeout"), 7 + 25)
    assert await peer.closing() == (1011, "timeout")
    assert (await peer.rest(), now()) == (b"", 7 + 25)
    assert hall.hall.metrics.drops == {"timeout": 1}


async def test_a_peer_that_answers_pings_at_the_last_moment_stays(autojump_clock, hall):
    peer = await open_socket(hall)
    for _ in range(20):
        assert await peer.frame() == (PING, b"")
        await trio.sleep(9.9)
        await peer.send(frame(b"", PONG))
    assert await peer.say(b"hello") == b"hello"


async def test_being_sent_things_is_no_sign_of_life(autojump_clock, hall):
    await open_socket(hall, "/room/a")
    for second in range(25):
        await trio.sleep_until(second + 0.5)
        assert (await fetch(hall, post(b"10", target="/room/a"))).json() == 1
    await trio.sleep(1)
    assert hall.hall.playing("echo") == 0


async def test_a_peer_that_talks_and_never_reads_is_held_back_and_dropped(autojump_clock, hall):
    peer, sent = await open_socket(hall), 0
    with pytest.raises(trio.BrokenResourceError):
        while True:
            await peer.send(frame(b"x" * 16_000))
            sent += 16_000
    assert sent < 2**20
    assert now() == 25


@pytest.mark.parametrize("data", [handshake("/ending/close"), b"nonsense\r\n\r\n"])
async def test_a_peer_that_will_not_finish_closing_has_2_seconds(autojump_clock, hall, data):
    await (await dial(hall)).ask(data)
    await trio.sleep(1.9)
    assert hall.hall.metrics.connections == 1
    await trio.sleep(0.2)
    assert hall.hall.metrics.connections == 0


async def test_a_fault_in_a_games_last_words_harms_no_other_connection(
    autojump_clock, hall, capsys
):
    peer = await open_socket(hall, "/ending/stammer")
    assert await peer.closing() == (1011, "timeout")
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert (await fetch(hall, request())).status == 200


async def test_a_shutdown_answers_what_is_in_hand_and_closes_sockets_with_1012(
    autojump_clock, hall
):
    idle, busy, socket = await dial(hall), await dial(hall), await open_socket(hall)
    await busy.send(request("/slow?seconds=1"))
    await wait_all_tasks_blocked()
    await hall.stop()
    assert now() < 5
    assert await idle.rest() == b""
    reply = await busy.reply()
    assert (reply.json(), reply.headers["connection"]) == ("at last", "close")
    assert await socket.text() == b"last words: shutdown"
    assert await socket.closing() == (1012, "shutdown")


async def test_requests_may_come_200_at_once_and_then_100_a_second(autojump_clock, hall):
    peer = await dial(hall)
    assert {(await peer.ask(request())).status for _ in range(200)} == {200}
    reply = await peer.ask(request())
    assert (reply.status, reply.json()["error"]) == (429, "rate_limited")
    assert reply.headers["retry-after"] == "1"
    assert (await fetch(hall, request())).status == 200

    await trio.sleep(1)
    statuses = [(await peer.ask(request())).status for _ in range(101)]
    assert statuses == [200] * 100 + [429]


async def test_messages_may_come_200_at_once_and_then_100_a_second(autojump_clock, hall):
    peer = await open_socket(hall, "/lenient")
    for pause, allowed in (0, 200), (1, 100), (12, 200):
        await trio.sleep(pause)
        await peer.send(frame(b"x") * (allowed + 1))
        said = [await peer.text() for _ in range(allowed + 1)]
        assert said == [b"x"] * allowed + [b"rate_limited"]


async def test_a_client_that_keeps_to_the_rate_is_never_refused(autojump_clock, hall):
    peer = await open_socket(hall)
    for tick in range(1000):
        await trio.sleep_until(tick / 100)
        assert await peer.say(b"x") == b"x"


async def test_past_the_rate_maw_refuses_and_bomb_closes(autojump_clock):
    async with memory_hall(*all_games(), limits=Limits(messages_per_second=2)) as hall:
        maw = await open_socket(hall, "/ws?join=manual", "maw")
        asking = [b'{"action": "GET_STATE", "request_id": "%d"}' % n for n in range(5)]
        errors = [orjson.loads(await maw.say(message)) for message in asking]
        assert [error["code"] == "RATE_LIMITED" for error in errors] == [False] * 4 + [True]
        assert (errors[-1]["request_id"], errors[-1]["retryable"]) == ("4", True)

        bomb = await open_socket(hall, "/ws", "bomb")
        await bomb.send(frame(b"olleh\n0"), frame(b"move\n0 R1") * 4)
        assert await bomb.closing() == (1008, "Too many messages. Slow down and try again.")


FLOODS = {
    "messages": (handshake("/lenient"), frame(b"x")),
    "pings": (handshake(), frame(b"", PING)),
    "pongs": (handshake(), frame(b"", PONG)),
    "empty fragments": (handshake() + frame(fin=False), frame(b"", CONTINUATION, fin=False)),
    "requests": (b"", b"GET / HTTP/1.1\r\n\r\n"),
}


@pytest.mark.parametrize("name", FLOODS)
async def test_a_flood_is_read_at_about_1000_items_a_second(autojump_clock, hall, name):
    peer, (opening, item) = await dial(hall), FLOODS[name]
    await peer.send(opening + item * 12_000)
    with trio.move_on_after(3):
        await peer.rest()
    assert 3_000 < 12_000 - len(peer.stream.up.data) / len(item) < 5_000


@pytest.mark.parametrize("name", FLOODS)
async def test_a_flood_is_cut_off_after_10000_items_over_the_limit(autojump_clock, hall, name):
    peer, (opening, item) = await dial(hall), FLOODS[name]
    await peer.send(opening + item * 14_000)
    said = await peer.rest()
    assert said.endswith(b"Too many messages. Slow down and try again." if opening else b"}")
    assert 8 < now() < 12.1
    assert hall.hall.metrics.drops == {"flood": 1}


async def test_an_address_may_make_600_rooms_at_once_and_then_10_a_second(autojump_clock, hall):
    async def statuses(count):
        return Counter([(await fetch(hall, NEW_ALGO_ROOM, "algo")).status for _ in range(count)])

    assert await statuses(601) == {200: 600, 429: 1}
    await trio.sleep(1.05)
    assert await statuses(11) == {200: 10, 429: 1}


async def test_an_idle_room_makes_way_for_a_new_one_and_can_come_back(autojump_clock):
    async with memory_hall(*all_games(), limits=Limits(rooms=1)) as hall:
        room_id = (await fetch(hall, NEW_ALGO_ROOM, "algo")).json()["roomid"]
        look = request(f"/api/v1/room/{room_id}")
        await trio.sleep(121)
        assert (await fetch(hall, NEW_ALGO_ROOM, "algo")).status == 200
        assert (await fetch(hall, look, "algo")).status == 503
        await trio.sleep(121)
        assert (await fetch(hall, look, "algo")).status == 200
