"""A connection's bytes, with writes that never wait.

Trio's streams pass a checkpoint or two on every call, which was a third of the cost of a move.
"""

import socket
from abc import ABC, abstractmethod
from contextlib import suppress

import trio

READ_BYTES = 8 * 1024
"""Small, so that one client's burst holds up the others for milliseconds at most."""


class Wire(ABC):
    """No method raises for a broken connection: reads end, and writes go nowhere."""

    __slots__ = ("_draining", "closed", "peer", "unsent")

    def __init__(self, peer: str) -> None:
        self.peer = peer
        self.closed = False
        self.unsent = b""
        self._draining: trio.Lock | None = None

    def write(self, data: bytes) -> None:
        """Send what fits now, and keep the rest in `unsent` for `drain`."""
        if self.unsent:
            self.unsent += data
            return
        try:
            self.unsent = data[self._send(data) :]
        except BlockingIOError:
            self.unsent = data
        except OSError:
            self.close()

    async def drain(self) -> None:
        if not self.unsent:
            return
        self._draining = self._draining or trio.Lock()
        async with self._draining:
            while self.unsent:
                await self._wait_writable()
                waiting, self.unsent = self.unsent, b""
                self.write(waiting)

    async def hang_up(self) -> None:
        """Finish writing, then read to the end: closing on unread input would reset the peer."""
        await self.drain()
        with suppress(OSError):
            self._send_eof()
        while await self.read():
            pass

    def close(self) -> None:
        """Let go at once, and wake whoever is reading or draining."""
        self.unsent = b""
        if not self.closed:
            self.closed = True
            self._close()

    @abstractmethod
    async def read(self) -> bytes:
        """Up to `READ_BYTES`; nothing at the end."""

    @abstractmethod
    def _send(self, data: bytes) -> int: ...

    @abstractmethod
    def _send_eof(self) -> None: ...

    @abstractmethod
    async def _wait_writable(self) -> None: ...

    @abstractmethod
    def _close(self) -> None: ...


class TcpWire(Wire):
    __slots__ = ("_socket",)

    def __init__(self, connected: socket.socket, peer: str) -> None:
        super().__init__(peer)
        self._socket = connected
        connected.setblocking(False)
        with suppress(OSError):  # The peer may have gone already.
            connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)

    async def read(self) -> bytes:
        while not self.closed:
            try:
                await trio.lowlevel.wait_readable(self._socket.fileno())
                return self._socket.recv(READ_BYTES)
            except BlockingIOError:
                continue
            except OSError, trio.ClosedResourceError:
                break
        return b""

    def _send(self, data: bytes) -> int:
        return self._socket.send(data)

    def _send_eof(self) -> None:
        self._socket.shutdown(socket.SHUT_WR)

    async def _wait_writable(self) -> None:
        with suppress(trio.ClosedResourceError):
            await trio.lowlevel.wait_writable(self._socket)

    def _close(self) -> None:
        trio.lowlevel.notify_closing(self._socket)
        self._socket.close()
