"""Algo's players for `gamehall load`."""

import uuid
from contextlib import AsyncExitStack

from algo.bot import casual_move
from algo.client import AlgoClient, Events
from algo.protocol.board import Board
from algo.rules.commands import ChooseAttacker
from gamehall import Chance
from gamehall.client import Endpoint
from gamehall.load import Meter, hesitate

PLAYERS = 4


async def play_room(url: str, meter: Meter, pace: float) -> None:
    async with Endpoint(url) as endpoint, AsyncExitStack() as seats:
        players = [AlgoClient(endpoint) for _ in range(PLAYERS)]
        with meter.timing("create"):
            room_id = await players[0].create_room(PLAYERS)
        feeds = []
        for player in players:
            feeds.append(await seats.enter_async_context(player.events(room_id)))
            with meter.timing("register"):
                await player.register(room_id)
            seats.enter_context(meter.seated())

        chance, turn = Chance.seeded(uuid.uuid4()), 1
        while True:
            await hesitate(pace)
            with meter.timing("board"):
                board = await players[turn - 1].board(room_id)
            move = casual_move(board, chance)
            with meter.timing("move"):
                await players[turn - 1].play(room_id, move)
                if not isinstance(move, ChooseAttacker):
                    board, *_ = [await _next_board(feed) for feed in feeds]
            if board["winner"] is not None:
                break
            turn = board["current_turn"]
    meter.games_finished += 1


async def _next_board(feed: Events) -> Board:
    while True:
        name, detail = await feed.next()
        if name in ("attacked", "stayed"):
            board: Board = detail["board"] if name == "attacked" else detail
            return board
