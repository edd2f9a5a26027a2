"""Ten times a large class, for ten minutes, played by `gamehall load` under a cap on memory."""

import asyncio
import os
import resource
import subprocess
import sys
from collections.abc import AsyncIterator
from typing import Any

import orjson

from bench.figures import Effort, Figure
from bench.servers import GAMEHALL, OURS, Server, ending_with_us

MEMORY_CAP_MIB = 512
# Rooms of four, and the seconds that a player takes over a move.
LOADS = {"bomb": (420, 3), "algo": (420, 4), "maw": (420, 4)}


async def soak(effort: Effort) -> AsyncIterator[Figure]:
    """5,000 players over the three games for ten minutes. It runs only when named."""
    seconds = effort.of(600)
    memory, sockets = [], []
    async with Server(OURS) as server:
        pid = server.process.pid
        resource.prlimit(pid, resource.RLIMIT_DATA, (MEMORY_CAP_MIB * 2**20,) * 2)
        loads = asyncio.gather(*(_load(server, game, effort, seconds) for game in LOADS))
        for _ in range(9):
            await asyncio.sleep(seconds / 10)
            memory.append(server.resident_kib() / 1024)
            sockets.append(len(os.listdir(f"/proc/{pid}/fd")))
        reports = await loads
        cores = server.cpu_seconds() / seconds
        logged = [line for line in server.log.read_text().splitlines() if '"level":"error"' in line]

    yield Figure.ours("Soak: players", "at once", sum(report["players"] for report in reports))
    yield Figure.ours("Soak: open files, at the fewest", "files", min(sockets))
    yield Figure.ours("Soak: server CPU", "cores", cores)
    for tenth, resident in enumerate(memory, 1):
        work = f"Soak: memory after {seconds * tenth / 10:.0f} s"
        yield Figure.ours(work, "MiB", resident, limit=MEMORY_CAP_MIB)
    yield Figure.ours("Soak: errors in the server's log", "errors", len(logged), limit=1)
    for game, report in zip(LOADS, reports, strict=True):
        busiest = max(report["actions"].values(), key=lambda action: action["count"])
        work = f"Soak, {game.title()}"
        yield Figure.ours(f"{work}: moves", "in all", busiest["count"])
        yield Figure.ours(f"{work}: games finished", "in all", report["games_finished"])
        yield Figure.ours(f"{work}: p50", "ms", busiest["p50_ms"])
        yield Figure.ours(f"{work}: p99", "ms", busiest["p99_ms"])
        yield Figure.ours(f"{work}: errors", "errors", sum(report["errors"].values()), limit=1)


async def _load(server: Server, game: str, effort: Effort, seconds: int) -> Any:
    rooms, pace = LOADS[game]
    options = {
        "url": f"http://127.0.0.1:{server.ports[game]}",
        "rooms": effort.of(rooms),
        "seconds": seconds,
        "pace": pace,
    }
    flags = (f"--{name}={value}" for name, value in options.items())
    command = ending_with_us([GAMEHALL, "load", game, "--json", *flags])
    load = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE)
    output, _ = await load.communicate()
    report = orjson.loads(output)
    for cause, count in report["errors"].items():
        print(f"{game}: {count} x {cause}", file=sys.stderr)
    return report
