"""Rooms on a running server, real or in memory."""

from contextlib import asynccontextmanager

import pytest
import trio

from algo import Algo, AlgoSettings
from algo.client import AlgoClient
from algo.rules.commands import Attack
from gamehall import Limits, Refusal
from gamehall.testing import memory_hall


@asynccontextmanager
async def algo_hall(game=Algo, **settings):
    limits = Limits(messages_per_second=100_000)
    async with (
        memory_hall(game(AlgoSettings(**settings)), limits=limits) as hall,
        hall.endpoint("algo") as endpoint,
    ):
        yield hall, endpoint


async def seated(endpoint, num_players=2, registered=None, **options):
    """A new room, and a client for each of its seats. All have registered, or the first few."""
    players = [AlgoClient(endpoint) for _ in range(num_players)]
    room = await players[0].create_room(num_players, **options)
    for player in players[:registered]:
        await player.register(room)
    return room, players


async def post(client, room, name, body=b"", **headers):
    """The bare reply to a request that the client would not make."""
    path = f"/api/v1/room/{room}/{name}"
    return await client.endpoint.request("POST", path, body, headers=client.headers | headers)


async def attack_on(room, players, victim, *, right):
    """An attack on the victim's first face-down card, made by peeking at it."""
    board = await players[victim - 1].board(room)
    index = [face_down for _, face_down, _ in board["hands"][victim - 1]].index(True)
    value = board["your_hand"][index]
    return Attack(victim, index + 1, value if right else (value + 2) % 24)


async def win_at_once(room, players):
    for _ in range(4):
        assert await players[0].play(room, await attack_on(room, players, 2, right=True))


async def refusal_of(call):
    with pytest.raises(Refusal) as caught:
        await call
    assert caught.value.message
    return caught.value.status, caught.value.code


async def heard(events, seconds=0.01):
    """The events of the next moments. Only for the mock clock, on which that is exact."""
    found = []
    with trio.move_on_after(seconds):
        while True:
            found.append(await events.next())
    return found


def names(events):
    return [name for name, _ in events]
