"""Starting afresh, and starting again after a crash."""

import sqlite3
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import closing
from pathlib import Path

from bench.crowd import each, gathered
from bench.figures import Effort, Figure
from bench.players.algo import RestDuel
from bench.players.maw import Match, Player
from bench.servers import OURS, Server
from gamehall.store.sqlite import FILE_NAME

COMMANDS = {
    "Start to first answer": ((), 0.5),
    "A second `make run` to first answer": (("make", "--old-file=.venv/.run", "run"), 1),
}


async def start(effort: Effort) -> AsyncIterator[Figure]:
    """From the command to the first page served."""
    for work, (command, limit) in COMMANDS.items():
        samples = []
        for _ in range(effort.rounds):
            async with Server(OURS, command) as server, gathered(server, "maw") as crowd:
                await (await crowd.http()).get("/")
                samples.append(time.perf_counter() - server.launched)
        yield Figure.ours(work, "s", *samples, limit=limit)


async def restart(effort: Effort) -> AsyncIterator[Figure]:
    """After `kill -9`, with 1,000 live Maw matches and 100,000 finished games."""
    live, finished = effort.of(1000), effort.of(100_000)
    first, everyone = [], []
    async with Server(OURS) as server:
        await _store_finished_games(server, finished)
        async with gathered(server, "maw") as crowd:
            matches = await each(Match.start, [crowd] * live)
        tokens = [player.token for match in matches for player in match.players]
        for _ in range(effort.rounds):
            server.kill()
            await server.start()
            async with gathered(server, "maw") as crowd:

                async def come_back(token: str) -> float:
                    await Player.enter(crowd, action="RECONNECT", token=token)
                    return time.perf_counter() - server.launched

                times = await each(come_back, tokens)
            first.append(min(times))
            everyone.append(max(times))
        size = (server.data / FILE_NAME).stat().st_size
    work = f"Restart, {live:,} live matches and {finished:,} finished games"
    yield Figure.ours(f"{work}: first player back", "s", *first, limit=2)
    yield Figure.ours(f"{work}: all {len(tokens):,} back", "s", *everyone)
    yield Figure.ours(f"{work}: the file", "MiB", size / 2**20)


async def _store_finished_games(server: Server, count: int) -> None:
    """Play one game of each kind to its end, and copy their rows: a tenth of them Maw's."""
    async with gathered(server, "maw") as crowd:
        await (await Match.start(crowd)).play_out()
    async with gathered(server, "algo") as crowd:
        await (await (await RestDuel.deal(crowd)).listen()).win()
    server.kill()
    _multiply(server.data / FILE_NAME, {"maw": count // 10, "algo": count - count // 10})
    await server.start()


def _multiply(file: Path, counts: dict[str, int]) -> None:
    with closing(sqlite3.connect(file)) as database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -500000")
        database.execute("CREATE TEMP TABLE copies (original, copy)")
        for room_id, game in database.execute("SELECT id, game FROM rooms").fetchall():
            copies = ((room_id, uuid.uuid4().hex) for _ in range(counts[game] - 1))
            database.executemany("INSERT INTO copies VALUES (?, ?)", copies)
        database.executescript("""
            INSERT INTO rooms SELECT copy, game, seq, clock, updated, expires, fault, state
                FROM copies JOIN rooms ON id = original;
            INSERT INTO room_keys SELECT key || copy, copy
                FROM copies JOIN room_keys ON room_id = original;
            INSERT INTO history SELECT copy, seq, events
                FROM copies JOIN history ON room_id = original;
        """)
