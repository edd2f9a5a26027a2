from collections import Counter
from contextlib import suppress

import pytest
import trio
from trio_websocket import ConnectionClosed, HandshakeError

from tests.gamehall.rooms.tally import bench, heard, tasks


async def play(b, room, who, acknowledged):
    with suppress(ConnectionClosed, HandshakeError, OSError):
        async with b.player(room, who) as socket:
            for _ in range(3):
                await socket.send_message("add")
                acknowledged.append(await heard(socket))


def cancel_a_player(b, room):
    for members in room._task.stage._members.values():
        members[0].scope.cancel()
        return


CANCELLERS = {
    "root": lambda b, room: b.hall._scope.cancel(),
    "room": lambda b, room: room.scope.cancel(),
    "player": cancel_a_player,
    "link": lambda b, room: [link.cut() for link in b.hall.links],
}


@pytest.mark.parametrize("target", CANCELLERS)
async def test_cancelling_at_any_point_leaves_nothing_behind(target, autojump_clock, capsys):
    for steps in range(90):
        outside = Counter(tasks())
        async with bench() as b:
            idle = Counter(tasks())
            room, acknowledged = await b.create(), [0]
            in_memory = b.rooms.in_memory[room]
            async with trio.open_nursery() as players:
                for who in ("ann", "bob"):
                    players.start_soon(play, b, room, who, acknowledged)
                for _ in range(steps):
                    await trio.lowlevel.checkpoint()
                links = list(b.hall.links)
                CANCELLERS[target](b, in_memory)
                b.hall.running = target != "root"
                players.cancel_scope.relative_deadline = 60
            await trio.sleep(200)
            assert Counter(tasks()) == (outside if target == "root" else idle), steps
            assert all(link.wire.closed for link in links), steps
            assert b.hall.hall.metrics.games["tally"].viewers == 0, steps
            assert b.hall.hall.metrics.connections == 0, steps
            await b.hall.restart()
            assert (await b.state(room)).count >= max(acknowledged), steps
        assert Counter(tasks()) == outside
    assert max(acknowledged) >= 3, "the last cancellation should come late in the game"
    assert capsys.readouterr().err == ""
