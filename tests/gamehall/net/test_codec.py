"""Clients' JSON becomes exactly the declared types, or a refusal that names the field."""

from typing import Literal

import attrs
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamehall import Refusal, parse_object, structure


@attrs.frozen
class Inner:
    needed: int


@attrs.frozen
class Message:
    count: int = attrs.field(default=0, validator=attrs.validators.ge(0))
    flag: bool = False
    name: str = ""
    share: float = 0.0
    maybe: int | None = None
    choice: Literal[1, "two"] = 1
    inner: Inner | None = None
    inners: list[Inner] = attrs.Factory(list)
    many: tuple[int, ...] = ()
    pair: tuple[int, str] = (0, "")
    tags: frozenset[str] = frozenset()
    scores: dict[str, int] = attrs.Factory(dict)


def is_int(value):
    return type(value) is int


def is_inner(value):
    return type(value) is dict and is_int(value.get("needed"))


def list_of(fits):
    return lambda value: type(value) is list and all(map(fits, value))


FITS = {
    "count": lambda value: is_int(value) and value >= 0,
    "flag": lambda value: type(value) is bool,
    "name": lambda value: type(value) is str,
    "share": lambda value: type(value) in (int, float),
    "maybe": lambda value: value is None or is_int(value),
    "choice": lambda value: value == "two" or (is_int(value) and value == 1),
    "inner": lambda value: value is None or is_inner(value),
    "inners": list_of(is_inner),
    "many": list_of(is_int),
    "pair": lambda value: type(value) is list and list(map(type, value)) == [int, str],
    "tags": list_of(lambda value: type(value) is str),
    "scores": lambda value: type(value) is dict and all(map(is_int, value.values())),
}
LOOKALIKES = st.sampled_from([1, 1.0, True, "1", " 1_0", "nan", "false", "two", "", "\0"])
JSON = st.recursive(
    LOOKALIKES | st.none() | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("needed"), inner),
    max_leaves=4,
)


@pytest.mark.parametrize("field", FITS)
@given(value=JSON)
def test_a_field_takes_its_own_type_and_nothing_else(field, value):
    parsed = parse_object(orjson.dumps({field: value, "unknown": value}))
    try:
        structure(parsed, Message)
    except Refusal as refusal:
        assert not FITS[field](parsed[field])
        assert (refusal.code, refusal.status) == ("bad_request", 400)
        assert field in refusal.message
    else:
        assert FITS[field](parsed[field])


def test_values_arrive_as_they_were_sent():
    sent = b"""{"count": 3, "flag": true, "name": "a\\u0000", "share": 2, "choice": "two",
        "inners": [{"needed": 1}], "many": [1, 2, 3], "pair": [1, "a"], "tags": ["a"],
        "scores": {"a": 1}}"""
    assert structure(parse_object(sent), Message) == Message(
        3, True, "a\0", 2.0, None, "two", None, [Inner(1)], (1, 2, 3), (1, "a"), {"a"}, {"a": 1}
    )


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        ({"count": 10**30 * 1.0}, "count must be an integer."),
        ({"count": -1}, "'count' must be >= 0: -1."),
        ({"share": "nan"}, "share must be a number."),
        ({"choice": True}, "choice must be one of 1, two."),
        ({"inner": {}}, "inner.needed is missing."),
        ({"inners": [{"needed": 1}, {"needed": None}]}, "inners[1].needed must be an integer."),
        ({"tags": "abc"}, "tags must be a list."),
        ({"scores": []}, "scores must be a JSON object."),
    ],
)
def test_a_refusal_names_the_field_and_the_cause(sent, message):
    with pytest.raises(Refusal) as refused:
        structure(sent, Message)
    assert refused.value.message == message


PIECES = [b"{", b"}", b"[", b"]", b":", b",", b'"a"', b'"', b"1e999", b"9" * 30, b"NaN", b"null"]
PIECES += [b"\\ud800", b"\xff", b"\0", b"\xef\xbb\xbf", b"[" * 2000, b'{"a":']


@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=3), max_size=8).map(b"".join))
def test_any_bytes_are_an_object_or_a_refusal_that_can_be_sent(data):
    try:
        assert type(parse_object(data)) is dict
    except Refusal as refusal:
        assert b"JSON" in orjson.dumps(refusal.as_json())
