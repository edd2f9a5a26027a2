"""An orderly stop and a start, which is also how a server is upgraded."""

import signal

import orjson
import pytest
import trio
from trio_websocket import ConnectionClosed

from gamehall.testing import memory_hall
from maw.client import connect
from maw.game import Maw, MawSettings
from tests.crash.games import start_algo, start_maw, tavern
from tests.crash.load import SERVER_ENVIRONMENT, under_load
from tests.serving import Server


async def test_restarts_under_load_lose_nothing(tmp_path):
    with Server(tmp_path, env=SERVER_ENVIRONMENT) as server:
        async with under_load(server.url(), concede_on=4) as load:
            for number in (signal.SIGTERM, signal.SIGINT, signal.SIGTERM):
                await load.progress()
                assert await trio.to_thread.run_sync(server.stop, number) == 0
                await trio.to_thread.run_sync(server.start)
            await load.progress()
        assert load.tally["algo repeated"] and load.tally["maw repeated"]
        assert '"level"' not in server.log()


async def messages_until_closed(socket):
    messages = []
    try:
        while True:
            messages.append(orjson.loads(await socket.get_message()))
    except ConnectionClosed as closed:
        return messages, closed.reason.code


async def test_sigterm_tells_every_client_and_leaves_one_whole_file(tmp_path):
    with Server(tmp_path) as server:
        async with server.endpoint("algo") as algo, server.endpoint("maw") as maw:
            room, players = await start_algo(algo)
            async with players[0].events(room) as events, maw.websocket("/ws") as socket:
                await socket.send_message('{"action": "JOIN", "bots": 3}')
                match_id = orjson.loads(await socket.get_message())["match_id"]
                assert await trio.to_thread.run_sync(server.stop) == 0
                assert await messages_until_closed(events.websocket) == ([], 1012)
                messages, code = await messages_until_closed(socket)
    farewell = {"type": "session_closed", "reason": "shutdown", "match_id": match_id}
    assert (messages[-1], code) == (farewell, 1012)
    assert not list(server.data.glob("*-wal"))


@pytest.mark.parametrize("crash", [False, True])
@pytest.mark.parametrize(("played", "left"), [(20.5, 39.5), (55.5, 15.0)])
async def test_downtime_costs_a_player_no_time(autojump_clock, crash, played, left):
    async with memory_hall(Maw(MawSettings())) as hall:
        async with connect(hall.endpoint("maw")) as client:
            await start_maw(client)
            await trio.sleep(played)
            await client.act("BUY", shop_slot=0)
            await hall.stop(crash=crash)
        await trio.sleep(3600)
        await hall.start()
        async with connect(hall.endpoint("maw")) as returned:
            await returned.reconnect(client.token)
            assert returned.me["timer_ms"] == pytest.approx(left * 1000, abs=100)
            assert tavern(returned) == tavern(client)
