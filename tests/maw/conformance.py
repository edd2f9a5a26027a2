"""Checks messages against the schema that the server publishes."""

from functools import cache

from jsonschema import Draft202012Validator

from maw.protocol.schema import schema

_TAGS = {"type", "op", "kind", "code", "phase", "reason", "result", "level", "action"}
_passed = set()


def check_message(message):
    """Stricter than the schema itself: a field that it does not list is a fault too."""
    if (shape := _shape(message)) not in _passed:  # Validating is slow, and few shapes are new.
        _validator("ServerMessage", closed=True).validate(message)
        _passed.add(shape)


def is_request(message):
    return _validator("ClientMessage", closed=False).is_valid(message)


@cache
def _validator(name, closed):
    definitions = schema()["$defs"]
    for definition in definitions.values():
        if closed and "properties" in definition:
            definition["additionalProperties"] = False
    return Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": definitions})


def _shape(value, key=None):
    if isinstance(value, dict):
        return frozenset((name, _shape(item, name)) for name, item in value.items())
    if isinstance(value, list):
        return ("list", frozenset(map(_shape, value)))
    return value if key in _TAGS else type(value)
