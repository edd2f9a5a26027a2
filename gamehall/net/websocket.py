"""A WebSocket as a game's handler sees it, over the sans-I/O core of `websockets`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

import trio
import websockets.http11
from websockets.datastructures import Headers
from websockets.exceptions import InvalidHandshake, PayloadTooBig
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import Protocol, Side, State
from websockets.server import ServerProtocol

from gamehall.log import log
from gamehall.net.http import Request
from gamehall.net.packet import Packet
from gamehall.refusal import Refusal, rate_limited

if TYPE_CHECKING:
    from gamehall.net.connection import Connection
    from gamehall.rooms.seat import Seat

PING_AFTER_SECONDS = 15.0
PONG_SECONDS = 10.0
_REASON_BYTES = 123
_PARTING_BYTES = 16 * 1024
"""How far to look for the peer's close frame. The rest of a flood is not worth parsing."""
_CLOSE_CODES = {415: 1003, 500: 1011, 503: 1013}
_HANDSHAKE_HEADERS = ("connection", "upgrade", "sec-websocket-key", "sec-websocket-version")
_TEXT, _BINARY, _CONTINUATION, _OPEN = Opcode.TEXT, Opcode.BINARY, Opcode.CONT, State.OPEN

_handshaker = ServerProtocol()


class Disconnected(Exception):
    """The connection is over. Let it propagate: the core tidies up."""


class Socket:
    """The 101 answer waits for the first use, so that a handler can still refuse over HTTP."""

    __slots__ = (
        "_accept_key", "_binary", "_connection", "_fragments", "_frames", "_heard", "_pinged",
        "_protocol", "_wire", "accepted", "last_message", "last_words", "request", "seat",
    )  # fmt: skip

    def __init__(self, connection: Connection, request: Request, early: bytes) -> None:
        """Raises a refusal if the request is no valid handshake."""
        self.request = request
        self.accepted = False
        self.seat: Seat[Any] | None = None
        self.last_message: bytes | None = None
        """What the latest `receive` gave, or refused."""
        self.last_words: Callable[[str], Packet] | None = None
        """What to say just before the server closes the socket, given the reason."""
        self._accept_key = _accept_key(request)
        self._connection, self._wire = connection, connection.wire
        self._protocol = Protocol(Side.SERVER, max_size=connection.limits.message_bytes)
        self._protocol.receive_data(early)
        self._frames = self._received()
        self._fragments: list[bytes] = []
        self._binary = self._pinged = False
        self._heard = trio.current_time()

    async def accept(self) -> None:
        """From here on, keep receiving: that is how the peer's answers to pings are heard."""
        self._accept()

    async def receive(self) -> bytes:
        """The next text message. Safe to cancel.

        Raises `Disconnected`, or a refusal for a binary message or one over the rate limit; the
        socket stays usable after a refusal.
        """
        self.last_message = None
        if not self.accepted:
            self._accept()
        connection, protocol = self._connection, self._protocol
        while True:
            while self._frames and not connection.closing:
                frame = self._frames.pop()
                allowed = connection.allow(self._heard)
                if (message := self._assemble(frame)) is not None:
                    self.last_message = message
                    if not allowed:
                        raise connection.counted(self.request, rate_limited("messages"))
                    if self._binary:
                        raise Refusal("binary_frame", "Send text frames, not binary ones.", 415)
                    return message
            if connection.closing or protocol.state is not _OPEN:
                raise Disconnected
            if connection.excess or self._wire.unsent:
                await connection.hold_back()
                if connection.closing:
                    raise Disconnected
            if not (data := await self._wire.read()):
                raise Disconnected
            self._heard, self._pinged = trio.current_time(), False
            protocol.receive_data(data)
            self._frames = self._received()
            if protocol.writes:
                self._flush()

    async def ignore(self) -> None:
        """Discard whatever arrives, until `Disconnected`."""
        while True:
            try:
                await self.receive()
            except Refusal:
                continue

    async def send(self, packet: Packet) -> None:
        """Waits while the peer is not reading. Once the socket is closing, it says nothing."""
        if not self.accepted:
            self._accept()
        if self._protocol.state is _OPEN:
            self._wire.write(packet)
            if self._wire.unsent:
                await self._wire.drain()

    def close(self, code: int, reason: str) -> None:
        """Begin the closing handshake. A peer that does not finish it is cut off."""
        self._accept()
        if self._protocol.state is _OPEN:
            self._say_last_words(reason)
            self._protocol.send_close(code, reason.encode()[:_REASON_BYTES].decode(errors="ignore"))
            self._flush()
        self._connection.begin_closing()

    def refuse(self, refusal: Refusal) -> None:
        self.last_words = self.last_words if refusal.status == 500 else None
        reason = "error" if refusal.status == 500 else refusal.message
        self.close(_CLOSE_CODES.get(refusal.status, CloseCode.POLICY_VIOLATION), reason)

    def drop(self, reason: str) -> None:
        """Say why, in case the peer can hear, but do not wait for it."""
        self._connection.count_drop(reason)
        self.close(CloseCode.INTERNAL_ERROR, reason)
        self._wire.close()

    async def await_peers_close(self) -> None:
        await self._wire.drain()
        protocol, patience = self._protocol, _PARTING_BYTES
        if fault := protocol.parser_exc:
            too_large = isinstance(fault, PayloadTooBig)
            self._connection.count_drop("too_large" if too_large else "bad_frame")
        while not protocol.eof_sent and patience > 0 and (data := await self._wire.read()):
            patience -= len(data)
            protocol.receive_data(data)

    def release(self) -> None:
        self.last_words = None  # It often refers back to this socket.
        break_cycles(self._protocol)

    def _accept(self) -> None:
        if self.accepted:
            return
        self.accepted = True
        self._wire.write(
            b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Accept: %s\r\n\r\n" % self._accept_key.encode()
        )
        self._flush()
        self._connection.alarm.set(trio.current_time() + PING_AFTER_SECONDS, self._check_pulse)

    def _say_last_words(self, reason: str) -> None:
        try:
            if self.last_words:
                self._wire.write(self.last_words(reason))
        except Exception:  # A game's code, which may be running in the watchdog's task.
            log().exception("last words failed", game=self.request.site.name)

    def _assemble(self, frame: Frame) -> bytes | None:
        if frame.opcode is _TEXT or frame.opcode is _BINARY:
            self._binary = frame.opcode is _BINARY
        elif frame.opcode is not _CONTINUATION:
            return None
        message = bytes(frame.data)
        if not frame.fin:
            if message:  # Empty ones count towards no limit.
                self._fragments.append(message)
            return None
        if self._fragments:
            message, self._fragments = b"".join([*self._fragments, message]), []
        if not (self._binary or message.isascii()):
            try:
                message.decode()
            except UnicodeDecodeError:
                self.last_words = None
                self.close(CloseCode.INVALID_DATA, "A text frame must be UTF-8.")
                return None
        return message

    def _received(self) -> list[Frame]:
        """Newest first, to pop from the end."""
        return cast("list[Frame]", self._protocol.events_received()[::-1])

    def _flush(self) -> None:
        self._wire.write(b"".join(self._protocol.data_to_send()))

    def _check_pulse(self) -> None:
        now, alarm = trio.current_time(), self._connection.alarm
        if self._pinged:
            self.drop("timeout")
        elif now < self._heard + PING_AFTER_SECONDS:
            alarm.set(self._heard + PING_AFTER_SECONDS, self._check_pulse)
        else:
            self._pinged = True
            if self._protocol.state is _OPEN:
                self._protocol.send_ping(b"")
                self._flush()
            alarm.set(now + PONG_SECONDS, self._check_pulse)


def break_cycles(protocol: Protocol) -> None:
    """Once it is done with, so that its buffers are freed without a collection."""
    protocol.parser.close()
    protocol.parser_exc = protocol.handshake_exc = None


def _accept_key(request: Request) -> str:
    try:
        headers = Headers({name: request.headers.get(name, "") for name in _HANDSHAKE_HEADERS})
        handshake = websockets.http11.Request(
            request.path, headers, method=request.method, protocol=f"HTTP/{request.version}"
        )
        return _handshaker.process_request(handshake)[0]
    except (InvalidHandshake, ValueError) as error:
        raise Refusal("bad_handshake", f"That is no WebSocket handshake: {error}.") from None
