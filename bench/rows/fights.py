"""Maw's fight calculator against Firestone's simulator."""

import resource
import subprocess
from collections.abc import AsyncIterator
from pathlib import Path

import orjson

from bench.figures import CPU, Effort, Figure
from bench.install import BENCH, PEERS
from bench.servers import FIRESTONE, GAMEHALL, OURS, on_server_core

WARM_UP_FIGHTS = 3000
MOST_POINTS_APART = 3


async def fights(effort: Effort) -> AsyncIterator[Figure]:
    """Fights of 7 against 7 with no log, plain and Deathrattle-heavy."""
    for kind, per_second in (("plain", 7000), ("Deathrattle-heavy", 2000)):
        boards = BENCH / "boards" / f"{kind.lower()}.json"
        count = round(per_second * effort.seconds)
        samples: dict[str, list[float]] = {OURS: [], FIRESTONE: []}
        for _ in range(effort.rounds):
            wins = {}
            for name, found in samples.items():
                # The difference leaves out starting up, and Node's compiling.
                short, _ = _odds(name, boards, WARM_UP_FIGHTS)
                long, wins[name] = _odds(name, boards, WARM_UP_FIGHTS + count)
                found.append(1e6 * (long - short) / count)
            if abs(wins[OURS] - wins[FIRESTONE]) > MOST_POINTS_APART:
                raise RuntimeError(f"They do not play {boards.name} alike. Win rates: {wins}")
        yield Figure(f"Maw fight, 7 against 7, {kind}", CPU, samples, {FIRESTONE: 2})


def _odds(name: str, boards: Path, count: int) -> tuple[float, float]:
    """The CPU seconds that the whole command took, and the win rate that it found."""
    command = {
        OURS: [GAMEHALL, "maw", "odds", str(boards), f"--fights={count}", "--json"],
        FIRESTONE: ["node", str(PEERS / "firestone.js"), str(boards), str(count)],
    }[name]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.check_output(on_server_core(command))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, orjson.loads(output)[0]["win"]
