"""Passing a request or a WebSocket on to the node that owns its room."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import quote, urlencode

import attrs
import orjson
import trio
from websockets.frames import CloseCode

from gamehall.client import CLOSE_SECONDS, Endpoint
from gamehall.cluster.upstream import Rejected, Upstream, open_upstream
from gamehall.hall import Hall
from gamehall.log import log
from gamehall.net.gate import RELAY_HEADER
from gamehall.net.http import Request, Response
from gamehall.net.websocket import Disconnected, Socket
from gamehall.refusal import Refusal, outcome_unknown, restarting, store_unavailable
from gamehall.rooms.ledger import stored_key
from gamehall.store.backend import Elsewhere, Node, StoreError
from gamehall.timing import until

PATIENCE_SECONDS = 9.0
RETRY_SECONDS = 0.2
MOST_HOPS = 8
MISDIRECTED = 421
_MEANT_FOR = "gamehall-node"
"""`ID TERM`. It stops a node that wakes from a pause acting on requests that were given up."""
_NOT_PASSED_ON = (
    "access-control-allow-", "cache-control", "connection", "content-length", "date", "expect",
    "host", "keep-alive", "sec-websocket-", "transfer-encoding", "upgrade", "vary",
    "x-content-type-options", "x-forwarded-",
)  # fmt: skip


class _Unreachable(Exception):
    """The owner has done nothing with it, so it can be tried again."""


class Relay:
    def __init__(self, hall: Hall, node: Node) -> None:
        self._hall, self._node = hall, node
        self._endpoints: dict[str, Endpoint] = {}
        self._scopes: dict[trio.CancelScope, str] = {}

    async def call(self, handler: Callable[[Any], Awaitable[Any]], given: Request | Socket) -> Any:
        """Run the handler here. If its room is elsewhere, run it again there."""
        request = given.request if isinstance(given, Socket) else given
        if (meant_for := request.headers.pop(_MEANT_FOR, None)) and not self._is(meant_for):
            raise Refusal("misdirected", "This is not that node, or not any more.", MISDIRECTED)
        try:
            return await handler(given)
        except Elsewhere as elsewhere:
            room_id, owner = elsewhere.room_id, elsewhere.owner
        if request.hops >= MOST_HOPS:
            raise restarting()  # A new connection starts from the front again.
        give_up = trio.current_time() + PATIENCE_SECONDS
        while trio.current_time() < give_up:
            with suppress(_Unreachable):
                if isinstance(given, Socket):
                    return await self._pass_socket(given, owner)
                return await self._pass_request(given, owner)
            await until(trio.current_time() + RETRY_SECONDS)
            owner = await self._owner_of(stored_key(request.site.name, room_id))
        log().warning("a live node cannot be reached; check its node_url", url=owner.url)
        raise restarting()

    def nodes_in_use(self) -> set[str]:
        return set(self._scopes.values())

    def give_up_on(self, dead: Iterable[str]) -> None:
        """A paused node keeps its sockets open. Only its lease shows that it has gone."""
        for node in dead:
            for scope in [scope for scope, owner in self._scopes.items() if owner == node]:
                scope.cancel()

    def _is(self, meant_for: str) -> bool:
        store = self._hall.store
        fit = trio.current_time() < store.leased_until and not self._hall.stopping
        return fit and meant_for == f"{self._node.id} {store.term}"

    async def _owner_of(self, key: str) -> Node:
        """With no other owner, it is us: one more hop runs the handler again from its start."""
        try:
            await self._hall.store.find(key)
        except Elsewhere as elsewhere:
            return elsewhere.owner
        except StoreError:
            raise store_unavailable() from None
        return attrs.evolve(self._node, term=self._hall.store.term)

    async def _pass_request(self, request: Request, owner: Node) -> Response:
        method = "GET" if request.method == "HEAD" else request.method
        reply = None
        with self._while_alive(owner) as endpoint:
            try:
                reply = await endpoint.request(
                    method, _target(request), request.body, headers=_headers(request, owner)
                )
            except OSError as error:
                if not isinstance(error, ConnectionResetError):  # It never connected.
                    raise _Unreachable from None
        if reply is None and method != "GET":
            raise outcome_unknown()
        if reply is None or reply.status == MISDIRECTED:
            raise _Unreachable
        content_type = reply.headers.pop("content-type", "")
        headers = list(_end_to_end(reply.headers).items())
        return Response(reply.body, reply.status, content_type, headers)

    async def _pass_socket(self, socket: Socket, owner: Node) -> None:
        request, reached = socket.request, False
        with self._while_alive(owner) as endpoint:
            try:
                headers = _headers(request, owner)
                async with open_upstream(endpoint, _target(request), headers) as upstream:
                    reached = True
                    await _splice(socket, upstream)
            except Rejected as rejected:
                if rejected.status != MISDIRECTED:
                    said = orjson.loads(rejected.body)
                    raise Refusal(said["error"], said["message"], rejected.status) from None
            except OSError:
                pass
        if not reached:
            raise _Unreachable
        socket.close(CloseCode.SERVICE_RESTART, "shutdown")

    @contextmanager
    def _while_alive(self, owner: Node) -> Iterator[Endpoint]:
        if owner.url not in self._endpoints:
            self._endpoints[owner.url] = Endpoint(owner.url)
        with trio.CancelScope() as scope:
            self._scopes[scope] = owner.id
            try:
                yield self._endpoints[owner.url]
            finally:
                del self._scopes[scope]


async def _splice(socket: Socket, upstream: Upstream) -> None:
    """Until either end closes. The message that led here goes first."""
    first = socket.last_message
    if socket.seat:
        await socket.seat.leave()
    await socket.accept()
    async with trio.open_nursery() as nursery:
        nursery.start_soon(_pass_down, upstream, socket, nursery.cancel_scope)
        if first is not None:
            await upstream.send(first)
        with suppress(Disconnected):
            await _pass_up(socket, upstream)
        # Hanging up at once could reset the connection before the owner has read it all.
        nursery.cancel_scope.relative_deadline = CLOSE_SECONDS
        await upstream.close()


async def _pass_up(socket: Socket, upstream: Upstream) -> None:
    while True:
        try:
            await upstream.send(await socket.receive())
        except Refusal as refusal:  # The owner will refuse it too, in the game's own words.
            await upstream.send(socket.last_message or b"", binary=refusal.code == "binary_frame")


async def _pass_down(upstream: Upstream, socket: Socket, both: trio.CancelScope) -> None:
    while said := await upstream.receive():
        await socket.send(said)
    if farewell := upstream.farewell:
        socket.last_words = None  # The owner has said them.
        socket.close(farewell.code, farewell.reason)
    both.cancel()


def _target(request: Request) -> str:
    path = quote(request.path, safe="/%", encoding="latin-1")
    return f"/{request.site.name}{path}?{urlencode(request.query)}"


def _headers(request: Request, owner: Node) -> dict[str, str]:
    return _end_to_end(request.headers) | {
        RELAY_HEADER: f"{owner.secret} {request.hops + 1}",
        _MEANT_FOR: f"{owner.id} {owner.term}",
        "x-forwarded-for": request.address,
        "x-forwarded-host": request.host,
        "x-forwarded-proto": "https" if request.secure else "http",
    }


def _end_to_end(headers: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if not name.startswith(_NOT_PASSED_ON)}
