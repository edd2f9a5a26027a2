"""Faults that other game servers have shipped, against the real process.

Healthy games go on beside each. Afterwards every connection must be gone, and nothing logged.
"""

from contextlib import suppress
from itertools import product

import orjson
import pytest
import trio

from algo.bot import casual_move
from algo.client import AlgoClient
from bombserver.client import join
from gamehall import Chance
from maw import bot
from maw.client import connect
from tests.gamehall.net.bystanders import healthy_games
from tests.gamehall.net.halls import Ports, server_with_test_games
from tests.gamehall.net.peer import (
    CONTINUATION,
    PING,
    chunked,
    close_frame,
    dial,
    fetch,
    frame,
    handshake,
    open_socket,
    post,
    request,
)

MIB = 2**20
MEMORY = "process_resident_memory_bytes"
MAW = "/ws?join=manual"


@pytest.fixture(scope="module")
def process(tmp_path_factory):
    env = {"GAMEHALL_LIMITS_ROOMS_PER_MINUTE": "1000000"}
    with server_with_test_games(tmp_path_factory.mktemp("faults"), env) as process:
        yield process


@pytest.fixture
async def hall(process):
    logged = process.log()
    async with Ports(process.ports) as hall:
        async with healthy_games(hall) as hall.bystanders:
            yield hall
        await hall.hang_up()
        await hall.metric_reaches("gamehall_connections", 1)
        for game in "bomb", "algo", "maw", "echo":
            await hall.metric_reaches(viewers(game), 0)
    assert process.log() == logged


def viewers(game):
    return f'gamehall_viewers{{game="{game}"}}'


def drops(reason):
    return f'gamehall_drops_total{{reason="{reason}"}}'


def json_frame(**message):
    return frame(orjson.dumps(message))


async def algo_socket_path(hall):
    return f"/room/{await AlgoClient(hall.endpoint('algo')).create_room(2)}/ws"


async def test_clients_that_stop_reading_are_dropped_and_cost_no_memory(hall):
    dropped, stalled = await hall.metric(drops("backlog")), []
    reader = await open_socket(hall, "/room/loud")
    shouter = await open_socket(hall, "/room/loud?who=shouter")

    async def shout_10_mib_at_one_more_who_does_not_read():
        stalled.append(await open_socket(hall, "/room/loud"))
        for _ in range(20):
            assert await shouter.say(b"%d" % (MIB // 2)) == b"heard"
            while not (heard := (await reader.text()).count(b"!")):
                pass
            assert heard == MIB // 2
        await hall.bystanders.play_on()

    await shout_10_mib_at_one_more_who_does_not_read()
    memory = await hall.metric(MEMORY)
    for _ in range(7):
        await shout_10_mib_at_one_more_who_does_not_read()
    assert await hall.metric(MEMORY) < memory + 8 * MIB
    assert await hall.metric(drops("backlog")) == dropped + len(stalled)
    for peer in stalled:
        assert len(await peer.rest()) < 2 * MIB


async def test_floods_are_refused_held_back_and_cut_off(hall):
    async def pour(peer, item):
        with suppress(trio.BrokenResourceError):
            for _ in range(50):
                await peer.send(item * (MIB // len(item)))

    refused = 'gamehall_refusals_total{code="rate_limited",game="%s"}'
    memory, began = await hall.metric(MEMORY), trio.current_time()
    bomb, maw = await open_socket(hall, "/ws", "bomb"), await open_socket(hall, MAW, "maw")
    algo = await open_socket(hall, await algo_socket_path(hall), "algo")
    pinger, http = await open_socket(hall), await dial(hall, "home")
    await bomb.send(frame(b"olleh\n0"))
    await maw.send(json_frame(action="JOIN", bots=3))
    async with trio.open_nursery() as nursery:
        nursery.start_soon(pour, bomb, frame(b"move\n0 R1"))
        nursery.start_soon(pour, maw, json_frame(action="GET_STATE"))
        nursery.start_soon(pour, algo, frame(b"x"))
        nursery.start_soon(pour, pinger, frame(b"x", PING))
        nursery.start_soon(pour, http, request("/api/hall"))
        nursery.start_soon(pinger.rest)
        assert (await bomb.closing())[0] == 1008
        while b"RATE_LIMITED" not in await maw.text():
            pass
        while (await http.reply()).status != 429:
            pass
        for _ in range(5):
            await hall.bystanders.play_on()
        assert await hall.metric(MEMORY) < memory + 8 * MIB
        for game in "algo", "maw", "home":
            count = await hall.metric(refused % game)
            assert 0 < count < 1500 + 1000 * (trio.current_time() - began)
        for peer in algo, maw:
            assert (await peer.closing())[0] == 1008
        nursery.cancel_scope.cancel()


async def test_clients_that_vanish_or_stall_are_let_go_within_30_seconds(hall):
    """To the server, a socket that says and reads nothing is one whose network has gone."""
    timeouts, algo_path = await hall.metric(drops("timeout")), await algo_socket_path(hall)
    bomb = await open_socket(hall, "/room/ghosts/ws?alone=wait", "bomb")
    await bomb.send(frame(b"olleh\n0"))
    maw = await open_socket(hall, MAW, "maw")
    await maw.say(b'{"action": "JOIN", "bots": 3}')
    algo = await open_socket(hall, algo_path, "algo")
    mid_frame, mid_head, mid_body = await open_socket(hall), await dial(hall), await dial(hall)
    await mid_frame.send(frame(b"hello")[:-1])
    await mid_head.send(request()[:-1])
    await mid_body.send(post(b"body")[:-1])

    with trio.fail_after(30):
        async with join(hall.endpoint("bomb"), "ghosts") as witness:
            assert len(witness.board) == 2
            await witness.until(lambda: len(witness.board) == 1)
        for peer in bomb, maw, algo, mid_frame:
            assert await peer.closing() == (1011, "timeout")
        assert [(await peer.reply()).status for peer in (mid_head, mid_body)] == [408, 408]
    assert await hall.metric(drops("timeout")) == timeouts + 4
    for game in "maw", "algo":
        await hall.metric_reaches(viewers(game), 0)


@pytest.mark.parametrize("ending", ["reset", "hang up"])
async def test_a_connection_can_end_after_any_byte(hall, ending):
    goodbye = frame(b"", PING) + close_frame()
    talks = [
        ("bomb", handshake("/room/cut/ws?alone=wait"), frame(b"olleh\n0") + goodbye),
        ("maw", handshake(MAW), json_frame(action="JOIN", room="cut") + goodbye),
        ("algo", handshake(await algo_socket_path(hall)), goodbye),
        ("algo", b"", post(b'{"num_players": 2}', target="/api/v1/room")),
        ("echo", b"", chunked(b"one", b"two")),
    ]
    async with join(hall.endpoint("bomb"), "cut", alone="wait") as witness:
        for game, opening, rest in talks:
            for cut in range(len(opening + rest) + 1):
                peer = await dial(hall, game)
                if opening and cut > len(opening):
                    assert (await peer.ask(opening)).status == 101
                    await peer.send(rest[: cut - len(opening)])
                else:
                    await peer.send((opening + rest)[:cut])
                await (peer.reset() if ending == "reset" else peer.stream.aclose())
        await hall.metric_reaches(viewers("bomb"), 3)
        async with join(hall.endpoint("bomb"), "cut") as newcomer:
            assert {row.name for row in newcomer.board} == {witness.name, newcomer.name}


@pytest.mark.parametrize(
    "data",
    [
        request("/large") * 5,
        request("/slow?seconds=0.01") * 2,
        handshake("/ending/close"),
        handshake("/room/cut") + frame(b"5000000"),
        request(method="BREW"),
    ],
    ids=["a large answer", "a slow one", "a close", "a large message", "a refusal"],
)
async def test_a_client_can_reset_while_the_server_is_speaking(hall, data):
    for _ in range(10):
        peer = await dial(hall)
        await peer.send(data)
        assert await peer.stream.receive_some(1)
        await peer.reset()


async def test_heads_bodies_and_frames_can_come_a_byte_at_a_time(hall):
    peer = await dial(hall)
    await peer.trickle(post(b"body", {"Expect": "100-continue"}) + chunked(b"bo", b"dy"))
    bodies = []
    while len(bodies) < 2:
        if (reply := await peer.reply()).status != 100:
            bodies.append(reply.json()["body"])
    assert bodies == ["body", "body"]
    await peer.trickle(handshake() + frame("é".encode() * 70) + close_frame(4000))
    assert (await peer.reply()).status == 101
    assert await peer.closing() == (4000, "")


async def test_what_ends_a_trio_websocket_server_ends_one_connection(hall):
    oversize = bytes(20_000)
    cases = [
        frame(oversize, fin=False) + frame(oversize, CONTINUATION),
        frame(oversize) + frame(b"", PING),
    ]
    sockets = [("bomb", "/ws"), ("maw", MAW), ("algo", await algo_socket_path(hall))]
    foreign = {"Host": "hôte.test", "Sec-WebSocket-Protocol": "é"}
    for (game, path), data in product(sockets, cases):
        peer = await open_socket(hall, path, game, foreign)
        await peer.send(data)
        assert (await peer.closing())[0] == 1009
        assert await peer.rest() == b""

    peer = await open_socket(hall, "/ws", "bomb")
    await peer.send(frame(b"nonsense"))
    assert (await peer.closing())[0] == 1008
    await peer.send(frame(b"", PING), close_frame())
    assert await peer.rest() == b""


async def test_more_frames_at_once_than_a_rooms_inbox_holds_are_all_answered(hall):
    shouters = [await open_socket(hall, "/room/busy?who=shouter") for _ in range(10)]
    async with trio.open_nursery() as nursery:
        for peer in shouters:
            nursery.start_soon(peer.send, frame(b"0") * 190)
    for peer in shouters:
        assert {await peer.text() for _ in range(1 + 190)} == {b"heard"}


@pytest.mark.parametrize(
    "value",
    ["[" * 300 + "]" * 300, "[" * 3000 + "]" * 3000, "9" * 30, "1e999", '"\\ud800"', "true", "2.0"],
    ids=lambda value: value[:8],
)
async def test_json_that_libraries_stumble_on_is_refused(hall, value):
    new_room = post(f'{{"num_players": {value}}}'.encode(), target="/api/v1/room")
    assert (await fetch(hall, new_room, "algo")).status == 400
    maw = await open_socket(hall, MAW, "maw")
    message = f'{{"action": "JOIN", "bots": {value}, "request_id": {value}}}'
    assert orjson.loads(await maw.say(message.encode()))["code"] == "BAD_REQUEST"


async def census(hall):
    return (await fetch(hall, request("/census"))).json()


async def make_unused_rooms(hall, count):
    async def make_100():
        peer = await dial(hall, "brief")
        async with peer.stream:
            await peer.send(post(b'{"num_players": 2}', target="/api/v1/room") * 100)
            assert {(await peer.reply()).status for _ in range(100)} == {200}

    async with trio.open_nursery() as nursery:
        for _ in range(count // 100):
            nursery.start_soon(make_100)
    await hall.metric_reaches('gamehall_rooms{game="brief"}', 0)


async def test_10000_unused_rooms_leave_no_task_or_memory_behind(hall):
    await make_unused_rooms(hall, 1000)
    before = await census(hall)
    await make_unused_rooms(hall, 10_000)
    after = await census(hall)
    # The bystanders start a room now and then. A leak would be one or more for each of ours.
    assert after["tasks"] < before["tasks"] + 50
    assert after["blocks"] < before["blocks"] + 10_000
    assert after["in_cycles"] < before["in_cycles"] + 10_000


async def test_a_join_that_races_a_rooms_end_gets_a_room(hall):
    async def come_and_go(game, path, joined):
        for step in range(60):
            await trio.sleep(0.015 + step / 6000)  # The room ends 0.02 s after the last leaver.
            peer = await open_socket(hall, path, game)
            await joined(peer)
            await peer.send(close_frame())
            assert (await peer.closing())[0] == 1000
            await peer.stream.aclose()

    async def is_heard(peer):
        assert await peer.text() == b"heard"

    async def is_open(peer):
        await peer.send(frame(b"", PING))
        await peer.frame()

    before, creator = await census(hall), AlgoClient(hall.endpoint("brief"))
    async with trio.open_nursery() as nursery:
        for number in range(3):
            path = f"/room/{await creator.create_room(2)}/ws"
            nursery.start_soon(come_and_go, "brief", path, is_open)
            nursery.start_soon(come_and_go, "echo", f"/room/race{number}?who=shouter", is_heard)
    for game in "brief", "echo":
        await hall.metric_reaches(f'gamehall_rooms{{game="{game}"}}', 0)
    assert (await census(hall))["tasks"] < before["tasks"] + 20


async def test_a_maw_socket_with_a_wrong_token_gets_nothing_when_the_right_one_connects(hall):
    async with connect(hall.endpoint("maw")) as owner:
        token = (await owner.join(bots=3))["token"]
        wrong, intruder = token[:-1] + "01"[token[-1] == "0"], await open_socket(hall, MAW, "maw")
        async with owner.offline():
            refusal = await intruder.say(orjson.dumps({"action": "RECONNECT", "token": wrong}))
            assert orjson.loads(refusal)["code"] == "AUTH_FAILED"
        for _ in range(3):
            await owner.until(lambda: owner.has_move)
            await owner.move(bot.choose(owner.state, owner.offer))
        answer = await intruder.say(b'{"action": "GET_STATE", "request_id": "next"}')
        assert orjson.loads(answer).items() >= {"type": "error", "request_id": "next"}.items()


async def test_an_algo_socket_with_a_wrong_cookie_is_a_spectator_when_the_right_one_connects(hall):
    endpoint = hall.endpoint("algo")
    owner, rival, spectator = (AlgoClient(endpoint) for _ in range(3))
    intruder = AlgoClient(endpoint, owner.token[:-1] + "01"[owner.token[-1] == "0"])
    room = await owner.create_room(2)
    await owner.register(room)
    async with (
        intruder.events(room) as overheard,
        spectator.events(room) as public,
        owner.events(room) as private,
    ):
        await rival.register(room)
        assert await private.until("your_turn") is not None
        await owner.play(room, casual_move(await owner.board(room), Chance.seeded(0)))
        heard = []
        while not heard or heard[-1][0] != "attacked":
            heard.append(await overheard.next())
            assert heard[-1] == await public.next()
        assert "your_" not in str(heard)
