"""How `format_1/` was made: `python -m tests.crash.make_format_1`.

Every release must open that file as it stands. A new format gets a folder of its own.
"""

import sqlite3
import tempfile
from contextlib import AsyncExitStack, closing
from pathlib import Path

import orjson
import trio

from algo.client import AlgoClient
from gamehall.store.sqlite import FILE_NAME, FORMAT
from maw.client import connect
from tests.crash.games import play_algo, play_maw_until, start_algo
from tests.serving import RAISED_LIMITS, Server

FOLDER = Path(__file__).parent / "format_1"
QUICK_BOTS = {"GAMEHALL_MAW_SEED": "4", "GAMEHALL_ALGO_BOT_SECONDS": "0"} | RAISED_LIMITS
CENTURY = 100 * 365 * 86_400

MAW_POINTS = {
    "hero_select": lambda client: client.phase == "hero_select",
    "recruit": lambda client: client.phase and client.state["turn"] == 5 and client.me["hand"],
    "offer": lambda client: client.offer,
    "log_replay": lambda client: client.has_fight_to_watch and client.state["turn"] == 3,
    "game_over": lambda client: client.is_over,
}


async def algo_as_seen(room, players):
    history = await players[0].history(room)
    rooms = [await player.room(room) for player in players]
    return {"rooms": rooms, "events": [name for name, _ in history], "last_events": history[-2:]}


async def maw_as_seen(endpoint, client):
    """What is stored, and nothing that comes from the cards' printed text."""

    def cards(zone):
        keys = ("instance_id", "card_id", "attack", "health", "is_golden")
        return [card and {key: card[key] for key in keys} for card in zone]

    await client.fetch_state()
    replay = await endpoint.request("GET", f"/api/matches/{client.match_id}")
    rounds = replay.json().get("rounds", [])
    return {
        "phase": client.phase,
        "turn": client.state["turn"],
        "offer": client.offer and client.offer["request_id"],
        "players": [
            {key: player[key] for key in ("player_id", "name", "health", "gold", "place")}
            | {zone: cards(player[zone]) for zone in ("shop", "hand", "board")}
            for player in client.state["players"]
        ],
        "digests": [fight["result"]["digest"] for each in rounds for fight in each["fights"]],
    }


async def algo_games(endpoint):
    waiting = [AlgoClient(endpoint)]
    lobby = await waiting[0].create_room(2, turn_seconds=600)
    await waiting[0].register(lobby, "Zoë")
    playing, finished = await start_algo(endpoint, 3), await start_algo(endpoint)
    await play_algo(*playing, moves=4)
    await play_algo(*finished)
    games = {"not_started": (lobby, waiting), "playing": playing, "finished": finished}
    return {
        name: {
            "room": room,
            "tokens": [player.token for player in players],
            "seen": await algo_as_seen(room, players),
        }
        for name, (room, players) in games.items()
    }


async def maw_games(endpoint, clients):
    games = {}
    for name in (*MAW_POINTS, "lobby")[::-1]:  # Those with the shortest timers come last.
        client = await clients.enter_async_context(connect(endpoint))
        await client.join(name="Zoë", room=name, bots=2 if name == "lobby" else 3)
        if reached := MAW_POINTS.get(name):
            await play_maw_until(client, lambda c=client, at=reached: at(c) or c.is_over)
            assert reached(client), f"this seed never comes to {name}"
        games[name] = {"token": client.token, "seen": await maw_as_seen(endpoint, client)}
    return games


async def make(server):
    async with server.endpoint("algo") as algo, server.endpoint("maw") as maw:
        games = {"algo": await algo_games(algo)}
        async with AsyncExitStack() as clients:
            games["maw"] = await maw_games(maw, clients)
            server.kill()
    (FOLDER / "games.json").write_bytes(orjson.dumps(games, option=orjson.OPT_APPEND_NEWLINE))
    with closing(sqlite3.connect(server.data / FILE_NAME, autocommit=True)) as connection:
        connection.execute("UPDATE rooms SET expires = expires + ?", [CENTURY])
        connection.execute("VACUUM INTO ?", [str(FOLDER / FILE_NAME)])


if __name__ == "__main__":
    assert FORMAT == 1 and not (FOLDER / FILE_NAME).exists(), "That file must not be made again."
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), env=QUICK_BOTS) as server:
        trio.run(make, server)
