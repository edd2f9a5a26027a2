"""Servers on real sockets: one inside the test, or a process with the test games installed."""

import os
import re
from contextlib import asynccontextmanager
from pathlib import Path

import trio

from algo import Algo
from bombserver import Bomb
from gamehall.client import Endpoint
from gamehall.hall import open_hall
from gamehall.net.front import listen
from gamehall.settings import Settings
from gamehall.store.sqlite import Sqlite
from maw import Maw
from tests.gamehall.net.games import Echo
from tests.serving import Server

_ENTRY_POINTS = """\
[gamehall.games]
echo = tests.gamehall.net.games:Echo
brief = tests.gamehall.net.games:BriefAlgo
"""


def all_games(**algo_settings):
    algo = Algo(Algo.settings_type(**algo_settings))
    return [algo, *(game(game.settings_type()) for game in (Echo, Bomb, Maw))]


class Ports:
    """Connects as a `MemoryHall` does. Any address in 127.0.0.0/8 can be the client's."""

    def __init__(self, ports):
        self.ports = ports
        self._streams = []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.hang_up()

    async def connect(self, name, address=None):
        stream = await trio.open_tcp_stream("127.0.0.1", self.ports[name], local_address=address)
        self._streams.append(stream)
        return stream

    async def hang_up(self):
        while self._streams:
            await trio.aclose_forcefully(self._streams.pop())

    def url(self, name):
        return f"http://127.0.0.1:{self.ports[name]}"

    def endpoint(self, name):
        return Endpoint(self.url(name), lambda: self.connect(name))

    async def metric(self, name):
        async with self.endpoint("home") as home:
            text = (await home.request("GET", "/metrics")).body.decode()
        found = re.search(rf"^{re.escape(name)} (\S+)$", text, re.MULTILINE)
        return float(found[1]) if found else 0

    async def metric_reaches(self, name, value):
        with trio.move_on_after(60):
            while await self.metric(name) != value:
                await trio.sleep(0.05)
        assert await self.metric(name) == value


@asynccontextmanager
async def tcp_hall(*games, **settings):
    settings = Settings(**settings)
    async with (
        open_hall(settings, games or all_games(), Sqlite.in_memory(), threads=False) as hall,
        trio.open_nursery() as nursery,
    ):
        listeners = {name: listen("127.0.0.1", 0, "port") for name in hall.sites}
        nursery.start_soon(hall.listen, listeners)
        ports = {name: listener.getsockname()[1] for name, listener in listeners.items()}
        async with Ports(ports) as served:
            served.hall = hall
            yield served
        nursery.cancel_scope.cancel()


def server_with_test_games(folder, env=None, **options):
    installed = folder / "test_games-0.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Name: test-games\nVersion: 0\n")
    (installed / "entry_points.txt").write_text(_ENTRY_POINTS)
    path = os.pathsep.join([str(folder), str(Path(__file__).parents[3])])
    env = {"PYTHONPATH": path, "GAMEHALL_BRIEF_PORT": "0", **(env or {})}
    return Server(folder, env=env, **options)


async def eventually(condition):
    with trio.fail_after(60):
        while not condition():
            await trio.sleep(0.005)
