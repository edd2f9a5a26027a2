"""Bomb's routes, and what a connection does from `hello` to its end."""

import re
from collections.abc import Iterator
from itertools import count
from typing import cast

import trio

from bombserver import protocol
from bombserver.protocol import Screens
from bombserver.rules import MOST_BOMBS, Alone, Command, Enter, Setup, Table
from gamehall import Refusal, Request, Response, Rooms, Route, Seat, Socket, page

OLLEH_SECONDS = 10.0
_TABLE_NAME = re.compile(r"[A-Za-z0-9_-]{1,32}")


class Server:
    def __init__(self, rooms: Rooms[Table, Command, Screens], bombs: int) -> None:
        self._rooms, self._bombs = rooms, bombs

    def routes(self) -> Iterator[Route]:
        yield Route("GET", "/", page)
        yield Route("GET", "/room/:name", _table_page)
        yield Route("GET", "/room/:name/", _table_page)
        yield Route("WS", "/", self._public_table)
        yield Route("WS", "/ws", self._public_table)
        yield Route("WS", "/room/:name/ws", self._named_table)

    async def _public_table(self, socket: Socket) -> None:
        query = socket.request.query
        await socket.accept()
        for number in count(_number(query, "table", 0, range(10_000))):
            query["table"] = str(number)  # A node that is handed the socket goes on from here.
            try:
                seat = await self._enter(socket, Setup(f"public {number}", self._bombs))
            except Refusal as refusal:
                if refusal.code != "table_full":
                    raise
            else:
                await _play(socket, seat)

    async def _named_table(self, socket: Socket) -> None:
        name, query = _table_name(socket.request), socket.request.query
        bombs = _number(query, "bombs", self._bombs, range(1, MOST_BOMBS + 1))
        if (alone := query.get("alone", "bot")) not in ("bot", "wait"):
            raise Refusal("bad_request", "alone must be bot or wait.")
        await socket.accept()
        setup = Setup(f"named {name}", bombs, cast("Alone", alone))
        await _play(socket, await self._enter(socket, setup))

    async def _enter(self, socket: Socket, setup: Setup) -> Seat[Command]:
        who = self._rooms.random_bytes(8).hex()
        return await self._rooms.join(socket, setup.key, who, Enter(who), create=setup)


async def _play(socket: Socket, seat: Seat[Command]) -> None:
    who = seat.who
    with trio.move_on_after(OLLEH_SECONDS) as wait:
        olleh = await socket.receive()
    if wait.cancelled_caught:
        raise Refusal("too_slow", f"No olleh within {OLLEH_SECONDS:.0f} seconds.")
    await seat.send(protocol.parse_olleh(who, olleh))
    while True:
        await seat.send(protocol.parse_move(who, await socket.receive()))


async def _table_page(request: Request) -> Response:
    _table_name(request)
    return await page(request)


def _table_name(request: Request) -> str:
    if not _TABLE_NAME.fullmatch(name := request.params["name"]):
        raise Refusal("bad_table_name", "A table's name is 1 to 32 letters, digits, - or _.", 404)
    return name


def _number(query: dict[str, str], name: str, default: int, allowed: range) -> int:
    text = query.get(name, str(default))
    if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) not in allowed:
        raise Refusal("bad_request", f"{name} must be {allowed[0]} to {allowed[-1]}.")
    return int(text)
