"""Bad input must leave no reference cycles: the collector runs too seldom to be relied on."""

import orjson
import pytest

from algo.client import AlgoClient
from tests.gamehall.net.halls import Ports, server_with_test_games
from tests.gamehall.net.peer import (
    close_frame,
    dial,
    fetch,
    frame,
    handshake,
    open_socket,
    post,
    request,
)

MAW = "/ws?join=manual"
TIMES = 50
HELLO = handshake("/ws")


def maw(**message):
    return "maw", handshake(MAW) + frame(orjson.dumps(message)) + close_frame()


def in_a_match(**message):
    joined = handshake(MAW) + frame(b'{"action": "JOIN", "bots": 3}')
    return "maw", joined + frame(orjson.dumps(message)) + close_frame()


BAD = {
    "no HTTP": ("algo", b"nonsense\r\n\r\n"),
    "half a head": ("algo", b"GET / HTTP/1.1\r\nHost"),
    "a long head": ("algo", request(headers={"x": "x" * 40_000})),
    "a long body": ("algo", post(b"x" * 20_000)),
    "no such path": ("algo", request("/nowhere")),
    "no such room": ("algo", request(f"/api/v1/room/{'0' * 32}")),
    "no JSON": ("algo", post(b"{", target="/api/v1/room")),
    "a wrong type": ("algo", post(b'{"num_players": "2"}', target="/api/v1/room")),
    "a wrong value": ("algo", post(b'{"num_players": 9}', target="/api/v1/room")),
    "a missing field": ("algo", post(b"{}", target="/api/v1/room")),
    "a refused move": ("algo", post(b"", target="/api/v1/room/ROOM/stay")),
    "a refused look": ("algo", request("/api/v1/room/ROOM/history")),
    "a word too many": ("algo", handshake("/room/ROOM/ws") + frame(b"hello")),
    "a bad handshake": ("bomb", handshake("/ws", {"Sec-WebSocket-Key": "x"})),
    "a bad query": ("bomb", handshake("/room/den/ws?bombs=x")),
    "a bad packet": ("bomb", HELLO + frame(b"nonsense") + close_frame()),
    "a bad move": ("bomb", HELLO + frame(b"olleh\n0") + frame(b"move\n9 R1") + close_frame()),
    "no UTF-8": ("bomb", HELLO + frame(b"\xff") + close_frame()),
    "no mask": ("bomb", HELLO + frame(b"x", masked=False)),
    "a long frame": ("bomb", HELLO + frame(b"x" * 20_000)),
    "half a frame": ("bomb", HELLO + frame(b"olleh")[:-1]),
    "no goodbye": ("bomb", HELLO),
    "no such action": maw(action="DANCE"),
    "no seat": maw(action="READY"),
    "a wrong token": maw(action="RECONNECT", token="guess"),
    "a wrong field": maw(action="JOIN", bots=[]),
    "a wrong phase": in_a_match(action="REFRESH"),
}


@pytest.fixture(scope="module")
def process(tmp_path_factory):
    with server_with_test_games(tmp_path_factory.mktemp("cycles")) as process:
        yield process


@pytest.mark.parametrize("name", BAD)
async def test_bad_input_leaves_no_cycle(process, name):
    game, data = BAD[name]

    async def garbage_after(times):
        for _ in range(times):
            peer = await dial(hall, game)
            async with peer.stream:
                await peer.send(data)
                await peer.stream.send_eof()
                await peer.rest()
        await hall.metric_reaches("gamehall_connections", 1)
        return (await fetch(hall, request("/garbage"))).json()

    async with Ports(process.ports) as hall:
        async with hall.endpoint("algo") as algo:
            data = data.replace(b"ROOM", (await AlgoClient(algo).create_room(2)).encode())
        await garbage_after(1)
        garbage = await garbage_after(TIMES)
    garbage.pop("tuple", None)  # A collection also stops tracking those that live on.
    assert {kind: count for kind, count in garbage.items() if count >= TIMES} == {}
