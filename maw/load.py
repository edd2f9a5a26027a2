"""Maw's players for `gamehall load`."""

import itertools
import random
import uuid
from typing import Any

import trio

from gamehall.client import Endpoint
from gamehall.load import Meter, hesitate
from maw.client import Client, connect
from maw.rules.card import TOP_TIER
from maw.rules.minion import BOARD_SLOTS

PLAYERS = 4
READY = {"action": "READY"}
_RETRIED = ("RATE_LIMITED", "SERVER_FULL", "STORE_UNAVAILABLE")


async def play_room(url: str, meter: Meter, pace: float) -> None:
    code = uuid.uuid4().hex
    async with Endpoint(url) as endpoint, trio.open_nursery() as nursery:
        for _ in range(PLAYERS):
            nursery.start_soon(_player, endpoint, code, meter, pace)
    meter.games_finished += 1


async def _player(endpoint: Endpoint, code: str, meter: Meter, pace: float) -> None:
    welcomes = itertools.count()

    def count_errors(message: Any) -> None:
        """The client gets over these by itself, so they would pass for slowness."""
        match message:
            case {"type": "error", "code": code, "message": cause} if code in _RETRIED:
                meter.errors[cause] += 1
            case {"type": "welcome"} if next(welcomes):
                meter.errors["A connection was lost, and made again."] += 1

    async with connect(endpoint, on_message=count_errors, patience=0) as client:
        with meter.timing("join"):
            await client.join(room=code)
        with meter.seated():
            while not client.is_over:
                await _take_step(client, meter, pace)


async def _take_step(client: Client, meter: Meter, pace: float) -> None:
    await client.until(lambda: client.is_over or client.has_fight_to_watch or client.has_move)
    await hesitate(pace)
    if client.has_fight_to_watch:
        await client.animation_done()
    elif client.has_move:
        with meter.timing("move"):
            await client.move(casual_request(client.state, client.offer))


def casual_request(state: Any, offer: Any) -> dict[str, Any]:
    """A legal request at next to no cost, where the bot would take milliseconds."""
    me = state["players"][0]
    if state["phase"] == "hero_select":
        return {"action": "SELECT_HERO", "card_id": me["hero"]["card_id"]}
    if offer and offer["type"] == "discover_offer":
        choice = {"request_id": offer["request_id"], "card_id": offer["options"][0]["card_id"]}
        return {"action": "DISCOVER_CHOICE", "payload": choice}
    if offer:
        return {"action": "CHOOSE_ONE", "option": offer["options"][0]["option"]}
    if me["hand"] and len(me["board"]) == BOARD_SLOTS:
        weakest = min(me["board"], key=lambda card: card["attack"] + card["health"])
        return {"action": "SELL_MINION", "instance_id": weakest["instance_id"]}
    if me["hand"]:
        return {"action": "PLAY_MINION", "instance_id": me["hand"][0]["instance_id"]}
    if me["tavern_tier"] < min(state["turn"] // 2, TOP_TIER) and me["gold"] >= me["upgrade_cost"]:
        return {"action": "UPGRADE_TAVERN"}
    if me["gold"] >= me["minion_cost"] and (stock := [card for card in me["shop"] if card]):
        return {"action": "BUY_MINION", "shop_slot": random.choice(stock)["slot"]}
    return {"action": "REFRESH"} if me["gold"] >= me["refresh_cost"] else READY
