import pytest
import trio
from trio.testing import wait_all_tasks_blocked
from trio_websocket import ConnectionClosed, ConnectionRejected

from gamehall import Refusal
from gamehall.rooms.letters import Act, Join, Leave
from gamehall.rooms.member import Member
from tests.gamehall.rooms.tally import Unstored, bench, heard


async def close_of(socket):
    with pytest.raises(ConnectionClosed) as closed:
        await socket.get_message()
    return closed.value.reason.code, closed.value.reason.reason


async def test_a_command_that_raises_is_undone_and_its_neighbours_are_not(capsys, autojump_clock):
    async with bench() as b, b.player(await b.create(), "ann") as ann:
        for command in ("add", "raise", "add"):
            await ann.send_message(command)
        first, error, second = [await heard(ann) for _ in range(3)]
        assert (first, error["error"], second) == (1, "internal", 2)
        assert await b.rooms.history(ann.room) == [b"1", b"2"]
    assert "ZeroDivisionError" in capsys.readouterr().err


async def test_commands_that_share_a_turn_with_one_that_raises_are_applied_once(autojump_clock):
    async with bench() as b:
        room, outcomes = await b.create(), []

        async def ask(command):
            try:
                outcomes.append(await b.rooms.ask(room, command))
            except Refusal as refusal:
                outcomes.append(refusal.code)

        async with trio.open_nursery() as nursery:
            for command in ["add"] * 5 + ["raise"] * 2:
                nursery.start_soon(ask, command)
        assert sorted(map(str, outcomes)) == [*"12345", "internal", "internal"]
        assert (await b.state(room)).count == 5


@pytest.mark.parametrize("trap", ["timeout", "stuck"])
async def test_a_faulty_timeout_ends_its_room_alone_and_the_row_is_kept(trap, autojump_clock):
    async with bench() as b:
        sound, doomed = await b.create(period=10), await b.create(period=10, trap=trap)
        async with b.player(sound, "ann") as ann, b.player(doomed, "bob") as bob:
            assert await close_of(bob) == (1011, "error")
            await ann.send_message("add")
            assert await heard(ann) == 1
        with pytest.raises(Refusal, match="cannot go on"):
            await b.state(doomed)
        row = b.hall.store.claim(doomed)
        assert row.fault
        assert b.game.load(row.state).seated == ["bob"]


async def test_a_room_that_stores_nothing_just_ends_when_a_command_raises(autojump_clock):
    async with bench(Unstored()) as b, b.player(await b.create(), "ann") as ann:
        await ann.send_message("raise")
        assert await close_of(ann) == (1011, "error")
        with pytest.raises(Refusal, match="no such room"):
            await b.state(ann.room)


async def test_a_view_that_raises_is_an_internal_error_and_the_room_goes_on(autojump_clock):
    async with bench() as b:
        room = await b.create()
        with pytest.raises(Refusal, match="mistake"):
            await b.rooms.read(room, lambda scene: 1 / 0)
        assert await b.rooms.ask(room, "add") == 1


async def test_nobody_sees_a_change_that_could_not_be_stored(autojump_clock):
    async with bench() as b, b.player(await b.create(), "ann") as ann:
        async with b.player(ann.room, "bob") as bob:
            b.hall.store_fails = True
            await ann.send_message("add")
            assert (await heard(ann))["error"] == "store_unavailable"
            b.hall.store_fails = False
            await ann.send_message("add")
            assert await heard(ann) == await heard(bob) == 1


async def test_a_join_that_could_not_be_stored_replaces_nobody(autojump_clock):
    async with bench() as b, b.player(await b.create(), "ann") as ann:
        b.hall.store_fails = True
        with pytest.raises(ConnectionRejected) as rejected:
            async with b.player(ann.room, "bob"):
                pass
        assert rejected.value.status_code == 503
        b.hall.store_fails = False
        assert await b.rooms.read(ann.room, lambda scene: list(scene.viewers)) == ["ann"]


async def test_a_departure_while_the_store_fails_reaches_the_rules_once_it_works(autojump_clock):
    async with bench() as b:
        async with b.player(room := await b.create(), "ann"):
            b.hall.store_fails = True
        await trio.sleep(30)
        assert (await b.state(room)).departed == []
        b.hall.store_fails = False
        await trio.sleep(3)
        assert (await b.state(room)).departed == ["ann"]


@pytest.mark.parametrize("cause", ["the lease's nudge", "a read"])
async def test_the_clock_starts_again_whichever_write_ends_an_outage(cause, autojump_clock):
    async with bench() as b:
        room = await b.create(period=10)
        b.hall.store_fails = True
        await trio.sleep(30)
        b.hall.store_fails = False
        b.hall.hall.store.term += 1  # As when a node's lease has run out.
        if cause == "a read":
            await b.state(room)
        else:
            b.rooms.in_memory[room].nudge(commit=True)
        await trio.sleep(15)
        assert (await b.state(room)).timeouts == [10, 20]


@pytest.mark.parametrize("trap", ["refuse", "think"])
async def test_a_bot_that_gets_nowhere_backs_off_and_lets_its_room_leave_memory(
    trap, autojump_clock
):
    async with bench() as b:
        await b.create(bot_until=1, trap=trap)
        await trio.sleep(121)
        assert 5 < b.hall.hall.metrics.games["tally"].refusals.total() < 25
        assert not b.rooms.in_memory


async def test_a_bot_moves_after_its_delay_for_as_long_as_it_is_waited_for(autojump_clock):
    async with bench() as b:
        room = await b.create(bot_until=3)
        await trio.sleep(2.5)
        assert (await b.state(room)).count == 2
        await trio.sleep(10)
        await wait_all_tasks_blocked()
        assert (await b.state(room)).count == 3


async def test_a_room_may_fail_in_the_turn_in_which_a_viewer_came_and_went(autojump_clock):
    async with bench(Unstored()) as b:
        room, member = b.rooms.in_memory[await b.create()], Member("ann", None, 0)
        for letter in Join(member, room.id, None), Leave(member), Act("raise"):
            await room.post(letter)
        await room.gone.wait()
        assert await b.rooms.ask(await b.create(), "add") == 1
