"""Tokens and cookies go to their owners, and nowhere else."""

import base64
import sqlite3
from contextlib import closing

import orjson

from algo.bot import casual_move
from algo.client import AlgoClient
from gamehall import Chance
from gamehall.store import history
from maw import bot
from maw.client import connect
from tests.gamehall.net.halls import Ports, server_with_test_games
from tests.gamehall.net.peer import fetch, handshake, open_socket, request
from tests.serving import RAISED_LIMITS


async def play_algo(hall):
    """The players' cookies, and all that is public of their game."""
    endpoint, chance = hall.endpoint("algo"), Chance.seeded(0)
    players, spectator = [AlgoClient(endpoint) for _ in range(2)], AlgoClient(endpoint)
    room = await players[0].create_room(2)
    for player in players:
        await player.register(room, "Ada")
    while not (board := await spectator.board(room))["winner"]:
        player = players[board["current_turn"] - 1]
        await player.play(room, casual_move(await player.board(room), chance))
    public = [await spectator.history(room), await spectator.room(room, details=True)]
    return [player.token for player in players], orjson.dumps(public)


async def play_maw(hall):
    endpoint, watched = hall.endpoint("maw"), []
    async with connect(endpoint) as player, connect(endpoint, on_message=watched.append) as fan:
        await player.join(name="Ada", bots=3)
        await fan.spectate(match_id=player.match_id)
        async with player.offline():
            pass
        await player.request({**bot.choose(player.state, None), "token": player.token})
        await player.play(bot.choose)
        await fan.until(lambda: fan.is_over)
    replay = await endpoint.request("GET", f"/api/matches/{player.match_id}")
    assert replay.status == 200
    return [player.token], orjson.dumps(watched) + replay.body


async def misuse(hall, secret):
    """Each way in that ends in a refusal or a traceback."""
    headers = {"Cookie": f"algo_session={secret}", "Authorization": secret}
    for data in (
        request(f"/broken/raise?token={secret}", headers, body=secret.encode()),
        handshake(f"/ending/raise?token={secret}", headers),
        request(f"/{secret}", headers),
        request(f"/{secret}", headers, method=secret),
    ):
        assert (await fetch(hall, data)).status >= 400
    maw = await open_socket(hall, "/ws?join=manual", "maw", headers)
    assert b'"error"' in await maw.say(orjson.dumps({"action": secret, "token": secret}))


def stored(process):
    """The files as they are, free pages included, and the history with its compression undone."""
    files = sorted(process.data.iterdir(), key=lambda file: -file.stat().st_size)
    raw = b"".join(file.read_bytes() for file in files)
    database = next(file for file in files if file.read_bytes().startswith(b"SQLite format"))
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as reader:
        rows = reader.execute("SELECT events FROM history").fetchall()
    return raw, b"".join(event for (packed,) in rows for event in history.unpack(packed))


def spellings(secret):
    raw = bytes.fromhex(secret.replace("-", ""))
    return [secret.encode(), raw, raw.hex().encode(), base64.b64encode(raw).rstrip(b"=")]


async def test_tokens_and_cookies_are_in_no_log_metric_replay_or_stored_row(tmp_path):
    with server_with_test_games(tmp_path, RAISED_LIMITS) as process:
        async with Ports(process.ports) as hall:
            cookies, algo_replay = await play_algo(hall)
            tokens, maw_replay = await play_maw(hall)
            for secret in cookies + tokens:
                await misuse(hall, secret)
            metrics = (await fetch(hall, request("/metrics"), "home")).body
        process.kill()  # Which leaves every write since the last checkpoint in the journal.
        files, events = stored(process)
        # Each place, and something that shows that it was really searched.
        places = {
            "log": (process.log().encode(), b"Traceback"),
            "metrics": (metrics, b"gamehall_actions_total"),
            "Algo's replay": (algo_replay, b"Ada"),
            "Maw's replay": (maw_replay, b"Ada"),
            "files": (files, b"Ada"),
            "history": (events, b"combat_start"),
        }
    for place, (text, landmark) in places.items():
        assert landmark in text, place
        for secret in cookies + tokens:
            assert not any(spelling in text for spelling in spellings(secret)), place
