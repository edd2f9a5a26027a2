"""Bomb's players for `gamehall load`."""

import random
import uuid
from typing import get_args

import trio

from bombserver.client import BombClient, Direction, join
from gamehall.client import Endpoint
from gamehall.load import Meter, hesitate

PLAYERS = 4
DIRECTIONS = get_args(Direction.__value__)


async def play_room(url: str, meter: Meter, pace: float) -> None:
    """A game of Bomb has no end, so this plays until it is cancelled."""
    table = uuid.uuid4().hex
    async with Endpoint(url) as endpoint, trio.open_nursery() as nursery:
        for position in range(PLAYERS):
            with meter.timing("join"):
                await nursery.start(_player, endpoint, table, position, meter, pace)


async def _player(
    endpoint: Endpoint,
    table: str,
    position: int,
    meter: Meter,
    pace: float,
    task_status: trio.TaskStatus[None],
) -> None:
    async with join(endpoint, table, position, alone="wait") as client:
        task_status.started()
        with meter.seated():
            await _play(client, meter, pace)


async def _play(client: BombClient, meter: Meter, pace: float) -> None:
    news = trio.Event()

    async def handle(bomb: int) -> None:
        while True:
            while bomb not in client.held:
                await news.wait()
            await hesitate(pace)
            if bomb in client.held:  # Unless it went off.
                with meter.timing("move"):
                    await client.move(bomb, random.choice(DIRECTIONS))
                    while client.statuses[bomb] == "?":
                        await news.wait()

    async with trio.open_nursery() as nursery:
        for bomb in range(len(client.statuses)):
            nursery.start_soon(handle, bomb)
        while True:
            if (await client.receive()).startswith("status"):
                news.set()
                news = trio.Event()
