"""The listeners, and all the connections that they have let in."""

import operator
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import trio

from gamehall.log import log
from gamehall.metrics import Metrics
from gamehall.net.connection import Connection
from gamehall.net.gate import Gate
from gamehall.net.site import Site
from gamehall.net.wire import TcpWire, Wire
from gamehall.refusal import StartupError
from gamehall.settings import Settings
from gamehall.timing import Watchdog, backoff, until

SPARE_FILES = 256
"""Kept back from connections, for the store and for clients that are being turned away."""
KERNEL_SEND_BYTES = 128 * 1024
"""Left alone, the kernel would hold megabytes for a peer that does not read, before we knew."""
ACCEPTS_AT_ONCE = 32


def listen(host: str, port: int, setting: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, backlog=4096, dualstack_ipv6=host == "::"
        )
    except (OSError, OverflowError, ValueError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise StartupError(
            f"Cannot listen on {host}:{port}: {cause}. Check the settings host and {setting}."
        ) from None
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, KERNEL_SEND_BYTES)
    listener.setblocking(False)
    return listener


class Front:
    def __init__(self, settings: Settings, metrics: Metrics, nursery: trio.Nursery) -> None:
        """Connections run in `nursery`. The caller runs `watchdog`."""
        self.gate = Gate(settings, metrics)
        self.metrics = metrics
        self.watchdog = Watchdog()
        self.call: Callable[[Any, Any], Awaitable[Any]] = operator.call
        """Runs a handler on its request or socket. A cluster puts its relay round that."""
        self._nursery = nursery
        self._connections: dict[Connection, None] = {}
        self._emptied = trio.Event()

    async def accept_from(self, listener: socket.socket, site: Site) -> None:
        failures = 0
        with listener:
            while True:
                await trio.lowlevel.wait_readable(listener)
                try:
                    self._accept_waiting(listener, site)
                    failures = 0
                except OSError as error:  # Out of files or memory. It passes as others leave.
                    failures += 1
                    with suppress(OSError, ImportError):  # The log's first use needs files too.
                        log().warning("cannot accept a connection", cause=error.strerror)
                    await until(trio.current_time() + backoff(failures))

    def admit(self, wire: Wire, site: Site) -> None:
        connection = Connection(self, site, wire)
        self._connections[connection] = None
        self._nursery.start_soon(connection.serve, name="connection")

    def may_linger(self) -> bool:
        """Whether a refused client can be given time to read why."""
        uncounted = len(self._connections) - self.metrics.connections
        # Under a low file limit, as many files are spare as there are connections, and no more.
        return uncounted <= max(4, min(SPARE_FILES, self.gate.limits.connections) // 4)

    def forget(self, connection: Connection) -> None:
        del self._connections[connection]
        if not self._connections:
            self._emptied.set()

    async def close_connections(self) -> None:
        for connection in list(self._connections):
            connection.shut_down()
        if self._connections:
            self._emptied = trio.Event()
            await self._emptied.wait()

    def _accept_waiting(self, listener: socket.socket, site: Site) -> None:
        """Several at once, since a busy server comes round to its listeners less often."""
        space = self.gate.limits.connections - len(self._connections)
        with suppress(BlockingIOError, ConnectionError):
            for _ in range(max(1, min(space, ACCEPTS_AT_ONCE))):
                connected, address = listener.accept()
                self.admit(TcpWire(connected, address[0].removeprefix("::ffff:")), site)
