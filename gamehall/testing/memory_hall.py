"""The real server on in-memory connections and store, so that it can run on a mock clock."""

import random
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Any, Literal
from weakref import WeakSet

import trio

from gamehall.client import Endpoint
from gamehall.hall import AnyGame, Hall, open_hall
from gamehall.rooms.directory import Rooms
from gamehall.settings import Settings
from gamehall.sites import HOME
from gamehall.store.backend import OutcomeUnknown, StoreError, Write
from gamehall.store.sqlite import Sqlite
from gamehall.testing.link import Link

START_TIME = 1_800_000_000.0

type WriteFault = Literal["refused", "unknown_and_lost", "unknown_and_stored"] | None


class FaultyStore(Sqlite):
    """SQLite in memory. It outlives the halls that use it, and its writes fail on demand."""

    fault: Callable[[Sequence[Write]], WriteFault] = staticmethod(lambda _: None)

    def write(self, writes: Sequence[Write]) -> set[str]:
        fault = self.fault(writes)
        if fault == "refused":
            raise StoreError("injected")
        held = set() if fault == "unknown_and_lost" else super().write(writes)
        if fault:
            raise OutcomeUnknown("injected")
        return held

    def probe(self) -> None:
        self.write([])

    def close(self) -> None:
        pass

    def discard(self) -> None:
        super().close()


class MemoryHall:
    hall: Hall

    def __init__(
        self, nursery: trio.Nursery, games: Sequence[AnyGame], settings: Settings, seed: int
    ) -> None:
        self.store = FaultyStore.in_memory()
        self.store_fails = False
        """While true, every write is refused. `store.fault` gives finer control."""
        self.store.fault = lambda _: "refused" if self.store_fails else None
        self.links: WeakSet[Link] = WeakSet()
        self.running = False
        self._nursery, self._games, self._settings = nursery, games, settings
        self._entropy = random.Random(seed)
        self._epoch = START_TIME - trio.current_time()
        self._endpoints: WeakSet[Endpoint] = WeakSet()

    async def connect(self, name: str = HOME, address: str = "192.0.2.1") -> Link:
        await trio.lowlevel.checkpoint()
        if not self.running:
            raise ConnectionRefusedError
        self.links.add(link := Link(address))
        self.hall.front.admit(link.wire, self.hall.sites[name])
        return link

    def endpoint(self, name: str = HOME, address: str = "192.0.2.1") -> Endpoint:
        endpoint = Endpoint("http://hall.test", lambda: self.connect(name, address))
        self._endpoints.add(endpoint)
        return endpoint

    def rooms(self, name: str) -> Rooms[Any, Any, Any]:
        return self.hall.rooms[name]

    async def start(self) -> None:
        await self._nursery.start(self._run)
        self.running = True

    async def stop(self, *, crash: bool = False) -> None:
        """A crash cuts every connection first, so that nothing more is heard."""
        self.running = False
        if crash:
            for link in self.links:
                if not link.wire.closed:
                    link.cut()
            self._scope.cancel()
        self._stop.set()
        await self._stopped.wait()
        for endpoint in list(self._endpoints):
            await endpoint.aclose()

    async def restart(self, *, crash: bool = False) -> None:
        await self.stop(crash=crash)
        await self.start()

    async def _run(self, task_status: trio.TaskStatus[None]) -> None:
        self._stop, self._stopped = trio.Event(), trio.Event()
        with trio.CancelScope() as self._scope:
            async with open_hall(
                self._settings,
                self._games,
                self.store,
                threads=False,
                random_bytes=self._entropy.randbytes,
                wall_time=lambda: self._epoch + trio.current_time(),
            ) as self.hall:
                task_status.started()
                await self._stop.wait()
        self._stopped.set()


@asynccontextmanager
async def memory_hall(*games: AnyGame, seed: int = 0, **settings: Any) -> AsyncIterator[MemoryHall]:
    """`settings` are the server's, such as `limits`. `seed` fixes its ids, tokens and secrets."""
    async with trio.open_nursery() as nursery:
        hall = MemoryHall(nursery, games, Settings(**settings), seed)
        try:
            await hall.start()
            yield hall
            await hall.stop()
        finally:
            nursery.cancel_scope.cancel()
    hall.store.discard()
