"""A file that the first release wrote. If this fails, mend the code and leave the file alone."""

import shutil

import orjson
import pytest

from algo.client import AlgoClient
from gamehall.store.sqlite import FILE_NAME
from maw import bot
from maw.client import connect
from tests.crash.games import play_algo
from tests.crash.make_format_1 import FOLDER, QUICK_BOTS, algo_as_seen, maw_as_seen
from tests.serving import Server

GAMES = orjson.loads((FOLDER / "games.json").read_bytes())


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("upgraded"), env=QUICK_BOTS)
    server.data.mkdir()
    shutil.copy(FOLDER / FILE_NAME, server.data)
    with server:
        yield server
    assert '"level"' not in server.log()


def without_additions(now, then):
    """Later releases may add fields."""
    match now, then:
        case dict(), dict():
            return {key: without_additions(now[key], then[key]) for key in then if key in now}
        case [*items], list() if len(items) == len(then):
            return list(map(without_additions, items, then, strict=True))
    return now


@pytest.mark.parametrize("point", GAMES["algo"])
async def test_an_algo_room_is_as_it_was_and_plays_to_its_end(upgraded, point):
    game = GAMES["algo"][point]
    async with upgraded.endpoint("algo") as endpoint:
        room, players = game["room"], [AlgoClient(endpoint, token) for token in game["tokens"]]
        assert without_additions(await algo_as_seen(room, players), game["seen"]) == game["seen"]
        if point == "not_started":
            players.append(AlgoClient(endpoint))
            await players[1].register(room)
        assert (await play_algo(room, players))["winner"]


@pytest.mark.parametrize("point", GAMES["maw"])
async def test_a_maw_match_is_as_it_was_and_plays_to_its_end(upgraded, point):
    game = GAMES["maw"][point]
    async with upgraded.endpoint("maw") as endpoint, connect(endpoint) as client:
        await client.reconnect(game["token"])
        assert await maw_as_seen(endpoint, client) == game["seen"]
        if point == "lobby":
            await client.act("ADD_BOT")
        cards = (await client.play(bot.choose))["card_audit"].values()
        assert all(count["in_pool"] + count["held"] == count["total"] for count in cards)
