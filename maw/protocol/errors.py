"""Refusals as Maw's `error` message."""

from typing import cast

from gamehall import Packet, Refusal, json_packet
from maw.protocol.messages import Error, ErrorCode

RETRYABLE = frozenset({"STATE_MISMATCH", "RATE_LIMITED", "SERVER_FULL", "STORE_UNAVAILABLE"})
_RENAMED = {"binary_frame": "BAD_REQUEST", "no_such_room": "AUTH_FAILED"}


def error_packet(refusal: Refusal, request_id: str | None) -> Packet:
    """The core's other codes are Maw's in lower case."""
    code = cast("ErrorCode", _RENAMED.get(refusal.code, refusal.code.upper()))
    error: Error = {
        "type": "error",
        "code": code,
        "message": refusal.message,
        "request_id": request_id,
        "retryable": code in RETRYABLE,
    }
    return json_packet(error)
