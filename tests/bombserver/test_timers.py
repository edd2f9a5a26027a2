from contextlib import AsyncExitStack, asynccontextmanager

import pytest
import trio
from trio_websocket import ConnectionClosed

from bombserver import Bomb, BombSettings
from bombserver.client import join
from gamehall.testing import memory_hall


@asynccontextmanager
async def hall():
    async with memory_hall(Bomb(BombSettings())) as running:
        yield running.endpoint("bomb"), running.rooms("bomb")


async def close_of(receive):
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            await receive()
    return closed.value.reason.code, closed.value.reason.reason


async def test_olleh_is_awaited_for_ten_seconds(autojump_clock):
    async with hall() as (endpoint, _), endpoint.websocket("/") as socket:
        began = trio.current_time()
        assert await close_of(socket.get_message) == (1008, "No olleh within 10 seconds.")
        assert trio.current_time() - began == pytest.approx(10)


async def test_the_fuse_burns_for_six_seconds(autojump_clock):
    async with hall() as (endpoint, _), join(endpoint) as ann, join(endpoint) as bob:
        began = trio.current_time()
        await bob.until(lambda: len(bob.held) == 3)
        assert trio.current_time() - began == pytest.approx(6)
        await ann.until(lambda: not ann.held)


async def test_the_computer_holds_each_bomb_for_a_human_while(autojump_clock):
    async with hall() as (endpoint, _), join(endpoint) as ann:
        passed, holds = {}, []
        while len(holds) < 200:
            for bomb in ann.held:
                if bomb in passed:
                    holds.append(trio.current_time() - passed[bomb])
                passed[bomb] = trio.current_time()
                await ann.move(bomb, "R1")
            await ann.receive()
    assert 0.3999 <= min(holds) < 0.6 and 1.3 < max(holds) <= 1.5001


async def test_a_second_blast_thirty_seconds_on_with_no_move_between_is_afk(autojump_clock):
    async with hall() as (endpoint, _), join(endpoint, "t", bombs=1) as ann:
        began = trio.current_time()
        async with join(endpoint, "t") as bob:
            assert await close_of(ann.receive) == (4001, "afk")
            assert trio.current_time() - began == pytest.approx(42)  # Blasts at 6, 18, 30 and 42.
            await bob.until(
                lambda: bob.board[0].name.startswith("Bot") or bob.board[1].name.startswith("Bot")
            )


async def test_a_move_between_blasts_shows_that_a_player_is_there(autojump_clock):
    async with hall() as (endpoint, _), join(endpoint, "t", bombs=1) as ann:
        for _ in range(5):
            await trio.sleep(25)
            await ann.move(0, "R2")
        assert ann.socket.closed is None


async def test_a_named_table_keeps_its_setup_for_two_minutes_after_the_last_person(autojump_clock):
    async with hall() as (endpoint, rooms):
        for wait, bombs in [(0, 5), (119, 5), (121, 1)]:
            await trio.sleep(wait)
            async with join(endpoint, "t", bombs=1 if wait else 5) as ann:
                assert len(ann.statuses) == bombs
        await trio.sleep(121)
        assert not rooms.in_memory


async def test_a_full_named_table_closes_the_newcomer_and_a_full_public_one_overflows(
    autojump_clock,
):
    async with hall() as (endpoint, _), AsyncExitStack() as stack:
        for path in ("/room/t/ws", "/ws") * 32:
            await (await stack.enter_async_context(endpoint.websocket(path))).get_message()
        async with endpoint.websocket("/room/t/ws") as late:
            assert (await close_of(late.get_message))[0] == 1013
        async with join(endpoint) as ann, join(endpoint) as bob:
            assert {standing.name for standing in bob.board} == {ann.name, bob.name}
