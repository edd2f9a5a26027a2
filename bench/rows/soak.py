"""Ten times a large class, for ten minutes, played by `gamehall load` under a cap on memory."""

import asyncio
import os
import re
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
LOADS = {"bomb": (420, 3), "algo": (420, 4), "maw": (420, 3)}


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
        logged = re.findall(r'"level": ?"(?:error|critical)"', server.log.read_text())
    errors = sum(sum(report["errors"].values()) for report in reports)

    yield Figure.ours("Players", "at once", sum(report["players"] for report in reports))
    yield Figure.ours("Server's open files, at the fewest", "at once", min(sockets))
    yield Figure.ours("Server's CPU", "cores", cores)
    for tenth in range(1, 10, 2):
        work = f"Server's memory after {seconds * tenth / 10:.0f} s"
        yield Figure.ours(work, "MiB", memory[tenth - 1], limit=MEMORY_CAP_MIB)
    yield Figure.ours("Errors in the server's log", "in all", len(logged))
    yield Figure.ours("Errors that players met", "in all", errors)
    yield Figure.ours("Games finished", "in all", sum(one["games_finished"] for one in reports))
    for game, report in zip(LOADS, reports, strict=True):
        moves = report["actions"]["move"]
        yield Figure.ours(f"{game.title()} moves", "in all", moves["count"])
        yield Figure.ours(f"{game.title()} move: p50", "ms", moves["p50_ms"])
        yield Figure.ours(f"{game.title()} move: p99", "ms", moves["p99_ms"])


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
