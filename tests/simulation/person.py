"""What every simulated player has: a name, their own luck, and a line to the server."""

from contextlib import asynccontextmanager

import attrs
import trio
from trio_websocket import ConnectionClosed, HandshakeError

from gamehall.client import Endpoint
from gamehall.testing import MemoryHall
from tests.simulation.books import Books
from tests.simulation.faults import Faults
from tests.simulation.world import World

OUTAGES = (OSError, HandshakeError, ConnectionClosed, trio.BrokenResourceError)


@attrs.frozen
class Setting:
    world: World
    books: Books
    faults: Faults
    hall: MemoryHall


class Person(Endpoint):
    """It is the endpoint of its own client, so it sees all that the client sends."""

    game: str

    def __init__(self, setting, name):
        super().__init__("http://hall.test", self._dial)
        self.name = f"{self.game} {name}"
        self.world, self.books, self.faults = setting.world, setting.books, setting.faults
        self.require = self.world.require
        self.luck = self.world.luck(self.name)
        self.link = None
        """The latest."""
        self._hall = setting.hall
        self._pace = self.luck.choice([0.1, 1.0, 3.0])

    async def hesitate(self):
        await trio.sleep(self.luck.choice([0, self.luck.uniform(0, 2 * self._pace)]))

    async def stay_away(self):
        """At times for long enough that a room leaves memory, or a seat runs out."""
        await trio.sleep(self.luck.uniform(0, self.luck.choice([2, 30, 200])))

    def trace(self, what):
        self.world.trace(self.name, what)

    def count(self, what):
        self.world.count(f"{self.game}: {what}", self.name)

    def sending(self, message):
        self.trace(f"> {message!r}")

    @asynccontextmanager
    async def websocket(self, path, **options):
        async with super().websocket(path, **options) as socket:
            send, get = socket.send_message, socket.get_message

            async def send_message(message):
                self.sending(message)
                await send(message)

            async def get_message():
                self.trace(f"< {(message := await get())!r}")
                return message

            socket.send_message, socket.get_message = send_message, get_message
            self.trace(f"opened {path}")
            yield socket

    async def _dial(self):
        self.link = await self._hall.connect(self.game)
        self.faults.afflict(self.link, self.name)
        return self.link
