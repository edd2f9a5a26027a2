"""The client's half of `deltas`: a state and a delta give the next state."""

from typing import Any, cast

from maw.protocol.messages import FullGameState, StateDelta

type Json = dict[str, Any]


def apply_delta(state: FullGameState, delta: StateDelta) -> FullGameState:
    """Changes neither argument, so an earlier state can be kept to compare with."""
    players: dict[str, Json] = {player["player_id"]: dict(player) for player in state["players"]}
    phase = state["phase"]
    for op in delta["events"]:
        if op["op"] == "phase":
            phase = op["value"]
        elif op["op"] != "log" and op["player_id"] in players:
            player = players[op["player_id"]]
            player.update(_changes(player, cast("Json", op)))
    return cast("FullGameState", {**state, "phase": phase, "players": list(players.values())})


def _changes(player: Json, op: Json) -> Json:
    match op["op"]:
        case "gold":
            return {"gold": op["value"]}
        case "timer_tick":
            return {"timer_ms": op["value"]}
        case "hero_health" | "armor":
            key = op["op"].removeprefix("hero_")
            return {key: op["value"], "hero": {**player["hero"], key: op["value"]}}
        case "freeze_state":
            return {"flags": {**player["flags"], "shop_frozen": op["value"]}}
        case "player_update":
            return cast("Json", op["fields"])
        case "shop_update":
            shop = list(player["shop"])
            for slot in op["slots"]:
                shop[slot["index"]] = slot["card_id"] and _without(slot, "index")
            return {"shop": shop}
        case "hand_add":
            return {"hand": [*player["hand"], op["card"]]}
        case "hand_remove":
            kept = (card for card in player["hand"] if card["instance_id"] != op["instance_id"])
            return {"hand": [{**card, "hand_index": index} for index, card in enumerate(kept)]}
        case "board_insert" | "board_update" | "board_remove":
            board = [card for card in player["board"] if card["slot"] != op["slot"]]
            if op["op"] != "board_remove":
                board.append(_without(op, "op", "player_id", "meta"))
            return {"board": sorted(board, key=lambda card: card["slot"])}
    return {}


def _without(fields: Json, *keys: str) -> Json:
    return {key: value for key, value in fields.items() if key not in keys}
