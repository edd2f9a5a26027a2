"""Bodies and headers to typed commands."""

from collections.abc import Mapping

import attrs

from algo.rules.commands import (
    Action,
    Attack,
    ChooseAttacker,
    Leave,
    OfferRematch,
    Register,
    SeatComputer,
    Setup,
    Stay,
)
from algo.rules.state import HAND_SIZES
from gamehall import ROOM_ID, Refusal, fingerprint, parse_object, structure, tidy_name

ACTIONS: Mapping[str, type[Action]] = {
    "register": Register,
    "attack": Attack,
    "stay": Stay,
    "choose_attacker_card": ChooseAttacker,
    "bot": SeatComputer,
    "leave": Leave,
    "rematch": OfferRematch,
}
"""What is posted to each path under a room."""

MIN_TURN_SECONDS, MAX_TURN_SECONDS = 10, 3600
MAX_NAME_LENGTH = 24
MAX_KEY_LENGTH = 128


@attrs.frozen
class _NewRoom:
    num_players: int
    turn_seconds: int | None = None


def parse_setup(body: bytes, receipt: str | None) -> Setup:
    setup = _parse(body, _NewRoom)
    if setup.num_players not in HAND_SIZES:
        raise _bad(f"num_players must be from {min(HAND_SIZES)} to {max(HAND_SIZES)}.")
    seconds = setup.turn_seconds
    if seconds is not None and not MIN_TURN_SECONDS <= seconds <= MAX_TURN_SECONDS:
        raise _bad(f"turn_seconds must be from {MIN_TURN_SECONDS} to {MAX_TURN_SECONDS}.")
    return Setup(setup.num_players, seconds, receipt)


def parse_action(body: bytes, kind: type[Action]) -> Action:
    match action := _parse(body, kind):
        case Register(str(name)):
            return Register(_tidy_name(name))
        case OfferRematch(room_id) if not ROOM_ID.fullmatch(room_id):
            raise _bad("roomid must be 32 lower-case hex digits.")
    return action


def receipt_for(key: str, session: str | None, name: str, body: bytes) -> str:
    """What is the same for every sending of one session's request with one `Idempotency-Key`."""
    if not (0 < len(key) <= MAX_KEY_LENGTH and key.isascii()):
        raise _bad(f"Idempotency-Key must be 1 to {MAX_KEY_LENGTH} ASCII characters.")
    if session is None:
        message = "Idempotency-Key needs the session cookie. GET / gives you one."
        raise Refusal("no_session", message)
    return fingerprint(f"{session} {key!r} {name} {body.hex()}")


def _parse[T](body: bytes, into: type[T]) -> T:
    # Windows editors put a byte order mark before a file that curl then sends as it is.
    text = body.removeprefix(b"\xef\xbb\xbf").strip()
    return structure(parse_object(text) if text else {}, into)


def _tidy_name(name: str) -> str:
    if not (name := tidy_name("name", name, MAX_NAME_LENGTH)):
        raise _bad(f"name must be 1 to {MAX_NAME_LENGTH} characters.")
    return name


def _bad(message: str) -> Refusal:
    return Refusal("bad_request", message)
