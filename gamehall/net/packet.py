"""Outgoing WebSocket messages, framed once however many viewers get them."""

import orjson
from websockets.frames import Frame, Opcode

type Packet = bytes
"""Any number of whole text frames. Join packets with `+`; `b""` says nothing."""


def packet(text: bytes) -> Packet:
    return Frame(Opcode.TEXT, text).serialize(mask=False)


def json_packet(message: object) -> Packet:
    return packet(orjson.dumps(message))
