"""A Maw bot to start from. With a server running: python examples/maw_bot.py [URL [ROOM]]"""

import sys
from typing import Any

import trio

from gamehall.client import Endpoint
from maw.client import connect


def choose(state: Any, offer: Any) -> dict[str, Any]:
    """The next request. Called again after each one, until it says READY."""
    me = state["players"][0]
    if state["phase"] == "hero_select":
        taken = {player["hero"]["card_id"] for player in state["players"] if player["hero_chosen"]}
        free = [hero["card_id"] for hero in state["heroes"] if hero["card_id"] not in taken]
        return {"action": "SELECT_HERO", "card_id": free[0]}
    if offer and offer["type"] == "discover_offer":
        choice = {"request_id": offer["request_id"], "card_id": offer["options"][0]["card_id"]}
        return {"action": "DISCOVER_CHOICE", "payload": choice}
    if offer:
        return {"action": "CHOOSE_ONE", "option": "reborn"}
    if me["hand"] and len(me["board"]) < 7:
        return {"action": "PLAY", "instance_id": me["hand"][0]["instance_id"]}
    affordable = [card for card in me["shop"] if card and card["cost"] <= me["gold"]]
    if affordable and len(me["hand"]) < 10:
        best = max(affordable, key=lambda card: card["attack"] + card["health"])
        return {"action": "BUY", "shop_slot": best["slot"]}
    return {"action": "READY"}


async def main(url: str = "http://127.0.0.1:8888", room: str | None = None) -> None:
    async with Endpoint(url) as endpoint, connect(endpoint, patience=5) as client:
        await client.join(name="My bot", room=room, bots=None if room else 3)
        ending = await client.play(choose)
        print(f"Finished in place {ending['place']} of 4.")


if __name__ == "__main__":
    trio.run(main, *sys.argv[1:])
