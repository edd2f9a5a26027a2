"""Holding JSON to the OpenAPI document."""

import orjson
from jsonschema import Draft202012Validator

from algo.protocol import openapi

DOCUMENT = orjson.loads(openapi.document())
OPERATIONS = {
    (method.upper(), path): operation
    for path, item in DOCUMENT["paths"].items()
    for method, operation in item.items()
    if method != "parameters"
}


def closed(schema):
    """The same, but that an undescribed field is an error."""
    if isinstance(schema, list):
        return [closed(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    shut = {"additionalProperties": False} if "properties" in schema else {}
    return {key: closed(part) for key, part in schema.items()} | shut


def check(value, schema):
    Draft202012Validator(closed(schema | {"components": DOCUMENT["components"]})).validate(value)


def check_body(body, described):
    assert ("content" in described) == bool(body)
    if body:
        check(orjson.loads(body), described["content"]["application/json"]["schema"])
