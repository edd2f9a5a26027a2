"""A Python client for Bomb."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Literal
from urllib.parse import urlencode

import attrs
from trio_websocket import WebSocketConnection

from gamehall.client import Endpoint

type Direction = Literal["L3", "L1", "R1", "R2"]


@attrs.frozen
class Standing:
    name: str
    colour: str
    score: int


@attrs.define
class BombClient:
    """Its fields follow the packets as you `receive` them."""

    socket: WebSocketConnection
    name: str = ""
    colour: str = ""
    statuses: list[str] = attrs.Factory(list)
    """For each bomb: X, L or R."""
    board: list[Standing] = attrs.Factory(list)

    @property
    def held(self) -> list[int]:
        return [bomb for bomb, status in enumerate(self.statuses) if status == "X"]

    async def move(self, bomb: int, direction: Direction) -> None:
        self.statuses[bomb] = "?"  # Until the server says where it went.
        await self.socket.send_message(f"move\n{bomb} {direction}")

    async def receive(self) -> str:
        """The next packet. Raises `trio_websocket.ConnectionClosed` at the end."""
        message = str(await self.socket.get_message())
        match message.rstrip("\n").split("\n"):
            case ["status", status]:
                bomb, side = status.split()
                self.statuses[int(bomb)] = side
            case ["board", *fields]:
                rows = zip(fields[::3], fields[1::3], map(int, fields[2::3]), strict=True)
                self.board = [Standing(*row) for row in rows]
            case ["name", name, colour]:
                self.name, self.colour = name, colour
            case ["hello", count]:
                self.statuses = ["?"] * int(count)
        return message

    async def until(self, done: Callable[[], object]) -> None:
        while not done():
            await self.receive()


@asynccontextmanager
async def join(
    endpoint: Endpoint, table: str | None = None, position: int = 0, **setup: int | str
) -> AsyncIterator[BombClient]:
    """Take a seat at a named table, or the public one. `setup` is `bombs` and `alone`."""
    path = f"/room/{table}/ws?{urlencode(setup)}" if table else "/ws"
    async with endpoint.websocket(path) as socket:
        client = BombClient(socket)
        await client.receive()
        await socket.send_message(f"olleh\n{position}")
        await client.until(lambda: client.board)
        yield client
