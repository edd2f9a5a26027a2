"""What a computer player's step costs: making its view, and thinking."""

import statistics
import time
from collections.abc import AsyncIterator, Iterator
from math import inf

from algo.game import Algo, AlgoSettings
from algo.rules import commands
from bench.figures import Effort, Figure
from gamehall.testing import Rehearsal
from maw.game import Maw, MawSettings
from maw.protocol.told import Viewer
from maw.rules.commands import Arrive
from maw.server import Setup

STEP_MS = 5


async def steps(effort: Effort) -> AsyncIterator[Figure]:
    """The bots' CPU time for a step, over whole seeded games."""
    tables = {
        "Algo bot, 2 players": [_algo(2, seed) for seed in range(effort.of(100))],
        "Algo bot, 4 players": [_algo(4, seed) for seed in range(effort.of(100))],
        "Maw bot": [_maw(seed) for seed in range(effort.of(20))],
    }
    for work, games in tables.items():
        times = [milliseconds for table in games for milliseconds in _play(table)]
        slow = statistics.quantiles(times, n=100, method="inclusive")[-1]
        yield Figure.ours(f"{work}: mean step", "ms of CPU", statistics.mean(times))
        yield Figure.ours(f"{work}: p99 step", "ms of CPU", slow, limit=STEP_MS)


def _algo(players: int, seed: int) -> Rehearsal:
    table = Rehearsal(Algo(AlgoSettings()), commands.Setup(players), seed)
    table.ask(commands.Asked("host", commands.Register()))
    for _ in range(players - 1):
        table.ask(commands.Asked("host", commands.SeatComputer()))
    table.ask(commands.Asked("host", commands.Leave()))
    return table


def _maw(seed: int) -> Rehearsal:
    table = Rehearsal(Maw(MawSettings()), Setup(None), seed)
    table.join("host", Arrive("host", None, 3), Viewer("token", False))
    return table


def _play(table: Rehearsal) -> Iterator[float]:
    game = table.game
    while True:
        if (who := next(iter(game.waiting_bots(table.state)), None)) is not None:
            began = time.thread_time()
            move = game.think(who, game.bot_view(table.scene, who))
            yield 1000 * (time.thread_time() - began)
            table.ask(move.command)
        elif game.deadline(table.state) < inf:
            table.timeout()
        else:
            return
