"""Bad input must leave no reference cycles: the collector runs too seldom to be relied on."""

from functools import partial

import orjson
import pytest

from algo.client import AlgoClient
from gamehall import Refusal
from gamehall.testing import memory_hall
from tests.gamehall.net.cycles import left_in_cycles, say_and_hang_up
from tests.gamehall.net.halls import Ports, all_games, server_with_test_games
from tests.gamehall.net.peer import close_frame, frame, handshake, post, request

MAW = "/ws?join=manual"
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
    "an empty history": ("algo", request("/api/v1/room/ROOM/history")),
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
    async with Ports(process.ports) as hall, hall.endpoint("algo") as algo:
        data = data.replace(b"ROOM", (await AlgoClient(algo).create_room(2)).encode())
        assert await left_in_cycles(hall, partial(say_and_hang_up, hall, game, data)) == set()


async def test_a_view_that_refuses_leaves_no_cycle():
    def refuse(_scene):
        raise Refusal("private", "That is not for you.")

    async def look():
        with pytest.raises(Refusal, match="not for you"):
            await hall.rooms("algo").read(room, refuse)

    async with memory_hall(*all_games()) as hall, hall.endpoint("algo") as algo:
        room = await AlgoClient(algo).create_room(2)
        assert await left_in_cycles(hall, look) == set()


async def test_a_write_that_fails_leaves_no_cycle(capsys):
    async def register():
        assert (await algo.request("POST", f"/api/v1/room/{room}/register")).status == 503

    async with memory_hall(*all_games()) as hall, hall.endpoint("algo") as algo:
        room = await AlgoClient(algo).create_room(2)
        hall.store_fails = True
        assert await left_in_cycles(hall, register) == set()
    assert "the store is failing" in capsys.readouterr().err
