"""Healthy games, to play beside a fault."""

from contextlib import asynccontextmanager
from itertools import count

import trio

from algo.bot import casual_move
from algo.client import AlgoClient
from bombserver.client import join
from gamehall import Chance

PAUSE_SECONDS = 0.05
_tables = count()


class Bystanders:
    """Any refusal or lost connection of theirs fails the test."""

    def __init__(self):
        self.moves = {"bomb": 0, "algo": 0}
        self._moved = trio.lowlevel.ParkingLot()

    async def play_on(self):
        """Returns once both games have made a few more moves."""
        before = dict(self.moves)
        with trio.fail_after(60):
            while any(self.moves[game] < before[game] + 3 for game in before):
                await self._moved.park()

    async def play_bomb(self, hall, table):
        async with join(hall.endpoint("bomb"), table, bombs=1, alone="wait") as player:
            while True:
                await player.until(lambda: player.held)
                await trio.sleep(PAUSE_SECONDS)
                await player.move(0, "R1")
                self._count("bomb")

    async def play_algo(self, hall):
        endpoint, chance = hall.endpoint("algo"), Chance.seeded(0)
        players = [AlgoClient(endpoint), AlgoClient(endpoint)]
        while True:
            room = await players[0].create_room(2)
            for player in players:
                await player.register(room)
            while not (board := await players[0].board(room))["winner"]:
                player = players[board["current_turn"] - 1]
                await player.play(room, casual_move(await player.board(room), chance))
                self._count("algo")
                await trio.sleep(PAUSE_SECONDS)

    def _count(self, game):
        self.moves[game] += 1
        self._moved.unpark_all()


@asynccontextmanager
async def healthy_games(hall):
    """Bomb over WebSockets and Algo over HTTP: in play before the block, in it, and after it."""
    games, table = Bystanders(), f"healthy-{next(_tables)}"
    async with trio.open_nursery() as nursery:
        nursery.start_soon(games.play_bomb, hall, table)
        nursery.start_soon(games.play_bomb, hall, table)
        nursery.start_soon(games.play_algo, hall)
        await games.play_on()
        yield games
        await games.play_on()
        nursery.cancel_scope.cancel()
