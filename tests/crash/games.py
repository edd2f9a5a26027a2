"""Games brought to a known point, for tests that then interrupt them."""

from algo.bot import casual_move
from algo.client import AlgoClient
from gamehall import Chance
from maw import bot


async def start_algo(endpoint, count=2):
    players = [AlgoClient(endpoint) for _ in range(count)]
    room = await players[0].create_room(count)
    for player in players:
        await player.register(room)
    return room, players


async def play_algo(room, players, moves=1000):
    """The same boards get the same moves. Gives the last board, as the first player sees it."""
    chance = Chance.seeded(0)
    for _ in range(moves):
        if (board := await players[0].board(room))["winner"] is not None:
            break
        mover = players[board["current_turn"] - 1]
        await mover.play(room, casual_move(await mover.board(room), chance))
    return await players[0].board(room)


async def play_maw_until(client, done):
    while True:
        await client.until(lambda: done() or client.has_move or client.has_fight_to_watch)
        if done():
            return
        if client.has_fight_to_watch:
            await client.animation_done()
        else:
            await client.move(bot.choose(client.state, client.offer))


async def start_maw(client, turn=1):
    """Against three bots, up to that turn's shop."""
    await client.join(bots=3)
    await play_maw_until(client, lambda: client.phase == "recruit" and client.state["turn"] == turn)


def tavern(client):
    return {key: client.me[key] for key in ("gold", "health", "shop", "hand", "board")}
