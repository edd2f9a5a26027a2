"""JSON that a person wrote, read so that each mistake is named with its place."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any, BinaryIO

MOST_BYTES = 16 << 20

_NOT_SPACE = re.compile(r"\S")
_SURROGATE = re.compile("[\ud800-\udfff]")


class BadFile(Exception):
    """Its message leads from the outside in, to the cause."""


@contextmanager
def inside(place: str) -> Iterator[None]:
    try:
        yield
    except BadFile as error:
        raise BadFile(f"{place}: {error}") from None


def read_json_values(file: BinaryIO) -> list[Any]:
    """The JSON values in a file: usually one, or a recording with one message a line."""
    data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise BadFile(f"it is larger than the limit of {MOST_BYTES >> 20} MiB")
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    values = []
    try:
        text = data.decode(json.detect_encoding(data))
        at = 0
        while start := _NOT_SPACE.search(text, at):
            value, at = decoder.raw_decode(text, start.start())
            values.append(value)
    except UnicodeDecodeError as error:
        raise BadFile(f"byte {error.start} is not UTF-8 text; save the file as UTF-8") from None
    except RecursionError:
        raise BadFile("its brackets are nested too deeply") from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        found = error.doc[error.pos : error.pos + 20].partition("\n")[0]
        at_text = f", at {shown(found)}" if found else ""
        raise BadFile(f"{place} is not valid JSON{at_text}: {error.msg}") from None
    except ValueError:
        raise BadFile("it has a number with thousands of digits") from None
    if not values:
        raise BadFile("it is empty")
    return values


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise BadFile(f"one object has the field {shown(key)} twice")
        fields[key] = value
    return fields


# Values


def shown(value: object) -> str:
    if isinstance(value, list | dict):
        return _KINDS[type(value)]
    text = json.dumps(value, ensure_ascii=not str(value).isprintable())
    return text if len(text) <= 60 else text[:60] + "..."


_KINDS: dict[type, str] = {
    dict: "an object",
    list: "a list",
    str: "a string",
    bool: "true or false",
}


def expect[T](value: object, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        raise BadFile(f"{what} must be {_KINDS[kind]}, not {shown(value)}")
    if isinstance(value, str) and _SURROGATE.search(value):
        raise BadFile(f"{what} has a broken \\u escape: {shown(value)}")
    return value


def required(fields: dict[str, Any], key: str) -> Any:
    if key not in fields:
        raise BadFile(f'"{key}" is missing')
    return fields[key]


def whole_number(value: object, what: str, lowest: int, highest: int) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not int or not lowest <= value <= highest:
        bounds = f"from {lowest:,} to {highest:,}"
        raise BadFile(f"{what} must be a whole number {bounds}, not {shown(value)}")
    return value


def only_known(fields: dict[str, Any], known: Collection[str]) -> None:
    """A misspelt field must not quietly turn into a default."""
    for key in fields:
        if key not in known:
            raise _unknown("field", key, known)


def _unknown(what: str, word: str, known: Collection[str]) -> BadFile:
    spellings = {_folded(option): option for option in known}
    close = get_close_matches(_folded(word[:60]), spellings, n=1)
    close = close or [option for option in spellings if _folded(word) in option][:1]
    hint = f'; did you mean "{spellings[close[0]]}"?' if close else ""
    return BadFile(f"unknown {what} {shown(word)}{hint}")


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


class Names[T]:
    """Finds things by name, whatever its case, spaces and punctuation."""

    def __init__(self, what: str, named: dict[str, T]) -> None:
        self.what = what
        self.names = list(named)
        self.folded = {_folded(name): value for name, value in named.items()}

    def get(self, name: str) -> T | None:
        return self.folded.get(_folded(name))

    def find(self, name: object) -> T:
        name = expect(name, str, f"a {self.what}")
        if (value := self.get(name)) is None:
            raise _unknown(self.what, name, self.names)
        return value
