"""Checks on the names that clients send: of rooms, and of themselves."""

import re
import unicodedata

from gamehall.refusal import Refusal, no_such_room

ROOM_ID = re.compile("[0-9a-f]{32}")


def as_room_id(text: str) -> str:
    """For an id from a client, which could otherwise pass for one of the game's own keys."""
    if not ROOM_ID.fullmatch(text):
        raise no_such_room()
    return text


def tidy_name(field: str, text: str, longest: int) -> str:
    """One line as a person typed it, trimmed and perhaps empty. Raises a `bad_request` refusal."""
    name = unicodedata.normalize("NFC", text).strip()
    if len(name) > longest:
        raise Refusal("bad_request", f"{field} can have {longest} characters at most.")
    if any(unicodedata.category(letter) in ("Cc", "Zl", "Zp") for letter in name):
        raise Refusal("bad_request", f"{field} must be one line, with no control characters.")
    return name
