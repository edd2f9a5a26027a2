"""Which rooms stay in memory, and which stay in the store."""

import pytest
import trio

from algo.game import Algo, AlgoSettings
from gamehall import Refusal
from gamehall.store.sqlite import SWEEP_ROOMS
from gamehall.testing import memory_hall
from maw.client import Refused, connect
from maw.game import Maw, MawSettings
from tests.crash.games import play_algo, start_algo, start_maw, tavern

HOUR = 3600
DAY = 24 * HOUR


def both_games(**settings):
    return memory_hall(Algo(AlgoSettings()), Maw(MawSettings()), **settings)


async def is_kept(room, players):
    try:
        return bool(await players[0].room(room))
    except Refusal as refusal:
        assert refusal.status == 404
        return False


async def test_idle_rooms_leave_memory_and_come_back_as_they_were(autojump_clock):
    async with both_games() as hall:
        room, players = await start_algo(hall.endpoint("algo"))
        board = await play_algo(room, players, moves=3)
        async with connect(hall.endpoint("maw")) as client:
            await start_maw(client, turn=3)
        assert len(hall.hall.rooms_in_memory()) == 2

        await trio.sleep(HOUR)
        assert hall.hall.rooms_in_memory() == []
        assert await players[0].board(room) == board
        async with connect(hall.endpoint("maw")) as returned:
            await returned.reconnect(client.token)
            assert (returned.state["turn"], tavern(returned)) == (3, tavern(client))


async def test_a_room_with_a_connection_stays_in_memory(autojump_clock):
    async with both_games() as hall:
        room, players = await start_algo(hall.endpoint("algo"))
        async with players[0].events(room):
            await trio.sleep(HOUR)
            assert [each.id for each in hall.hall.rooms_in_memory()] == [room]


async def test_a_start_loads_no_room_until_it_is_asked_for(autojump_clock):
    async with both_games() as hall:
        games = [await start_algo(hall.endpoint("algo")) for _ in range(5)]
        await hall.restart(crash=True)
        await trio.sleep(1)
        assert await is_kept(*games[2])
        assert [each.id for each in hall.hall.rooms_in_memory()] == [games[2][0]]


async def test_by_default_finished_and_abandoned_games_are_kept_and_lobbies_are_not(autojump_clock):
    async with both_games() as hall:
        finished, abandoned = [await start_algo(hall.endpoint("algo")) for _ in range(2)]
        await play_algo(*finished)
        players = finished[1]
        unstarted = await players[0].create_room(2)
        async with connect(hall.endpoint("maw")) as client:
            await client.join(room="nobody came")

        await trio.sleep(30 * DAY)
        assert await is_kept(*finished) and await is_kept(*abandoned)
        assert not await is_kept(unstarted, players)
        assert hall.store.claim(client.match_id) is None


async def test_keep_days_deletes_what_nobody_has_touched_for_that_long(autojump_clock):
    async with both_games(keep_days=2) as hall:
        forgotten, looked_at = [await start_algo(hall.endpoint("algo")) for _ in range(2)]
        await play_algo(*forgotten)
        async with connect(hall.endpoint("maw")) as client:
            await start_maw(client, turn=2)

        await trio.sleep(2 * DAY - 2 * HOUR)
        assert hall.store.history(forgotten[0]) and hall.store.history(client.match_id)
        assert await is_kept(*looked_at)

        await trio.sleep(4 * HOUR)
        assert await is_kept(*looked_at) and not await is_kept(*forgotten)
        assert hall.store.history(forgotten[0]) == hall.store.history(client.match_id) == []
        async with connect(hall.endpoint("maw")) as returned:
            with pytest.raises(Refused, match="AUTH_FAILED"):
                await returned.reconnect(client.token)


async def test_keep_days_spares_a_game_that_somebody_is_connected_to(autojump_clock):
    async with both_games(keep_days=0.05) as hall:
        room, players = await start_algo(hall.endpoint("algo"))
        async with players[0].events(room):
            await trio.sleep(4 * HOUR)
            assert (await play_algo(room, players))["winner"]


async def test_one_sweep_deletes_more_than_one_batch(autojump_clock):
    async with both_games() as hall:
        _, (player, _) = await start_algo(hall.endpoint("algo"))
        rooms = []
        for _ in range(SWEEP_ROOMS + 10):
            rooms.append(await player.create_room(2))
            await trio.sleep(0.1)
        await trio.sleep(DAY + 1.5 * HOUR)
        assert not any(hall.store.claim(room) for room in rooms)
