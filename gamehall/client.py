"""The base of every Python client: HTTP requests and WebSockets to one address."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any, Self, cast
from urllib.parse import urlsplit

import attrs
import httptools
import orjson
import trio
import trio_websocket

from gamehall.timing import backoff, until

HANDSHAKE_SECONDS = 30.0
CLOSE_SECONDS = 2.0
REUSE_SECONDS = 30.0
QUEUED_MESSAGES = 100_000  # With its queue full, trio-websocket stops answering pings.


@attrs.define
class Reply:
    status: int = 0
    headers: dict[str, str] = attrs.Factory(dict)
    body: bytes = b""
    complete: bool = attrs.field(default=False, repr=False)

    def json(self) -> Any:
        return orjson.loads(self.body)

    def on_header(self, name: bytes, value: bytes) -> None:
        self.headers[name.decode("latin-1").lower()] = value.decode("latin-1")

    def on_headers_complete(self) -> None:
        self.status = -1

    def on_body(self, part: bytes) -> None:
        self.body += part

    def on_message_complete(self) -> None:
        self.complete = True


class Endpoint:
    """A server, or one game on it. Close it, or use `async with`, to let idle connections go."""

    def __init__(
        self, url: str, connect: Callable[[], Awaitable[trio.abc.Stream]] | None = None
    ) -> None:
        """`url` may have a path prefix. `connect` replaces TCP, or TLS for an `https` URL."""
        self.url = url.rstrip("/")
        self._parts = urlsplit(self.url)
        if self._parts.scheme not in ("http", "https", "ws", "wss") or not self._parts.hostname:
            raise ValueError(f"{url!r} is not a URL such as http://127.0.0.1:8080")
        self.connect = connect or self._connect
        self._idle: list[tuple[trio.abc.Stream, float]] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        while self._idle:
            await trio.aclose_forcefully(self._idle.pop()[0])

    async def request(
        self, method: str, path: str, body: Any = None, *, headers: Mapping[str, str] | None = None
    ) -> Reply:
        """`body` is bytes or a JSON value. Raises `OSError` if no answer comes."""
        data = body if isinstance(body, bytes) else b"" if body is None else orjson.dumps(body)
        fields = {"host": self._parts.netloc, "content-length": str(len(data))}
        if data:
            fields["content-type"] = "application/json"
        fields |= {name.lower(): value for name, value in (headers or {}).items()}
        lines = [f"{method} {self._parts.path}{path} HTTP/1.1", *map(": ".join, fields.items())]
        stream, reply = await self._take_stream(), Reply()
        try:
            await stream.send_all("\r\n".join([*lines, "", ""]).encode("latin-1") + data)
            parser = httptools.HttpResponseParser(reply)
            while not (reply.complete or (reply.status and method == "HEAD")):
                if not (received := await stream.receive_some()):
                    raise ConnectionResetError("the server closed the connection")
                parser.feed_data(received)
            reply.status = parser.get_status_code()
        except (trio.BrokenResourceError, httptools.HttpParserError) as error:
            raise ConnectionResetError(str(error)) from error
        finally:
            if reply.complete and reply.headers.get("connection") != "close":
                self._idle.append((stream, trio.current_time()))
            else:
                await trio.aclose_forcefully(stream)
        return reply

    @asynccontextmanager
    async def websocket(
        self, path: str, *, headers: Mapping[str, str] | None = None, queue: int = QUEUED_MESSAGES
    ) -> AsyncIterator[trio_websocket.WebSocketConnection]:
        """Raises `OSError`, or `trio_websocket.ConnectionRejected` with the HTTP answer."""
        fields = [
            (name.encode(), value.encode("latin-1")) for name, value in (headers or {}).items()
        ]
        stream, leaving = await self.connect(), False
        try:
            async with trio.open_nursery() as nursery:
                with trio.move_on_after(HANDSHAKE_SECONDS) as handshake:
                    socket = await trio_websocket.wrap_client_stream(
                        nursery,
                        cast("trio.SocketStream", stream),
                        self._parts.netloc,
                        self._parts.path + path,
                        extra_headers=fields,
                        message_queue_size=queue,
                        max_message_size=2**26,
                    )
                if handshake.cancelled_caught:
                    raise TimeoutError("the server did not answer the WebSocket handshake")
                yield socket
                leaving = True
                with trio.move_on_after(CLOSE_SECONDS):
                    await socket.aclose()
                nursery.cancel_scope.cancel()
        except ExceptionGroup as group:
            # trio-websocket raises if a ping crosses our close, which by then harms nothing.
            if not leaving:
                # The nursery is our own affair: callers should catch just what they or we raised.
                raise group.exceptions[0] if len(group.exceptions) == 1 else group from None
        finally:
            await trio.aclose_forcefully(stream)

    async def _take_stream(self) -> trio.abc.Stream:
        while self._idle:
            stream, since = self._idle.pop()
            if trio.current_time() - since < REUSE_SECONDS and not _hung_up(stream):
                return stream
            await trio.aclose_forcefully(stream)
        return await self.connect()

    async def _connect(self) -> trio.abc.Stream:
        host, port = self._parts.hostname or "", self._parts.port
        if self._parts.scheme in ("https", "wss"):
            return await trio.open_ssl_over_tcp_stream(host, port or 443, https_compatible=True)
        return await trio.open_tcp_stream(host, port or 80)


async def pause(seconds: float) -> None:
    await until(trio.current_time() + seconds)


async def pause_after(failures: int) -> None:
    """Wait before trying again: longer after more failures in a row, up to a second."""
    await pause(backoff(failures, longest=1.0))


def _hung_up(stream: Any) -> bool:
    """An idle connection has nothing to read, unless the server has closed it."""
    socket = getattr(getattr(stream, "transport_stream", stream), "socket", None)
    return socket is not None and bool(socket.is_readable())
