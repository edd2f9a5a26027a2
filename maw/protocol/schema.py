"""A JSON Schema of the protocol, made from the types of its messages and requests."""

from functools import cache
from types import NoneType
from typing import (
    Any,
    Literal,
    TypeAliasType,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

import attrs
import orjson

from maw.protocol import requests
from maw.protocol.messages import ArrayLog, Message
from maw.rules import payloads

type Schema = dict[str, Any]

_PLAIN = {str: "string", int: "integer", bool: "boolean", NoneType: "null"}
_LIMITS = {
    "request_id": {"maxLength": requests.ID_LENGTH},
    "nonce": {"maxLength": requests.ID_LENGTH},
    "name": {"maxLength": requests.NAME_LENGTH},
    "room": {"maxLength": requests.ROOM_LENGTH},
    "ticket": {"minLength": requests.TICKET_LENGTH},
    "bots": {"minimum": 0, "maximum": requests.MOST_BOTS},
}


@cache
def encoded_schema() -> bytes:
    return orjson.dumps(schema())


def schema() -> Schema:
    definitions: dict[str, Schema] = {}
    sent = [_describe(Message, definitions), _describe(ArrayLog, definitions)]
    definitions["ServerMessage"] = {"anyOf": sent}
    kinds = dict.fromkeys(requests.ACTIONS.values())
    definitions["ClientMessage"] = {"anyOf": [_request(kind, definitions) for kind in kinds]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Maw",
        "description": "One text frame, in either direction. Ignore fields that you do not know.",
        "anyOf": [_reference("ServerMessage"), _reference("ClientMessage")],
        "$defs": definitions,
    }


def _describe(kind: Any, definitions: dict[str, Schema]) -> Schema:
    if isinstance(kind, TypeAliasType) or is_typeddict(kind):
        if kind.__name__ not in definitions:
            definitions[kind.__name__] = _define(kind, definitions)
        return _reference(kind.__name__)
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin is Union:
        return {"anyOf": [_describe(option, definitions) for option in arguments]}
    if origin is list:
        return {"type": "array", "items": _describe(arguments[0], definitions)}
    if origin is dict:
        return {"type": "object", "additionalProperties": _describe(arguments[1], definitions)}
    return {} if kind is Any else {"type": _PLAIN[kind]}


def _define(kind: Any, definitions: dict[str, Schema]) -> Schema:
    if isinstance(kind, TypeAliasType):
        return _describe(kind.__value__, definitions)
    properties = {name: _describe(hint, definitions) for name, hint in get_type_hints(kind).items()}
    required = [name for name in properties if name in kind.__required_keys__]
    if kind.__module__ == payloads.__name__ and "player_id" in properties:
        properties["player"] = {"enum": ["player", "opponent"], "description": "Array form only."}
    return {"type": "object", "properties": properties, "required": required}


def _request(kind: type, definitions: dict[str, Schema]) -> Schema:
    """A payload's fields may stand in `payload`, or flat beside `action`."""
    payload, envelope = _fields(kind, definitions), _fields(requests.Envelope, definitions)
    names = [name for name, named in requests.ACTIONS.items() if named is kind]
    envelope["properties"]["action"] = {"enum": names}
    definitions[f"{kind.__name__}Payload"] = payload
    flat = _reference(f"{kind.__name__}Payload")
    nested = {"properties": {"payload": flat}, "required": ["payload"]}
    definitions[f"{kind.__name__}Request"] = {**envelope, "anyOf": [nested, flat]}
    return _reference(f"{kind.__name__}Request")


def _fields(kind: Any, definitions: dict[str, Schema]) -> Schema:
    hints, fields = get_type_hints(kind), attrs.fields(kind)
    return {
        "type": "object",
        "properties": {
            field.name: _describe(hints[field.name], definitions) | _LIMITS.get(field.name, {})
            for field in fields
        },
        "required": [field.name for field in fields if field.default is attrs.NOTHING],
    }


def _reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}
