"""Maw under the load of a thousand matches, and its other paths."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial

from bench.crowd import Cost, Crowd, each, fetch_for, gathered
from bench.figures import CPU, Effort, Figure, cpu, p50, p99
from bench.players.maw import Match, Player
from bench.servers import OURS, Server
from maw.game import MawSettings
from maw.load import READY

TURN = 6
ACTION_SECONDS = 2


async def _matches(crowd: Crowd, count: int, turn: int) -> list[Match]:
    matches = await each(Match.start, [crowd] * count)
    for _ in range(1, turn):
        await each(Match.play_turn, matches)
    return matches


async def live(effort: Effort) -> AsyncIterator[Figure]:
    """1,000 Maw matches recruiting; then a turn that ends for four in five at one instant."""
    count, shipped = effort.of(1000), MawSettings()
    async with Server(OURS) as server, gathered(server, "maw") as crowd:
        matches = await _matches(crowd, count, TURN - 1)
        async with _pottering(matches):
            steady = await crowd.cost(asyncio.sleep(4 * effort.seconds))

        due, staying = matches[count // 5 :], matches[: count // 5]
        bell = await _begin_together(due) + shipped.recruit_seconds + shipped.grace_seconds
        await each(Match.play_turn, staying)
        await each(Match.await_the_last, due)
        await asyncio.sleep(bell - 15 - time.perf_counter())
        await each(Match.play_turn, staying)
        async with _pottering(staying):
            await asyncio.sleep(bell - time.perf_counter())
            rush = await crowd.cost(asyncio.gather(*(match.reach_turn(TURN + 1) for match in due)))
        resident = server.resident_kib()

    work = f"Maw, {count:,} live matches"
    yield Figure.ours(f"{work}: recruiting", "cores", steady.cores, limit=1)
    yield Figure.ours(f"{work}: an action", CPU, cpu(steady))
    yield Figure.ours(f"{work}: p50", "ms", p50(steady))
    yield Figure.ours(f"{work}: p99", "ms", p99(steady), limit=25)
    yield Figure.ours(f"{work}: p50 while {len(due)} others fight", "ms", p50(rush))
    yield Figure.ours(f"{work}: p99 while {len(due)} others fight", "ms", p99(rush), limit=25)
    yield Figure.ours(f"{work}: until those {len(due)} are in their next turn", "s", rush.seconds)
    yield Figure.ours(f"{work}: memory", "MiB", resident / 1024)


async def _begin_together(matches: list[Match]) -> float:
    """Play a turn, and skip all its fights at one instant, so that the next deadlines coincide."""
    await each(Match.await_the_last, matches)
    players = [player for match in matches for player in match.living]
    for player in players:
        player.skips_fights = False
    await each(lambda match: match.living[0].act(READY), matches)
    for player in players:
        player.skips_fights = True
        player.skip_fight()
    return time.perf_counter()


@asynccontextmanager
async def _pottering(matches: list[Match]) -> AsyncIterator[None]:
    stop = asyncio.Event()
    async with asyncio.TaskGroup() as tasks:
        for match in matches:
            for player in match.living:
                tasks.create_task(player.potter(ACTION_SECONDS, stop))
        yield
        stop.set()


async def sizes(effort: Effort) -> AsyncIterator[Figure]:
    """Maw's joining, reconnecting, spectators and replays, small and large."""
    paths: dict[str, Callable[[Crowd], Awaitable[Cost]]] = {
        "Maw join": _joins,
        "Maw reconnect, turn 1": partial(_reconnects, turn=1),
        "Maw reconnect, turn 8": partial(_reconnects, turn=8),
        "Maw end of turn 6, 10 spectators": partial(_watched, spectators=10),
        "Maw end of turn 6, 1,000 spectators": partial(_watched, spectators=1000),
        "Maw replay, one turn": partial(_replays, whole=False),
        "Maw replay, a whole match": partial(_replays, whole=True),
    }
    async with Server(OURS) as server:
        for work, measure in paths.items():
            costs = []
            for _ in range(effort.rounds):
                async with gathered(server, "maw") as crowd:
                    costs.append(await measure(crowd))
            yield Figure.path(work, costs)


async def _joins(crowd: Crowd) -> Cost:
    return await crowd.cost(each(Match.join, [crowd] * 50, at_once=8))


async def _reconnects(crowd: Crowd, turn: int) -> Cost:
    players = [player for match in await _matches(crowd, 8, turn) for player in match.living]

    async def come_and_go(player: Player) -> None:
        for _ in range(5):
            player.close()
            player = await Player.enter(crowd, action="RECONNECT", token=player.token)

    return await crowd.cost(each(come_and_go, players, at_once=8))


async def _watched(crowd: Crowd, spectators: int) -> Cost:
    [match] = await _matches(crowd, 1, TURN)
    watch = partial(Player.enter, action="SPECTATE", match_id=match.id)
    match.audience = await each(watch, [crowd] * spectators)
    await match.await_the_last()
    return await crowd.cost(match.end_turn())


async def _replays(crowd: Crowd, whole: bool) -> Cost:
    [match] = await _matches(crowd, 1, 2)
    if whole:
        await match.play_out()
    else:
        for player in match.players[1:]:
            await player.act({"action": "CONCEDE"})
    requests = [(await crowd.http(), f"/api/matches/{match.id}")]
    return await crowd.cost(fetch_for(0.3, crowd, requests))
