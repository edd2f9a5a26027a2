"""One run: three games through a storm, then a calm in which everything must come to its end."""

import random
import sys
import traceback
from contextlib import contextmanager
from unittest import mock

import structlog.testing
import trio
import trio.testing

from gamehall.log import log
from gamehall.testing import memory_hall
from tests.simulation import algo_players, bomb_players, maw_players
from tests.simulation.books import Books, Injected
from tests.simulation.faults import Faults
from tests.simulation.person import Setting
from tests.simulation.schedule import seeded_schedule
from tests.simulation.world import Breach, World

FINISH_SECONDS = 3600.0
QUIET_SECONDS = 600.0
"""Longer than a lobby holds a seat, a finished match lingers and a room idles, end to end."""
EXPECTED_LOGS = ("the store is failing", "the store works again", "cannot delete old games")


def simulate(seed, echo=None):
    """Gives the world as it ended. `echo` gets each line of the trace."""
    world = World(seed, echo)
    with seeded_schedule(seed), _seeded_clients(world), _watching_the_log(world):
        clock = trio.testing.MockClock(autojump_threshold=0)
        trio.run(_run, world, clock=clock, instruments=[world])
    return world


def report(world):
    cause = "".join(traceback.format_exception(world.failure)).rstrip()
    return (
        f"{cause}\n\nSeed {world.seed} failed at {world.seconds:.3f} s. To see it again:\n"
        f"    make simulate ARGS='--seed {world.seed} --trace'"
    )


async def _run(world):
    books, faults = Books(world), Faults(world)
    bomb = bomb_players.AuditedBomb(world)
    algo = algo_players.AuditedAlgo(world, books, faults)
    maw = maw_players.AuditedMaw(world, books, faults)
    for game in (bomb, algo, maw):
        game.idle_seconds = world.luck(f"{game.name} idles").choice([0.5, 5.0, game.idle_seconds])
    casts = {bomb_players: bomb, algo_players: algo, maw_players: maw}
    try:
        with world.scope:
            async with memory_hall(bomb, algo, maw, seed=world.seed) as hall:
                books.watch(hall.store)
                setting = Setting(world, books, faults, hall)
                at_rest = await _tasks()
                await _play(setting, casts)
                await _check_nothing_is_left(setting, at_rest)
                await hall.restart(crash=True)
                await algo_players.audit(setting, algo)
                await maw_players.audit(setting, maw)
    except Exception as error:
        world.fail(error)


async def _play(setting, casts):
    unfinished = [game.name for game in casts.values()]

    async def play(cast, game):
        await cast.play(setting, game)
        unfinished.remove(game.name)

    async with trio.open_nursery() as nursery:
        await nursery.start(setting.faults.run, setting.hall)
        for cast, game in casts.items():
            nursery.start_soon(play, cast, game)
        nursery.cancel_scope.deadline = setting.faults.calm_at + FINISH_SECONDS
    setting.world.require(not unfinished, "every game finishes", unfinished)


async def _check_nothing_is_left(setting, at_rest):
    await trio.sleep(QUIET_SECONDS)
    hall, require = setting.hall.hall, setting.world.require
    require((tasks := await _tasks()) == at_rest, "every task exits", tasks)
    counts = [hall.metrics.connections, *hall.rooms_in_memory()]
    counts += [
        count for game in hall.metrics.games.values() for count in (game.rooms, game.viewers)
    ]
    require(not any(counts), "every connection, room and viewer is counted out", counts)


async def _tasks():
    def names(task):
        yield task.name
        for nursery in task.child_nurseries:
            for child in nursery.child_tasks:
                yield from names(child)

    await trio.testing.wait_all_tasks_blocked()
    return sorted(names(trio.lowlevel.current_task()))


@contextmanager
def _seeded_clients(world):
    """The clients draw on `secrets` and `random`, as clients should."""
    luck, saved = world.luck("clients"), random.getstate()
    random.seed(world.seed)
    try:
        with mock.patch("maw.client.token_hex", lambda size: luck.randbytes(size).hex()):
            yield
    finally:
        random.setstate(saved)


def _watching_the_log(world):
    def judge(_logger, _level, entry):
        error = sys.exception() if entry.get("exc_info") else None
        world.trace("log", entry["event"])
        if entry["event"] not in EXPECTED_LOGS and not isinstance(error, Injected):
            breach = Breach("no error is logged", entry)
            breach.__cause__ = error
            world.fail(breach)
        return entry

    log()  # Its first use sets the processors, which would undo the capture.
    return structlog.testing.capture_logs(processors=[judge])
