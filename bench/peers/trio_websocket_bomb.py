"""Bomb on trio-websocket's own server, in Gamehall's protocol and with Gamehall's rules."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from math import inf

import trio
from trio_websocket import ConnectionClosed, WebSocketConnection, WebSocketRequest, serve_websocket

from bombserver import protocol, rules
from gamehall import Chance, CoreCommand, Departed, Timeout

BOMBS = 3


class Table:
    def __init__(self, name: str) -> None:
        self.state = rules.create(rules.Setup(name, BOMBS, "wait"), Chance.seeded(name))
        self.outboxes: dict[str, trio.MemorySendChannel[str]] = {}
        self.shown: dict[tuple[str, int], str] = {}
        self.alarm = trio.CancelScope()

    async def keep_time(self) -> None:
        while True:
            with trio.move_on_at(rules.deadline(self.state)) as self.alarm:
                await trio.sleep_forever()
            self.apply(Timeout())

    def apply(self, command: rules.Command | CoreCommand) -> None:
        for event in rules.apply(self.state, command, trio.current_time()):
            for player in self.state.ring:
                for message in self.news(player, event):
                    self.outboxes[player.who].send_nowait(message)
        if (deadline := rules.deadline(self.state)) < self.alarm.deadline:
            self.alarm.deadline = deadline

    def news(self, player: rules.Player, event: rules.Event) -> Iterator[str]:
        match event:
            case rules.BombMoved(bomb):
                holder = self.state.bombs[bomb].holder
                side = "L" if holder and holder.seat < player.seat else "R"
                side = "X" if holder is player else side
                if side == "X" or side != self.shown.get((player.who, bomb)):
                    self.shown[player.who, bomb] = side
                    yield f"status\n{bomb} {side}"
            case rules.BoardDue():
                ranked = sorted(self.state.ring, key=lambda other: -other.score)
                rows = (f"{one.look.name}\n{one.look.colour}\n{one.score}\n" for one in ranked)
                yield "board\n" + "".join(rows)

    async def seat(self, who: str, socket: WebSocketConnection) -> None:
        self.apply(rules.Enter(who))
        await socket.send_message(f"hello\n{BOMBS}")
        sit = protocol.parse_olleh(who, str(await socket.get_message()).encode())
        self.outboxes[who], outbox = trio.open_memory_channel[str](inf)
        self.apply(sit)
        player = next(player for player in self.state.ring if player.who == who)
        await socket.send_message(f"name\n{player.look.name}\n{player.look.colour}")
        greeting: list[rules.Event] = [*map(rules.BombMoved, range(BOMBS)), rules.BoardDue()]
        for event in greeting:
            for message in self.news(player, event):
                self.outboxes[who].send_nowait(message)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(send_all, socket, outbox)
            while True:
                self.apply(protocol.parse_move(who, str(await socket.get_message()).encode()))


async def send_all(socket: WebSocketConnection, outbox: trio.MemoryReceiveChannel[str]) -> None:
    async for message in outbox:
        await socket.send_message(message)


async def main() -> None:
    tables: dict[str, Table] = {}
    arrivals = map(str, count())

    async def handle(request: WebSocketRequest) -> None:
        if request.path not in tables:
            tables[request.path] = Table(request.path)
            nursery.start_soon(tables[request.path].keep_time)
        table, who = tables[request.path], next(arrivals)
        with suppress(ConnectionClosed):
            await table.seat(who, await request.accept())
        table.apply(Departed(who))

    async with trio.open_nursery() as nursery:
        await serve_websocket(handle, "127.0.0.1", int(sys.argv[1]), ssl_context=None)


trio.run(main)
