"""A connection in memory: a wire for the server, and a Trio stream for the client."""

from collections.abc import Callable

import trio

from gamehall.net.wire import READ_BYTES, Wire
from gamehall.timing import until

CAPACITY = 256 * 1024


class Pipe:
    """Bytes on their way, in one direction."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.ended = False
        self.stalled = False
        """While true, nothing comes out, not even the end."""
        self.chunk = READ_BYTES
        """The most that one read gets."""
        self.delay = 0.0
        """How many seconds each read takes, once there is something to read."""
        self.capacity = CAPACITY
        self.on_put: Callable[[], None] = lambda: None
        """Called as bytes set out, which is when a fault does the most harm."""
        self._watchers = trio.lowlevel.ParkingLot()

    def stir(self) -> None:
        """Call it after changing a field."""
        self._watchers.unpark_all()

    def put(self, data: bytes) -> int:
        if self.ended:
            raise BrokenPipeError
        taken = data[: max(0, self.capacity - len(self.data))]
        self.data += taken
        self.stir()
        if taken:
            self.on_put()
        return len(taken)

    def end(self) -> None:
        self.ended = True
        self.stir()

    def discard(self) -> None:
        self.data.clear()
        self.stalled = False
        self.end()

    async def get(self, most: int) -> bytes:
        await trio.lowlevel.checkpoint()
        await self._wait_for_news()
        if self.delay and self.data:
            await until(trio.current_time() + self.delay)
            await self._wait_for_news()
        taken = bytes(self.data[: min(most, self.chunk)])
        del self.data[: len(taken)]
        self.stir()
        return taken

    async def wait_for_space(self) -> None:
        await trio.lowlevel.checkpoint()
        while len(self.data) >= self.capacity and not self.ended:
            await self._watchers.park()

    async def _wait_for_news(self) -> None:
        while self.stalled or not (self.data or self.ended):
            await self._watchers.park()


class MemoryWire(Wire):
    def __init__(self, peer: str, link: Link) -> None:
        super().__init__(peer)
        self._link = link

    async def read(self) -> bytes:
        return await self._link.up.get(READ_BYTES)

    def _send(self, data: bytes) -> int:
        return self._link.down.put(data)

    def _send_eof(self) -> None:
        self._link.down.end()

    async def _wait_writable(self) -> None:
        await self._link.down.wait_for_space()

    def _close(self) -> None:
        self._link.up.discard()
        self._link.down.end()


class Link(trio.abc.Stream):
    """The client's end. `up` leads to the server and `down` from it."""

    def __init__(self, address: str) -> None:
        self.up, self.down = Pipe(), Pipe()
        self.wire = MemoryWire(address, self)

    def cut(self) -> None:
        """Both ends see it break, and what was on its way is lost."""
        self.up.discard()
        self.down.discard()

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        rest = bytes(data)
        while rest:
            await self.up.wait_for_space()
            try:
                rest = rest[self.up.put(rest) :]
            except BrokenPipeError:
                raise trio.BrokenResourceError from None

    async def wait_send_all_might_not_block(self) -> None:
        await self.up.wait_for_space()

    async def receive_some(self, max_bytes: int | None = None) -> bytes:
        return await self.down.get(max_bytes or CAPACITY)

    async def aclose(self) -> None:
        self.up.end()
        self.down.discard()
        await trio.lowlevel.checkpoint()
