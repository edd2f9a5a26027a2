"""How large and how many: each limit at its edge, on real sockets."""

import pytest
import trio

from gamehall import Limits
from gamehall.rooms.member import BACKLOG_BYTES
from tests.gamehall.net.halls import eventually, tcp_hall
from tests.gamehall.net.peer import (
    CONTINUATION,
    chunked,
    dial,
    fetch,
    frame,
    handshake,
    open_socket,
    post,
    request,
)

KIB = 1024
NEW_ALGO_ROOM = post(b'{"num_players": 2}', target="/api/v1/room")


def in_pieces(size, piece):
    return [b"x" * min(piece, size - start) for start in range(0, size, piece)]


def fragments(size):
    first, *rest = in_pieces(size, 1000)
    frames = [frame(first, fin=False), *(frame(each, CONTINUATION, fin=False) for each in rest)]
    return b"".join([*frames, frame(b"", CONTINUATION)])


BODIES = {
    "whole": lambda size: post(b"x" * size),
    "one chunk": lambda size: chunked(b"x" * size),
    "a chunk for each byte": lambda size: chunked(*in_pieces(size, 1)),
}
MESSAGES = {"whole": lambda size: frame(b"x" * size), "fragments": fragments}
HEADS = {
    "a header": lambda extra: request(headers={"X": "x" * (extra + 1)}),
    "a query": lambda extra: request("/echo?" + "x" * extra),
    "many headers": lambda extra: request(
        headers={f"X{n:04}": "x" for n in range(extra // 10)} | {"Y": "y" * (extra % 10 + 1)}
    ),
}
SIZES = [(Limits(), 16 * KIB), (Limits(message_bytes=100), 100)]


@pytest.mark.parametrize(("limits", "most"), SIZES)
@pytest.mark.parametrize("form", BODIES)
async def test_a_body_may_reach_the_limit_and_one_byte_more_gets_413(form, limits, most):
    async with tcp_hall(limits=limits) as hall:
        peer = await dial(hall)
        for _ in range(3):
            assert len((await peer.ask(BODIES[form](most))).json()["body"]) == most
        reply = await peer.ask(BODIES[form](most + 1))
        assert (reply.status, reply.json()["error"]) == (413, "too_large")
        assert str(most) in reply.json()["message"]
        assert await peer.rest() == b""


@pytest.mark.parametrize(("limits", "most"), SIZES)
@pytest.mark.parametrize("form", MESSAGES)
async def test_a_message_may_reach_the_limit_and_one_byte_more_closes_1009(form, limits, most):
    async with tcp_hall(limits=limits) as hall:
        peer = await open_socket(hall)
        for _ in range(3):
            await peer.send(MESSAGES[form](most))
            assert await peer.text() == b"x" * most
        await peer.send(MESSAGES[form](most + 1))
        assert (await peer.closing())[0] == 1009


@pytest.mark.parametrize("form", HEADS)
async def test_a_head_may_reach_32_kib_and_one_byte_more_gets_431(hall, form):
    peer, room = await dial(hall), 32 * KIB - len(HEADS[form](0))
    assert len(HEADS[form](room)) == 32 * KIB
    for _ in range(3):
        assert (await peer.ask(HEADS[form](room))).status == 200
    reply = await peer.ask(HEADS[form](room + 1))
    assert (reply.status, reply.json()["error"]) == (431, "too_large")


@pytest.mark.parametrize(
    ("start", "filler", "status"),
    [
        (b"GET /", b"x", 431),
        (b"GET / HTTP/1.1\r\nX: ", b"x", 431),
        (b"GET / HTTP/1.1\r\nX:", b" ", 431),
        (b"", b"\r\n", 431),
        (chunked(b"x")[:-2], b"Trailer: x\r\n", 413),
        (chunked()[:-5], b"0", 413),
    ],
)
async def test_a_request_that_never_ends_is_refused_by_its_size(hall, start, filler, status):
    assert (await fetch(hall, start + filler * (200 * KIB // len(filler)))).status == status


async def test_the_server_takes_as_many_connections_as_its_limit_over_all_its_ports():
    async with tcp_hall(limits=Limits(connections=3)) as hall:
        first = await open_socket(hall)
        await open_socket(hall, "/ws", "bomb")
        assert (await (await dial(hall, "home")).ask(request("/healthz"))).status == 200
        for data in request(), handshake():
            reply = await fetch(hall, data, "echo", "127.0.0.2")
            assert (reply.status, reply.json()["error"]) == (503, "server_full")
            assert reply.headers["retry-after"] == "1"
        assert await first.say(b"still here") == b"still here"

        await first.stream.aclose()
        await eventually(lambda: hall.hall.metrics.connections == 2)
        assert (await fetch(hall, request())).status == 200


async def test_one_address_cannot_take_every_connection():
    async with tcp_hall(limits=Limits(connections_per_address=2)) as hall:
        first, _ = await open_socket(hall), await open_socket(hall, "/ws", "bomb")
        reply = await fetch(hall, request())
        assert reply.status == 503
        assert "from your address" in reply.json()["message"]
        assert (await fetch(hall, request(), "echo", "127.0.0.2")).status == 200

        await first.stream.aclose()
        await eventually(lambda: hall.hall.metrics.connections == 1)
        assert (await fetch(hall, request())).status == 200


async def test_past_the_limit_on_rooms_each_game_says_that_the_server_is_full():
    async with tcp_hall(limits=Limits(rooms=2)) as hall:
        assert (await fetch(hall, NEW_ALGO_ROOM, "algo")).status == 200
        assert await (await open_socket(hall, "/room/a/ws", "bomb")).text() == b"hello\n3"

        reply = await fetch(hall, NEW_ALGO_ROOM, "algo")
        assert (reply.status, reply.json()["error"]) == (503, "server_full")
        assert (await (await open_socket(hall, "/room/b/ws", "bomb")).closing())[0] == 1013
        maw = await open_socket(hall, "/ws?join=manual", "maw")
        assert b'"SERVER_FULL"' in await maw.say(b'{"action": "JOIN"}')
        assert await (await open_socket(hall, "/room/a/ws", "bomb")).text() == b"hello\n3"


async def test_rooms_made_in_the_same_instant_do_not_pass_the_limit():
    async with tcp_hall(limits=Limits(rooms=5)) as hall:
        peers = [await dial(hall, "algo") for _ in range(20)]
        async with trio.open_nursery() as nursery:
            for peer in peers:
                nursery.start_soon(peer.send, NEW_ALGO_ROOM)
        assert sorted([(await peer.reply()).status for peer in peers]) == [200] * 5 + [503] * 15


async def test_one_address_may_make_only_so_many_rooms_over_all_the_games():
    async with tcp_hall(limits=Limits(rooms_per_minute=1)) as hall:
        assert (await fetch(hall, NEW_ALGO_ROOM, "algo")).status == 200

        reply = await fetch(hall, NEW_ALGO_ROOM, "algo")
        assert (reply.status, reply.json()["error"]) == (429, "rate_limited")
        assert (await (await open_socket(hall, "/room/a/ws", "bomb")).closing())[0] == 1008
        maw = await open_socket(hall, "/ws?join=manual", "maw")
        assert b'"RATE_LIMITED"' in await maw.say(b'{"action": "JOIN"}')
        assert (await fetch(hall, NEW_ALGO_ROOM, "algo", "127.0.0.2")).status == 200


async def test_a_client_that_falls_1_mib_behind_can_catch_up(hall):
    slow = await open_socket(hall, "/room/a")
    shouter = await open_socket(hall, "/room/a?who=shouter")
    for _ in range(BACKLOG_BYTES // (64 * KIB)):
        assert await shouter.say(b"%d" % (64 * KIB)) == b"heard"
    received = 0
    while received < BACKLOG_BYTES:
        received += (await slow.text()).count(b"!")
    assert not hall.hall.metrics.drops


async def test_a_client_that_falls_further_behind_is_dropped_before_2_mib(hall):
    slow = await open_socket(hall, "/room/a")
    shouter = await open_socket(hall, "/room/a?who=shouter")
    for _ in range(2 * BACKLOG_BYTES // (64 * KIB)):
        assert await shouter.say(b"%d" % (64 * KIB)) == b"heard"
    await eventually(lambda: hall.hall.metrics.drops)
    assert hall.hall.metrics.drops == {"backlog": 1}
    assert len(await slow.rest()) < BACKLOG_BYTES
