"""The whole server as a tree of tasks.

root nursery
├─ store writer, sweeper and watchdog
├─ connections: a task for each, which reads and runs the game's handlers
├─ rooms: a nursery for each, with its game task and player tasks
└─ listeners
"""

import secrets
import socket
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, closing
from typing import Any

import trio

from gamehall.game import Game
from gamehall.metrics import Metrics
from gamehall.net.front import Front
from gamehall.rooms.directory import Rooms
from gamehall.rooms.room import Room
from gamehall.rooms.services import Services
from gamehall.settings import Settings
from gamehall.sites import HOME, make_sites
from gamehall.store.backend import Backend
from gamehall.store.store import Store

STORE_ROOMS_SECONDS = 2.0
CLOSE_CONNECTIONS_SECONDS = 1.5

type AnyGame = Game[Any, Any, Any, Any]


class Hall:
    def __init__(
        self, settings: Settings, games: Sequence[AnyGame], services: Services, front: Front
    ) -> None:
        self.settings, self.front = settings, front
        self.store, self.metrics = services.store, services.metrics
        self.home_port = settings.port
        self.playing_elsewhere: Counter[str] = Counter()
        self.rooms = {game.name: Rooms(game, services) for game in games}
        self.sites = make_sites(self)
        self._services = services

    @property
    def stopping(self) -> bool:
        return self._services.stopping

    def playing(self, game: str) -> int:
        return self.metrics.games[game].viewers + self.playing_elsewhere[game]

    def rooms_in_memory(self) -> list[Room]:
        return [room for rooms in self.rooms.values() for room in rooms.in_memory.values()]

    async def listen(self, listeners: dict[str, socket.socket]) -> None:
        """Accept connections for each named site until cancelled."""
        self.home_port = listeners[HOME].getsockname()[1]
        async with trio.open_nursery() as nursery:
            for name, listener in listeners.items():
                nursery.start_soon(self.front.accept_from, listener, self.sites[name])

    async def shut_down(self) -> None:
        """Rooms first, so that whoever hears of the restart finds their game stored."""
        self._services.stopping = True
        rooms = self.rooms_in_memory()
        for room in rooms:
            room.nudge(close=True)
        with trio.move_on_after(STORE_ROOMS_SECONDS):
            for room in rooms:
                await room.gone.wait()
        await trio.lowlevel.checkpoint()  # The player tasks' turn, to pass on the last packets.
        with trio.move_on_after(CLOSE_CONNECTIONS_SECONDS):
            await self.front.close_connections()


@asynccontextmanager
async def open_hall(
    settings: Settings,
    games: Sequence[AnyGame],
    backend: Backend,
    *,
    threads: bool = True,
    random_bytes: Callable[[int], bytes] = secrets.token_bytes,
    wall_time: Callable[[], float] = time.time,
) -> AsyncIterator[Hall]:
    """Leaving the block shuts the hall down in order. Either way it closes `backend`."""
    metrics = Metrics()
    with closing(Store(backend, metrics.commits, threads=threads)) as store:
        async with (
            trio.open_nursery() as root,
            trio.open_nursery() as rooms,
            trio.open_nursery() as connections,
        ):
            services = Services(rooms, store, settings.limits, metrics, random_bytes, wall_time)
            hall = Hall(settings, games, services, Front(settings, metrics, connections))
            root.start_soon(store.run_writer)
            root.start_soon(store.run_sweeper, wall_time, settings.keep_days)
            root.start_soon(hall.front.watchdog.run)
            try:
                yield hall
                await hall.shut_down()
            finally:
                root.cancel_scope.cancel()
