import pytest
import trio
from trio.testing import wait_all_tasks_blocked

from gamehall import Timeout
from gamehall.rooms.letters import Act
from tests.gamehall.rooms.tally import Tally, bench


async def test_a_letter_queued_before_the_deadline_goes_ahead_of_it(mock_clock):
    async with bench() as b:
        room = b.rooms.in_memory[await b.create(period=10)]
        await wait_all_tasks_blocked()
        mock_clock.jump(9.9)
        early = Act("add")
        mock_clock.jump(0.2)
        await room.post(early)
        await room.ask(Act("refill"))
        assert b.game.applied == ["add", Timeout(), "refill"]


async def test_thirty_deadlines_handled_late_have_not_drifted(mock_clock):
    class Slow(Tally):
        def tell(self, scene, command, events):
            mock_clock.jump(0.7)

    mock_clock.autojump_threshold = 0
    async with bench(Slow()) as b:
        began, room = trio.current_time(), await b.create(period=62)
        await trio.sleep_until(began + 30 * 62 - 0.01)
        assert len((await b.state(room)).timeouts) == 29
        await trio.sleep_until(began + 30 * 62 + 0.01)
        assert (await b.state(room)).timeouts == [62 * turn for turn in range(1, 31)]


async def test_a_stalled_host_burns_one_turn_and_not_all_that_it_missed(mock_clock):
    async with bench() as b:
        room = await b.create(period=10)
        await wait_all_tasks_blocked()
        mock_clock.jump(100)
        assert (await b.state(room)).timeouts == [10]
        mock_clock.jump(9.9)
        assert (await b.state(room)).timeouts == [10]
        mock_clock.jump(0.2)
        assert (await b.state(room)).timeouts == [10, 20]


async def test_a_paused_room_keeps_the_time_that_it_had_left(autojump_clock):
    class Pausing(Tally):
        def paused(self, state):
            return state.count == 1

    async with bench(Pausing()) as b:
        room = await b.create(period=10)
        await trio.sleep(4)
        await b.rooms.ask(room, "add")
        await trio.sleep(100)
        await b.rooms.ask(room, "add")
        await trio.sleep(5.9)
        assert (await b.state(room)).timeouts == []
        await trio.sleep(0.2)
        assert (await b.state(room)).timeouts == [10]


@pytest.mark.parametrize(("played", "left"), [(20, 40), (58, 15)])
async def test_downtime_costs_no_time_and_leaves_time_to_return(autojump_clock, played, left):
    async with bench() as b:
        room = await b.create(period=60)
        await trio.sleep(played)
        await b.hall.stop()
        await trio.sleep(3600)
        await b.hall.start()
        await b.state(room)
        await trio.sleep(left - 0.1)
        assert not (await b.state(room)).timeouts
        await trio.sleep(0.2)
        assert len((await b.state(room)).timeouts) == 1


async def test_the_clock_waits_while_the_store_fails_and_the_timeout_is_retried(autojump_clock):
    async with bench() as b:
        room = await b.create(period=10)
        b.hall.store_fails = True
        await trio.sleep(100)
        assert (await b.state(room)).timeouts == []
        assert 5 < b.game.applied.count(Timeout()) < 60
        b.hall.store_fails = False
        await trio.sleep(2.1)
        assert (await b.state(room)).timeouts == [10]


async def test_no_timeout_comes_after_its_room_has_ended(autojump_clock):
    async with bench() as b:
        b.rooms.in_memory[await b.create(period=10)].scope.cancel()
        await trio.sleep(100)
        assert b.game.applied == []


async def test_heavy_timeouts_that_fall_due_together_let_other_work_between(autojump_clock):
    class Heavy(Tally):
        def timeout_is_heavy(self, state):
            return True

    async with bench(Heavy()) as b:
        quiet = await b.create()
        for _ in range(100):
            await b.create(period=10)
        await trio.sleep(10)
        await b.rooms.ask(quiet, "add")
        await wait_all_tasks_blocked()
        assert b.game.applied.count(Timeout()) == 100
        assert b.game.applied.index("add") < 20
