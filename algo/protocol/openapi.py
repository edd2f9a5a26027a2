"""The OpenAPI 3.1 description of Algo's HTTP API."""

from collections.abc import Collection
from functools import cache
from typing import Any

import orjson

from algo.protocol import requests
from algo.protocol.session import COOKIE
from algo.rules.state import CARDS, HAND_SIZES
from gamehall import ROOM_ID

type Json = dict[str, Any]


def _integer(minimum: int, maximum: int | None = None) -> Json:
    return {"type": "integer", "minimum": minimum} | ({"maximum": maximum} if maximum else {})


def _list(items: Json) -> Json:
    return {"type": "array", "items": items}


def _tuple(*items: Json) -> Json:
    return {"type": "array", "prefixItems": items, "minItems": len(items), "maxItems": len(items)}


def _or_null(*options: Json) -> Json:
    return {"anyOf": [*options, {"type": "null"}]}


def _object(optional: Json | None = None, /, **required: Json) -> Json:
    return {"type": "object", "properties": required | (optional or {}), "required": [*required]}


def _ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


_BOOLEAN = {"type": "boolean"}
_STRING = {"type": "string"}
_HEX = {"type": "string", "pattern": f"^{ROOM_ID.pattern}$"}
_VALUE = _integer(0, CARDS - 1)
_INDEX = _integer(1)
_PLAYER = _integer(1, max(HAND_SIZES))
_SIZE = _integer(min(HAND_SIZES), max(HAND_SIZES))
_SECONDS = _integer(requests.MIN_TURN_SECONDS, requests.MAX_TURN_SECONDS)
_NAME = {"type": "string", "minLength": 1, "maxLength": requests.MAX_NAME_LENGTH}
_ATTACK = {"target_player": _PLAYER, "target_hand_index": _INDEX, "guess": _VALUE}


def _schemas() -> Json:
    details = {
        "num_players": _SIZE,
        "your_index": _or_null(_PLAYER),
        "names": _list(_or_null(_NAME)),
        "computers": _list(_BOOLEAN),
        "connected": _list(_BOOLEAN),
        "turn_seconds": _or_null(_SECONDS),
        "seconds_left": _or_null({"type": "number", "minimum": 0}),
        "clock_running": _BOOLEAN,
        "covering": _BOOLEAN,
        "replaceable": _or_null(_PLAYER),
        "misses": {"type": "object", "additionalProperties": _list(_VALUE)},
        "history_length": _integer(0),
        "rematch": _or_null(_HEX),
    }
    waiting = _object(
        details,
        status={"const": "not_started"},
        registered=_integer(0),
        nplayers=_SIZE,
        num_players=_SIZE,
        your_index=_or_null(_PLAYER),
    )
    playing = _object(details, status={"const": "playing"}, board=_ref("Board"))
    private = {
        "your_player_index": _PLAYER,
        "your_hand": _list(_VALUE),
        "your_attacker_card_from_deck": _or_null(_VALUE),
    }
    public = {
        "player_registered": _integer(0),
        "game_started": _ref("Board"),
        "attacked": _object(board=_ref("Board"), **_ATTACK, result=_BOOLEAN),
        "stayed": _ref("Board"),
        "attacker_card_chosen": _INDEX,
        "game_finished": _PLAYER,
    }
    own = {"your_hand": _list(_VALUE), "your_turn": _or_null(_VALUE), "room": _ref("Room")}
    return {
        "Card": _tuple(_VALUE, _BOOLEAN, _HEX)
        | {"description": "The value (only `value % 2` if face down), face down, and the UUID."},
        "Board": _object(
            private,
            can_stay=_BOOLEAN,
            current_turn=_PLAYER,
            num_players=_SIZE,
            next_turn=_or_null(_PLAYER),
            winner=_or_null(_PLAYER),
            hands=_list(_list(_ref("Card"))),
            deck_top=_or_null(_ref("Card")),
            attacker_card=_or_null(
                _tuple({"const": 1}, _ref("Card")), _tuple({"const": 2}, _INDEX)
            ),
        ),
        "Room": {"oneOf": [waiting, playing]},
        "PublicEvent": {"oneOf": _frames(public)},
        "Event": {"oneOf": [_ref("PublicEvent"), *_frames(own)]},
        "Error": _object(error=_STRING, message=_STRING),
    }


def _frames(details: Json) -> list[Json]:
    return [_tuple({"const": name}, detail) for name, detail in details.items()]


def _content(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}


_ERRORS = {
    "400": "A bad body, or a request that the rules refuse.",
    "403": "The session has no seat here, or the request came from another site.",
    "404": "There is no such room.",
    "429": "Too many requests.",
    "503": "The server is full or cannot save games. Send the request again later.",
}


def _operation(name: str, summary: str, answer: Json | None, without: Collection[str]) -> Json:
    responses = {"200": {"description": "OK", **_content(answer)}} if answer else {}
    for status, description in _ERRORS.items():
        if status not in without:
            responses[status] = {"description": description, **_content(_ref("Error"))}
    done = {} if answer else {"204": {"description": "Done."}}
    return {"operationId": name, "summary": summary, "responses": done | responses}


def _get(name: str, summary: str, answer: Json) -> Json:
    return _operation(name, summary, answer, without=("400", "403"))


def _post(
    name: str, summary: str, body: Json, answer: Json | None = None, without: Collection[str] = ()
) -> Json:
    key = {
        "name": "Idempotency-Key",
        "in": "header",
        "description": "The same request with the same key and cookie is applied only once.",
        "schema": {"type": "string", "minLength": 1, "maxLength": requests.MAX_KEY_LENGTH},
    }
    return _operation(name, summary, answer, without) | {
        "parameters": [key],
        "requestBody": {"required": bool(body["required"]), **_content(body)},
    }


def _paths() -> Json:
    details = {
        "name": "details",
        "in": "query",
        "description": "Asks for seats, clocks and wrong guesses too. Its value is not read.",
        "schema": _STRING,
    }
    room = _object(roomid=_HEX)
    actions = [
        _post("register", "Take a seat, and get the session cookie.", _object({"name": _NAME})),
        _post("attack", "Guess a card.", _object(**_ATTACK), _object(result=_BOOLEAN)),
        _post("stay", "End the turn after a right guess.", _object()),
        _post("choose_attacker_card", "Pick the card to risk.", _object(hand_index=_INDEX)),
        _post("bot", "Give the computer a free seat, or a player's.", _object({"player": _PLAYER})),
        _post("leave", "Free the seat, or hand it to the computer.", _object()),
        _post("rematch", "Offer the next game's room. The first offer stands.", room, room),
    ]
    listen = {
        "operationId": "listen",
        "summary": "A WebSocket on which each text frame is an `Event`.",
        "parameters": [details],
        "responses": {"101": {"description": "Connected."}, "404": {"description": _ERRORS["404"]}},
    }
    show = _get("show_room", "The room, as this session may see it.", _ref("Room"))
    history = _get("history", "Every public event so far.", _list(_ref("PublicEvent")))
    in_room = {
        "": {"get": show | {"parameters": [details]}},
        **{f"/{action['operationId']}": {"post": action} for action in actions},
        "/history": {"get": history},
        "/ws": {"get": listen},
    }
    setup = _object({"turn_seconds": _SECONDS}, num_players=_SIZE)
    room_id = {"name": "roomid", "in": "path", "required": True, "schema": _HEX}
    return {"/room": {"post": _post("create_room", "Make a room.", setup, room, ["404"])}} | {
        f"/room/{{roomid}}{path}": {"parameters": [room_id], **item}
        for path, item in in_room.items()
    }


@cache
def document() -> bytes:
    about = "A deduction game for 2 to 4 players. Players and places in a hand count from 1."
    return orjson.dumps(
        {
            "openapi": "3.1.0",
            "info": {"title": "Algo", "version": "1", "description": about},
            # Relative to this document, so that it holds under any path prefix.
            "servers": [{"url": "../v1"}],
            "security": [{"session": []}, {}],
            "paths": _paths(),
            "components": {
                "schemas": _schemas(),
                "securitySchemes": {"session": {"type": "apiKey", "in": "cookie", "name": COOKIE}},
            },
        }
    )
