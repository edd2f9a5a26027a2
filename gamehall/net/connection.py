"""One client's connection: its requests in order, and then perhaps a WebSocket."""

from typing import TYPE_CHECKING

import trio
from websockets.frames import CloseCode

from gamehall.log import log
from gamehall.net.http import Request, Response, refusal_response
from gamehall.net.parser import RequestParser
from gamehall.net.site import Site
from gamehall.net.websocket import Disconnected, Socket
from gamehall.net.wire import Wire
from gamehall.refusal import Refusal, internal, rate_limited, untraced
from gamehall.timing import Alarm, Allowance, until

if TYPE_CHECKING:
    from gamehall.net.front import Front

REQUEST_SECONDS = 10.0
IDLE_SECONDS = 75.0
"""Longer than nginx keeps an idle connection, so that it is never the one surprised."""
CLOSE_SECONDS = 2.0
EXCESS_SECONDS = 0.001
"""How long reading rests for each message over the limit, which caps what a flood can cost."""
MOST_EXCESS = 10_000
"""Then the connection is closed. Else a flood left in the buffers would outlast its sender."""


class Connection:
    __slots__ = (
        "_address", "_allowance", "_answering", "_front", "_site", "_socket", "_strikes", "alarm",
        "closing", "excess", "limits", "wire",
    )  # fmt: skip

    def __init__(self, front: Front, site: Site, wire: Wire) -> None:
        self.wire = wire
        self.limits = front.gate.limits
        self.alarm = Alarm(front.watchdog)
        self.closing = self._answering = False
        self.excess = self._strikes = 0
        self._front, self._site = front, site
        self._address: str | None = None
        self._socket: Socket | None = None
        rate = self.limits.messages_per_second
        self._allowance = Allowance(rate, 2 * rate, trio.current_time())

    async def serve(self) -> None:
        """The connection's task. Whatever goes wrong ends this connection alone."""
        try:
            self._count_as(self.wire.peer)
            if socket := await self._serve_requests():
                await self._serve_socket(socket)
            self.begin_closing()
            await self.wire.hang_up()
        except Refusal as refusal:
            self._turn_away(refusal)
            if self._front.may_linger():
                await self.wire.hang_up()
        except Exception:
            log().exception("connection failed")
        finally:
            self._count_as(None)
            self.alarm.cancel()
            self.wire.close()
            if self._socket:
                self._socket.release()
            self._socket = None
            self._front.forget(self)

    def shut_down(self) -> None:
        if self._socket:
            self._socket.close(CloseCode.SERVICE_RESTART, "shutdown")
        elif self._answering:
            self.begin_closing()
        else:
            self.wire.close()

    def begin_closing(self) -> None:
        if not self.closing:
            self.closing = True
            self.alarm.set(trio.current_time() + CLOSE_SECONDS, self.wire.close)

    def allow(self, now: float) -> bool:
        allowed = self._allowance.spend(now)
        self.excess += not allowed
        return allowed

    async def hold_back(self) -> None:
        """Read nothing more from a peer that floods, or that does not read its answers."""
        await self.wire.drain()
        excess, self.excess = self.excess, 0
        self._strikes += excess
        if self._strikes >= MOST_EXCESS:
            self.count_drop("flood")
            if self._socket:
                self._socket.refuse(rate_limited("messages"))
            self.begin_closing()
        elif excess:
            await until(trio.current_time() + excess * EXCESS_SECONDS)

    def counted(self, request: Request, refusal: Refusal) -> Refusal:
        self._front.metrics.games[request.site.name].refusals[refusal.code] += 1
        return refusal

    def count_drop(self, reason: str) -> None:
        self._front.metrics.drops[reason] += 1

    async def _serve_requests(self) -> Socket | None:
        parser, wire, alarm = RequestParser(self.limits.message_bytes), self.wire, self.alarm
        alarm.set(trio.current_time() + REQUEST_SECONDS, wire.close)
        try:
            while (data := await wire.read()) and not self.closing:
                under_way = parser.mid_request
                parser.feed(data)
                requests, parser.requests = parser.requests, []
                for request in requests:
                    now, under_way = trio.current_time(), False
                    alarm.set(now + IDLE_SECONDS, wire.close)
                    self._front.gate.identify(request, wire.peer)
                    self._site.enter(request)
                    if request.wants_websocket:
                        self._count_as(request.address)
                        return Socket(self, request, parser.after_upgrade)
                    await self._answer(request, now)
                    if self.closing:
                        return None
                if parser.refusal:
                    raise parser.refusal
                if parser.mid_request and not under_way:
                    alarm.set(trio.current_time() + REQUEST_SECONDS, self._time_out)
                if parser.owes_continue:
                    parser.owes_continue = False
                    wire.write(b"HTTP/1.1 100 Continue\r\n\r\n")
            return None
        finally:
            parser.close()

    async def _answer(self, request: Request, now: float) -> None:
        self._answering = True
        try:
            # A proxy's or a node's connection carries many clients, who must not share one limit.
            if not (request.hops or request.address != self.wire.peer or self.allow(now)):
                raise self.counted(request, rate_limited("requests"))
            self._respond(request, await self._front.call(request.site.handler(request), request))
        except Refusal as refusal:
            self._respond(request, refusal_response(refusal))
        except Exception:
            log().exception("request failed", game=request.site.name)
            self._respond(request, refusal_response(internal()))
        if self.excess or self.wire.unsent:
            await self.hold_back()
        self._answering = False
        if not request.keep_alive:
            self.begin_closing()

    def _respond(self, request: Request, response: Response) -> None:
        self.wire.write(
            response.serialize(
                keep_alive=request.keep_alive and not self.closing,
                with_body=request.method != "HEAD",
                cors=request.site.cors(request),
            )
        )

    async def _serve_socket(self, socket: Socket) -> None:
        self._socket, request, refusal = socket, socket.request, None
        try:
            await self._front.call(request.site.handler(request), socket)
        except* Disconnected:
            pass
        except* Refusal as refusals:
            refusal = untraced(_first(refusals))
        except* Exception:
            log().exception("socket failed", game=request.site.name)
            refusal = internal()
        finally:
            if socket.seat:
                await socket.seat.leave()
        if refusal and not socket.accepted:
            self._respond(request, refusal_response(refusal))
            return
        if refusal:
            socket.refuse(refusal)
        else:
            socket.last_words = None
            socket.close(CloseCode.NORMAL_CLOSURE, "")
        await socket.await_peers_close()

    def _time_out(self) -> None:
        self._turn_away(
            Refusal("too_slow", f"Send a request within {REQUEST_SECONDS:.0f} seconds.", 408)
        )

    def _turn_away(self, refusal: Refusal) -> None:
        self.wire.write(refusal_response(refusal).serialize(keep_alive=False))
        self.count_drop(refusal.code)
        self.begin_closing()

    def _count_as(self, address: str | None) -> None:
        """Count against this address's limit. Behind a proxy, it is known only from a request."""
        if self._address is not None:
            self._front.gate.leave(self._address)
            self._address = None
        if address is not None:
            self._front.gate.enter(address)
            self._address = address


def _first(group: ExceptionGroup[Refusal]) -> Refusal:
    first = group.exceptions[0]
    return _first(first) if isinstance(first, ExceptionGroup) else first
