"""Starts a server on a core of its own, and reads what it costs from the operating system."""

import asyncio
import ctypes
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from pathlib import Path
from typing import Self

from bench.install import BENCH, INSTALLED, LIBRARIES, PEERS

OURS = "Gamehall"
IN_MEMORY = "Gamehall, storing in memory"
COLYSEUS = "Colyseus"
BOARDGAME = "boardgame.io"
TRIO_WEBSOCKET = "trio-websocket"
AIOHTTP = "aiohttp on uvloop"
FIRESTONE = "Firestone"

GAMEHALL = str(Path(sys.executable).with_name("gamehall"))
GAMES = ("bomb", "algo", "maw")
RAISED_LIMITS = ("messages_per_second", "connections_per_address", "rooms_per_minute")

_OURS = {
    OURS: [GAMEHALL, "serve"],
    IN_MEMORY: [sys.executable, "-m", "bench.peers.in_memory", "serve"],
}
_PEERS = {
    COLYSEUS: ["node", str(PEERS / "colyseus.js")],
    BOARDGAME: ["node", str(PEERS / "boardgame.js")],
    TRIO_WEBSOCKET: [sys.executable, "-m", "bench.peers.trio_websocket_bomb"],
    AIOHTTP: [sys.executable, "-m", "bench.peers.aiohttp_algo"],
}
_CORES = sorted(os.sched_getaffinity(0))
LOAD_CORE, SERVER_CORE = _CORES[0], _CORES[-1]


def on_server_core(command: Sequence[str]) -> list[str]:
    return ending_with_us(["taskset", "--cpu-list", str(SERVER_CORE), *command])


def ending_with_us(command: Sequence[str]) -> list[str]:
    """So that a benchmark that is killed leaves nothing running."""
    return ["setpriv", "--pdeathsig", "TERM", *command]


class Server:
    """One server process. Ours runs as shipped, but for the rate and per-address limits."""

    def __init__(self, name: str, command: Sequence[str] = ()) -> None:
        self.name = name
        # Not in /tmp, which may be in memory, where a sync costs nothing.
        self._folder = tempfile.TemporaryDirectory(prefix="data-", dir=INSTALLED)
        self.data = Path(self._folder.name)
        self.log = self.data / "log"
        home, *ports = _free_ports(1 + len(GAMES))
        if name in _OURS:
            self.ports = dict(zip(GAMES, ports, strict=True))
            self._command = command or _OURS[name]
            settings = {
                "data": self.data,
                "port": home,
                **{f"{game}_port": port for game, port in self.ports.items()},
                **{f"limits_{limit}": 1_000_000 for limit in RAISED_LIMITS},
            }
            self._variables = {f"GAMEHALL_{key.upper()}": str(settings[key]) for key in settings}
        else:
            self.ports = dict.fromkeys(GAMES, home)
            self._command = [*_PEERS[name], str(home)]
            self._variables = {"NODE_ENV": "production", "PYTHONPATH": str(LIBRARIES)}

    async def __aenter__(self) -> Self:
        try:
            await self.start()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self.kill()
        self._folder.cleanup()

    async def start(self) -> None:
        """Returns as soon as it listens."""
        self._launch()
        async with asyncio.timeout(60):
            while not self._listening():
                if self.process.poll() is not None:
                    raise RuntimeError(f"{self.name} did not start:\n{self.log.read_text()}")
                await asyncio.sleep(0.002)

    def kill(self) -> None:
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)  # The group, since `make run` has a child.
        self.process.wait()

    def cpu_seconds(self) -> float:
        """User and system time so far, over all its threads."""
        clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(clock)):
            raise RuntimeError(f"{self.name} has gone:\n{self.log.read_text()}")
        return time.clock_gettime(clock.value)

    def resident_kib(self) -> int:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGESIZE") // 1024

    def _launch(self) -> None:
        inherited = {key: value for key, value in os.environ.items() if "GAMEHALL_" not in key}
        self.launched = time.perf_counter()
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                on_server_core(self._command),
                cwd=BENCH.parent,
                env=inherited | self._variables,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                process_group=0,
            )

    def _listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.ports["maw"])) == 0


@asynccontextmanager
async def side_by_side(*names: str) -> AsyncIterator[list[Server]]:
    async with AsyncExitStack() as stack:
        yield [await stack.enter_async_context(Server(name)) for name in names]


def _free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in held]
