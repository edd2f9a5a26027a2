"""Bomb against Colyseus, boardgame.io and trio-websocket."""

import asyncio
import time
import uuid
from collections.abc import AsyncIterator, Iterable
from functools import partial

from bench.crowd import Cost, Crowd, each, gathered
from bench.figures import CPU, Effort, Figure, Rounds, cpu, p50, p99
from bench.players.bomb import Tables, TextPlayer
from bench.servers import BOARDGAME, COLYSEUS, OURS, TRIO_WEBSOCKET, Server, side_by_side

SERVERS = (OURS, COLYSEUS, BOARDGAME, TRIO_WEBSOCKET)
PACED_SECONDS = 0.25


async def play(
    server: Server, *, tables: int, hold: float, seconds: float, seats: int = 4, bombs: int = 3
) -> Cost:
    async with gathered(server, "bomb") as crowd:
        players = Tables(crowd, seats, bombs)
        await players.fill(tables)
        players.play(hold)
        await asyncio.sleep(0.6)
        cost = await crowd.cost(asyncio.sleep(seconds))
        await players.check()
        return cost


async def warm_up(servers: Iterable[Server], effort: Effort) -> None:
    """Node compiles what runs often, and is slow until it has."""
    for server in servers:
        await play(server, tables=50, hold=0, seconds=effort.seconds / 2)


async def flat_out(effort: Effort) -> AsyncIterator[Figure]:
    """Bomb at 50 tables, every bomb passed at once."""
    async with side_by_side(*SERVERS) as servers:
        await warm_up(servers, effort)
        work = partial(play, tables=50, hold=0, seconds=effort.seconds)
        rounds = await Rounds.run(effort, servers, work)
    yield Figure("Bomb move, flat out", CPU, rounds.samples(cpu), {COLYSEUS: 2})


async def paced(effort: Effort) -> AsyncIterator[Figure]:
    """Bomb at 100 tables, each bomb held for about 250 ms."""
    async with side_by_side(*SERVERS) as servers:
        await warm_up(servers, effort)
        work = partial(play, tables=100, hold=PACED_SECONDS, seconds=effort.seconds)
        rounds = await Rounds.run(effort, servers, work)
    targets = {COLYSEUS: 1, BOARDGAME: 3, TRIO_WEBSOCKET: 3}
    yield Figure("Bomb move, paced", CPU, rounds.samples(cpu), targets)


async def latency(effort: Effort) -> AsyncIterator[Figure]:
    """From a move to its status, at 500 paced tables."""
    async with side_by_side(OURS, COLYSEUS) as servers:
        await warm_up(servers, effort)
        work = partial(play, tables=500, hold=PACED_SECONDS, seconds=effort.seconds)
        rounds = await Rounds.run(effort, servers, work)
    yield Figure("Bomb move, 500 tables paced", CPU, rounds.samples(cpu))
    yield Figure("Bomb move, 500 tables paced: p50", "ms", rounds.samples(p50))
    yield Figure("Bomb move, 500 tables paced: p99", "ms", rounds.samples(p99), {COLYSEUS: 1})


async def memory(effort: Effort) -> AsyncIterator[Figure]:
    """Resident memory for each of 4,000 idle players, their tables included."""
    tables = 1000
    samples: dict[str, list[float]] = {OURS: [], COLYSEUS: []}
    for _ in range(effort.rounds):
        for name, found in samples.items():
            async with Server(name) as server:
                await warm_up([server], effort)
                before = server.resident_kib()
                async with gathered(server, "bomb") as crowd:
                    await Tables(crowd).fill(tables)
                    await asyncio.sleep(1)
                    found.append((server.resident_kib() - before) / (4 * tables))
    yield Figure("Idle connection, at 4,000", "KiB", samples, {COLYSEUS: 1 / 0.6})


async def sizes(effort: Effort) -> AsyncIterator[Figure]:
    """Joining and passing at the smallest and the largest Bomb tables."""
    async with Server(OURS) as server:
        for seats, bombs, tables in ((4, 3, 64), (32, 16, 12)):
            size = f"{seats} seats and {bombs} bombs"
            joins = [await _joins(server, seats, bombs) for _ in range(effort.rounds)]
            yield Figure.path(f"Bomb join, {size}", joins)
            work = partial(play, tables=tables, seats=seats, bombs=bombs, hold=PACED_SECONDS)
            moves = [await work(server, seconds=effort.seconds / 2) for _ in range(effort.rounds)]
            yield Figure.path(f"Bomb move, paced, {size}", moves)


async def _joins(server: Server, seats: int, bombs: int) -> Cost:
    async def fill(crowd: Crowd, _: int) -> None:
        table = uuid.uuid4().hex
        for seat in range(seats):
            asked = time.perf_counter()
            await TextPlayer.join(crowd, table, seat, bombs)
            crowd.answered(asked)

    async with gathered(server, "bomb") as crowd:
        return await crowd.cost(each(partial(fill, crowd), range(512 // seats), at_once=8))
