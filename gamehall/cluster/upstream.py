"""A relaying node's WebSocket to the owner, over the sans-I/O core of `websockets`.

It deals in whole reads, so that a fight's hundreds of frames go on to the client in one write.
"""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

import trio
from websockets.client import ClientProtocol
from websockets.frames import Close, CloseCode, Frame, Opcode
from websockets.http11 import Response
from websockets.protocol import Event, State
from websockets.uri import WebSocketURI, parse_uri

from gamehall.client import Endpoint
from gamehall.net.packet import Packet
from gamehall.net.websocket import break_cycles


class Rejected(Exception):
    def __init__(self, answer: Response) -> None:
        self.status, self.body = answer.status_code, bytes(answer.body)


class Upstream:
    """A broken connection raises nothing: `receive` comes to its end."""

    def __init__(self, address: WebSocketURI, stream: trio.abc.Stream) -> None:
        self._stream = stream
        self._protocol = ClientProtocol(address, max_size=None)
        self._events: list[Event] = []
        self._sending = trio.StrictFIFOLock()

    @property
    def farewell(self) -> Close | None:
        return self._protocol.close_rcvd

    async def shake_hands(self, headers: Mapping[str, str]) -> None:
        protocol = self._protocol
        request = protocol.connect()
        request.headers.update(headers)
        protocol.send_request(request)
        await self._flush()
        while not (self._events or protocol.handshake_exc):
            await self._read()
        if not (self._events and isinstance(answer := self._events.pop(0), Response)):
            raise ConnectionResetError("the handshake was not answered")
        if protocol.handshake_exc:
            raise Rejected(answer)

    async def receive(self) -> Packet | None:
        """Whatever has arrived, framed for the client. None at the end."""
        while True:
            events, self._events = self._events, []
            texts = [e for e in events if isinstance(e, Frame) and e.opcode is Opcode.TEXT]
            if texts:
                return b"".join([frame.serialize(mask=False) for frame in texts])
            if self.farewell or self._protocol.eof_sent:
                return None
            await self._read()

    async def send(self, message: bytes, *, binary: bool = False) -> None:
        if self._protocol.state is State.OPEN:
            (self._protocol.send_binary if binary else self._protocol.send_text)(message)
            await self._flush()

    async def close(self) -> None:
        if self._protocol.state is State.OPEN:
            self._protocol.send_close(CloseCode.NORMAL_CLOSURE)
            await self._flush()

    async def release(self) -> None:
        break_cycles(self._protocol)
        await trio.aclose_forcefully(self._stream)

    async def _read(self) -> None:
        try:
            data = await self._stream.receive_some()
        except trio.BrokenResourceError:
            data = b""
        if data:
            self._protocol.receive_data(data)
        else:
            self._protocol.receive_eof()
        self._events += self._protocol.events_received()
        await self._flush()

    async def _flush(self) -> None:
        if data := b"".join(self._protocol.data_to_send()):
            with suppress(trio.BrokenResourceError):
                async with self._sending:
                    await self._stream.send_all(data)


@asynccontextmanager
async def open_upstream(
    endpoint: Endpoint, target: str, headers: Mapping[str, str]
) -> AsyncIterator[Upstream]:
    """Raises `OSError` or `Rejected`."""
    parts = urlsplit(endpoint.url)
    address = parse_uri(f"ws://{parts.netloc}{parts.path}{target}")
    upstream = Upstream(address, await endpoint.connect())
    try:
        await upstream.shake_hands(headers)
        yield upstream
    finally:
        await upstream.release()
