"""Algo against aiohttp and boardgame.io, and against itself with nothing made durable."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial

from bench.crowd import Cost, each, fetch_for, gathered
from bench.figures import CPU, Effort, Figure, Rounds, cpu, p50, p99
from bench.players.algo import Duel, RestDuel
from bench.servers import AIOHTTP, BOARDGAME, IN_MEMORY, OURS, Server, side_by_side


async def get_room(effort: Effort) -> AsyncIterator[Figure]:
    """Players fetch their boards, 64 at a time."""

    async def fetch(server: Server) -> Cost:
        async with gathered(server, "algo") as crowd:
            duels = await each(RestDuel.deal, [crowd] * 32)
            requests = [(player, duel.path) for duel in duels for player in duel.players]
            await fetch_for(0.3, crowd, requests)
            return await crowd.cost(fetch_for(effort.seconds / 2, crowd, requests))

    async with side_by_side(OURS, AIOHTTP) as servers:
        rounds = await Rounds.run(effort, servers, fetch)
    yield Figure("Algo GET of a room in play", CPU, rounds.samples(cpu), {AIOHTTP: 1.2})


async def _attacks(server: Server, *, rooms: int, pause: float, seconds: float = 60) -> Cost:
    async def play(duels: list[Duel]) -> None:
        playing = each(partial(Duel.play, pause_seconds=pause), duels, at_once=100)
        with suppress(TimeoutError):
            await asyncio.wait_for(playing, seconds)

    async with gathered(server, "algo") as crowd:
        return await crowd.cost(play(await each(Duel.start, [crowd] * rooms)))


async def attack(effort: Effort) -> AsyncIterator[Figure]:
    """Attacks in 100 rooms at a time, flat out and at 500 a second; what durability adds."""
    flat_out = partial(_attacks, rooms=round(100 * effort.seconds), pause=0)
    paced = partial(_attacks, rooms=100, pause=0.2, seconds=effort.seconds)
    async with side_by_side(OURS, BOARDGAME, IN_MEMORY) as servers:
        for server in servers:
            await flat_out(server)
        rounds = await Rounds.run(effort, servers, flat_out)
        yield Figure("Algo attack, flat out", CPU, rounds.samples(cpu), {BOARDGAME: 1.2})
        rounds = await Rounds.run(effort, servers, paced)
    yield Figure("Algo attack, paced", CPU, rounds.samples(cpu), {BOARDGAME: 1.2})
    yield Figure("Algo attack, paced: p50", "ms", rounds.samples(p50))
    yield Figure("Algo attack, paced: p99", "ms", rounds.samples(p99))


async def sizes(effort: Effort) -> AsyncIterator[Figure]:
    """Algo with few and many spectators, and short and long histories."""
    async with Server(OURS) as server:
        for spectators in (10, 1000):
            costs = [await _watched(server, spectators) for _ in range(effort.rounds)]
            yield Figure.path(f"Algo attack, {spectators:,} spectators", costs)
        async with gathered(server, "algo") as crowd:
            duel = await (await RestDuel.deal(crowd)).listen()
            history = [(player, f"{duel.path}/history") for player in duel.players]
            for when, play in (("one attack", duel.attack_at_random), ("a deck", duel.play)):
                await play()
                fetch = partial(fetch_for, 0.3, crowd, history)
                costs = [await crowd.cost(fetch()) for _ in range(effort.rounds)]
                yield Figure.path(f"Algo history, after {when}", costs)


async def _watched(server: Server, spectators: int) -> Cost:
    async with gathered(server, "algo") as crowd:
        duel = await (await RestDuel.deal(crowd)).listen(spectators)
        return await crowd.cost(duel.play())
