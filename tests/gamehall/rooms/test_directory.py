from collections import Counter

import pytest
import trio
from trio_websocket import ConnectionClosed

from gamehall import Limits, Refusal
from tests.gamehall.rooms.tally import bench, heard


async def test_fifty_joins_at_once_fill_rooms_of_four_in_turn(autojump_clock):
    async with bench() as b, trio.open_nursery() as nursery:
        rooms = Counter()

        async def join(who):
            async with b.player("queue", who) as socket:
                rooms[socket.room] += 1
                await trio.sleep(1)

        for number in range(50):
            nursery.start_soon(join, f"p{number}")
    assert sorted(rooms.values()) == [2] + [4] * 12


async def test_a_replaced_socket_is_closed_and_nobody_departs(autojump_clock):
    async with bench() as b, b.player(await b.create(), "ann") as old:
        async with b.player(old.room, "ann") as new:
            with pytest.raises(ConnectionClosed, match="replaced"):
                await old.get_message()
            await trio.sleep(5)
            await new.send_message("add")
            assert await heard(new) == 1
            assert (await b.state(new.room)).departed == []


async def test_an_idle_room_leaves_memory_and_comes_back_once_for_many_askers(autojump_clock):
    async with bench() as b:
        room = await b.create(key="name")
        await trio.sleep(121)
        assert not b.rooms.in_memory
        async with trio.open_nursery() as nursery:
            for key in (room, "name") * 10:
                nursery.start_soon(b.rooms.ask, key, "add")
        assert (await b.state(room)).count == 20
        assert len(b.game.applied) == 21


@pytest.mark.parametrize("steps", range(12))
async def test_a_command_that_races_a_rooms_end_is_applied_once(steps, autojump_clock):
    async with bench() as b:
        room = await b.create()
        await trio.sleep(120)
        for _ in range(steps):
            await trio.lowlevel.checkpoint()
        assert await b.rooms.ask(room, "add") == 1
        assert await b.rooms.history(room) == [b"1"]


async def test_a_broken_room_does_not_block_its_queue(autojump_clock):
    async with bench() as b:
        broken = await b.create(key="queue", period=1, trap="timeout")
        await trio.sleep(2)
        async with b.player("queue", "ann") as ann:
            assert ann.room != broken


async def test_rooms_in_memory_are_limited_until_one_leaves(autojump_clock):
    async with bench(limits=Limits(rooms=2)) as b:
        first, _ = await b.create(), await b.create()
        assert (await b.create())["error"] == "server_full"
        await trio.sleep(121)
        await b.create(), await b.create()
        with pytest.raises(Refusal, match="too many games"):
            await b.state(first)


async def test_new_rooms_are_limited_for_each_address(autojump_clock):
    async with bench(limits=Limits(rooms_per_minute=2)) as b:
        await b.create(), await b.create()
        assert (await b.create())["error"] == "rate_limited"
        assert (await b.hall.endpoint("tally", "192.0.2.9").request("POST", "/", {})).status == 200
        await trio.sleep(31)
        assert isinstance(await b.create(), str)
