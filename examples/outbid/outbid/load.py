"""Outbid's players for `gamehall load`: one at each table, against the computer."""

import json
import secrets

from gamehall.client import Endpoint
from gamehall.load import Meter, hesitate


async def play_room(url: str, meter: Meter, pace: float) -> None:
    path = f"/table/{secrets.token_hex(8)}/ws"
    async with Endpoint(url) as endpoint, endpoint.websocket(path) as socket:
        await socket.send_message(json.dumps({"token": secrets.token_hex(), "computer": True}))
        view = json.loads(await socket.get_message())
        with meter.seated():
            for card in view["hand"]:
                await hesitate(pace)
                with meter.timing("bid"):
                    await socket.send_message(json.dumps({"card": card}))
                    while len(view["played"]) < card:
                        view = json.loads(await socket.get_message())
    meter.games_finished += 1
