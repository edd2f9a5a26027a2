"""People who come and go at Bomb's tables. Whoever has caught up must see the table as it is."""

from contextlib import suppress
from math import inf

import trio
import trio.testing
from trio_websocket import ConnectionClosed

from bombserver.client import join
from bombserver.game import Bomb, BombSettings
from bombserver.load import DIRECTIONS
from bombserver.rules import BOT
from tests.simulation.person import OUTAGES, Person

MOVES_IN_A_VISIT = 12


class AuditedBomb(Bomb):
    def __init__(self, world):
        super().__init__(BombSettings(bombs=world.luck("bombs").randint(1, 4)))
        self.world = world
        self.tables = {}
        """The latest of each name."""

    def create(self, setup, room_id, chance):
        self.tables[setup.key] = table = super().create(setup, room_id, chance)
        return table

    def apply(self, table, command, now):
        events = super().apply(table, command, now)
        holders = table.ring if len(table.ring) > 1 else [None]
        held = all(bomb.holder in holders for bomb in table.bombs)
        self.world.require(held, "each bomb has one holder", command, table)
        seated = {player.who for player in table.ring} - {BOT}
        present = {who for who, player in table.people.items() if player}
        self.world.require(seated == present, "the ring is those who are seated", command, table)
        return events


async def play(setting, game):
    luck = setting.world.luck("bomb")
    tables = luck.sample([None, "one", "two"], luck.randint(1, 2))
    people = [Passer(setting, seat, luck.choice(tables)) for seat in range(luck.randint(1, 5))]
    async with trio.open_nursery() as watching:
        watching.start_soon(_compare_screens, people, game, luck)
        async with trio.open_nursery() as playing:
            for person in people:
                playing.start_soon(person.play)
        watching.cancel_scope.cancel()


async def _compare_screens(people, game, luck):
    while True:
        await trio.sleep(luck.uniform(0, 2))
        await trio.testing.wait_all_tasks_blocked()
        for person in people:
            if person.has_caught_up:
                person.compare_screen(game.tables)


class Passer(Person):
    game = "bomb"

    def __init__(self, setting, name, table):
        super().__init__(setting, name)
        self._table = table
        self._client = None

    async def play(self):
        """A few visits while the faults last, and then one that must go well."""
        for _ in range(3):
            await trio.sleep(self.luck.uniform(0, self.faults.calm_at / 8))
            with suppress(*OUTAGES), trio.move_on_at(self.faults.calm_at):
                await self._visit()
        await self.faults.over.wait()
        try:
            await self._visit()
        except ConnectionClosed as closed:  # A dawdler can earn this one.
            self.require(closed.reason.reason == "afk", "a calm visit goes well", closed.reason)
        self.count("calm visit")

    async def _visit(self):
        position, alone = self.luck.randrange(4), self.luck.choice(["bot", "wait"])
        try:
            async with join(self, self._table, position, alone=alone) as client:
                self._client = client
                await self._pass_bombs(client)
                self._client = None
        except ConnectionClosed as closed:
            self.trace(f"closed: {closed.reason}")
            raise
        finally:
            self._client = None

    async def _pass_bombs(self, client):
        for _ in range(MOVES_IN_A_VISIT):
            with trio.move_on_after(2):
                await client.until(lambda: client.held)
            with trio.move_on_after(self.luck.choice([0, 0, 0.3, 1, 1, 7])):  # 7 outlasts a fuse.
                await client.until(lambda: False)
            if self.faults.strikes("resend"):
                await client.move(self.luck.randrange(len(client.statuses)), "R1")
            elif client.held:
                await client.move(self.luck.choice(client.held), self.luck.choice(DIRECTIONS))

    @property
    def has_caught_up(self):
        if self._client is None or self.link.wire.closed or self._client.socket.closed:
            return False
        return not (self.link.up.data or self.link.down.data or self.link.down.ended)

    def compare_screen(self, tables):
        client = self._client
        table = tables[f"named {self._table}" if self._table else "public 0"]
        seats = {player.look.name: seat for seat, player in enumerate(table.ring)}
        self.require(client.name in seats, "whoever is connected has a seat", self.name, table)
        mine = seats[client.name]
        holders = [seats[bomb.holder.look.name] if bomb.holder else inf for bomb in table.bombs]
        sides = ["X" if seat == mine else "L" if seat < mine else "R" for seat in holders]
        self.require(client.statuses == sides, "all see one holder", self.name, client, sides)
        if table.board_due == inf:
            scores = {player.look.name: player.score for player in table.ring}
            shown = {row.name: row.score for row in client.board}
            self.require(shown == scores, "the newest board arrives", self.name, shown, scores)
        self.world.tally["bomb: screen compared"] += 1
