"""The load generator's connections.

They run on uvloop and picows, not on the games' own clients, because one core of load has to
outrun one core of server. Otherwise the latencies would be the generator's.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from typing import Any, Self, cast

import attrs
import httptools
import orjson
import picows

from bench.servers import Server
from gamehall.load import Latencies


@attrs.frozen
class Cost:
    """What a stretch of work took."""

    done: int
    seconds: float
    cpu_seconds: float
    bytes_heard: int
    latencies: Latencies

    @property
    def microseconds_each(self) -> float:
        return 1e6 * self.cpu_seconds / self.done

    @property
    def bytes_each(self) -> float:
        return self.bytes_heard / self.done

    @property
    def cores(self) -> float:
        return self.cpu_seconds / self.seconds


class Crowd:
    """Everyone who is connected to one game of one server."""

    def __init__(self, server: Server, game: str) -> None:
        self.server = server
        self.port = server.ports[game]
        self.loop = asyncio.get_running_loop()
        self.latencies = Latencies()
        self.bytes_heard = 0
        self.connections: list[Link | Http] = []
        self.trouble: asyncio.Future[None] = self.loop.create_future()

    async def link[L: Link](self, link: L, path: str, headers: Mapping[str, str] = {}) -> L:
        self.connections.append(link)
        url = f"ws://127.0.0.1:{self.port}{path}"
        await picows.ws_connect(
            lambda: link, url, extra_headers=headers, websocket_handshake_timeout=60
        )
        return link

    async def http(self) -> Http:
        _, http = await self.loop.create_connection(lambda: Http(self), "127.0.0.1", self.port)
        self.connections.append(http)
        return http

    def answered(self, asked: float) -> None:
        """Count one unit of work, which began at that `perf_counter` time."""
        self.latencies.add(time.perf_counter() - asked)

    async def cost(self, work: Awaitable[object]) -> Cost:
        self.latencies, self.bytes_heard = Latencies(), 0
        began, cpu = time.perf_counter(), self.server.cpu_seconds()
        await work
        seconds, cpu = time.perf_counter() - began, self.server.cpu_seconds() - cpu
        latencies, self.latencies = self.latencies, Latencies()
        return Cost(len(latencies), seconds, cpu, self.bytes_heard, latencies)

    def fail(self, cause: str) -> None:
        """End the benchmark. A figure from a server that drops or refuses work means nothing."""
        if not self.trouble.done():
            log = self.server.log.read_text()[-2000:]
            self.trouble.set_exception(RuntimeError(f"{self.server.name}: {cause}\n{log}"))


@asynccontextmanager
async def gathered(server: Server, game: str) -> AsyncIterator[Crowd]:
    crowd = Crowd(server, game)

    async def watch() -> None:
        await crowd.trouble

    try:
        async with asyncio.TaskGroup() as tasks:
            watcher = tasks.create_task(watch())
            yield crowd
            watcher.cancel()
    finally:
        for connection in crowd.connections:
            connection.close()
    await at_rest(server)


async def at_rest(server: Server) -> None:
    """Wait until a server has cleared up, so that its work is not charged to the next."""
    for _ in range(100):
        before = server.cpu_seconds()
        await asyncio.sleep(0.1)
        if server.cpu_seconds() - before < 0.01:
            return


async def each[T, R](
    work: Callable[[T], Awaitable[R]], items: Iterable[T], at_once: int = 32
) -> list[R]:
    turns = asyncio.Semaphore(at_once)

    async def in_turn(item: T) -> R:
        async with turns:
            return await work(item)

    async with asyncio.TaskGroup() as tasks:
        started = [tasks.create_task(in_turn(item)) for item in items]
    return [task.result() for task in started]


async def fetch_for(seconds: float, crowd: Crowd, requests: list[tuple[Http, str]]) -> None:
    """Have each connection GET its path, over and over."""
    end = time.perf_counter() + seconds

    async def fetch(http: Http, path: str) -> None:
        while (asked := time.perf_counter()) < end:
            await http.get(path)
            crowd.answered(asked)

    await asyncio.gather(*(fetch(http, path) for http, path in requests))


class Link(picows.WSListener):
    """A WebSocket. A subclass says what it does with each message."""

    def __init__(self, crowd: Crowd) -> None:
        self.crowd = crowd
        self.closed = False
        self._transport: picows.WSTransport | None = None
        self._changed: asyncio.Future[None] | None = None

    def hear(self, message: bytes) -> None:
        pass

    def send(self, message: bytes, kind: picows.WSMsgType = picows.WSMsgType.TEXT) -> None:
        if self._transport and not self.closed:
            self._transport.send(kind, message)

    async def until(self, condition: Callable[[Self], object]) -> None:
        while not condition(self):
            self._changed = self.crowd.loop.create_future()
            await self._changed

    def close(self) -> None:
        if self._transport and not self.closed:
            self._transport.send_close(picows.WSCloseCode.OK)
            self._transport.disconnect()
        self.closed = True

    def on_ws_connected(self, transport: picows.WSTransport) -> None:
        self._transport = transport

    def on_ws_frame(self, transport: picows.WSTransport, frame: picows.WSFrame) -> None:
        if self.closed:
            return
        if frame.msg_type is picows.WSMsgType.CLOSE:
            self.crowd.fail(f"closed a socket: {frame.get_close_code()} {frame.get_close_reason()}")
            return
        self.crowd.bytes_heard += frame.payload_size
        try:
            self.hear(frame.get_payload_as_bytes())
        except Exception as error:
            self.crowd.fail(f"{error!r} on hearing {frame.get_payload_as_bytes()[:300]!r}")
        if self._changed and not self._changed.done():
            self._changed.set_result(None)

    def on_ws_disconnected(self, transport: picows.WSTransport) -> None:
        if not self.closed:
            self.crowd.fail("dropped a socket")


class Http(asyncio.Protocol):
    """One HTTP connection that is kept alive, and keeps its cookie."""

    def __init__(self, crowd: Crowd) -> None:
        self.cookie = ""
        self._crowd = crowd
        self._parser = httptools.HttpResponseParser(self)
        self._body: list[bytes] = []
        self._answer: asyncio.Future[bytes] | None = None

    async def get(self, path: str) -> bytes:
        return await self._request(f"GET {path}", "")

    async def post(self, path: str, value: object = None) -> Any:
        body = b"" if value is None else orjson.dumps(value)
        headers = f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
        return orjson.loads(await self._request(f"POST {path}", headers, body) or b"null")

    def close(self) -> None:
        self._transport.close()

    async def _request(self, line: str, headers: str, body: bytes = b"") -> bytes:
        if self._transport.is_closing():
            raise ConnectionError(f"The connection had closed before {line}.")
        if self.cookie:
            headers += f"Cookie: {self.cookie}\r\n"
        head = f"{line} HTTP/1.1\r\nHost: 127.0.0.1:{self._crowd.port}\r\n{headers}\r\n"
        self._answer = self._crowd.loop.create_future()
        self._transport.write(head.encode() + body)
        answer = await self._answer
        if (status := self._parser.get_status_code()) >= 300:
            raise RuntimeError(f"{self._crowd.server.name}: {line} got {status} {answer!r}")
        return answer

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)

    def connection_lost(self, error: Exception | None) -> None:
        if self._answer and not self._answer.done():
            self._crowd.fail("dropped a request")

    def data_received(self, data: bytes) -> None:
        self._crowd.bytes_heard += len(data)
        self._parser.feed_data(data)

    def on_header(self, name: bytes, value: bytes) -> None:
        if name.lower() == b"set-cookie":
            self.cookie = value.decode().partition(";")[0]

    def on_body(self, chunk: bytes) -> None:
        self._body.append(chunk)

    def on_message_complete(self) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_result(b"".join(self._body))
        self._body.clear()
