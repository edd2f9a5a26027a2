"""Maw's routes, and the task that serves one connection."""

from contextlib import suppress
from functools import cache
from math import inf
from typing import Any, get_args
from uuid import UUID

import attrs
import orjson
import trio

from gamehall import (
    ROOM_ID,
    Packet,
    Refusal,
    Request,
    Response,
    Rooms,
    Route,
    Seat,
    Socket,
    as_room_id,
    fingerprint,
    json_packet,
    json_response,
    page,
    parse_object,
)
from maw.protocol import views
from maw.protocol.errors import error_packet
from maw.protocol.messages import CloseReason, GameOver, SessionClosed
from maw.protocol.replay import replay
from maw.protocol.requests import (
    ENTRANCES,
    MOST_BOTS,
    Entrance,
    Join,
    Reconnect,
    Spectate,
    read_request,
    request_id_of,
)
from maw.protocol.told import Told, Viewer
from maw.rules.catalogue import catalogue
from maw.rules.commands import Arrive, Command, Concede, Leave, Return, Watch
from maw.rules.match import Match, Phase
from maw.rules.referee import no_seat

AUTO_JOIN_SECONDS = 1.0
SEATLESS_SECONDS = 60.0
QUEUE_KEY = "queue"
_CODE_LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # None that look alike.
_CODE_LENGTH = 8
_REASONS: tuple[CloseReason, ...] = get_args(CloseReason.__value__)

type Matches = Rooms[Match, Command, Told]


@attrs.frozen
class Setup:
    room: str | None
    is_public: bool = False


def room_key(code: str) -> str:
    return f"room {fingerprint(code.casefold())}"


def token_key(who: str) -> str:
    return f"token {who}"


def routes(matches: Matches, *, array_log: bool, practice: bool) -> list[Route]:
    async def play(socket: Socket) -> None:
        wants_array_log = array_log or socket.request.query.get("log") == "array"
        await Guest(matches, socket, wants_array_log, practice).serve()

    async def cards(_request: Request) -> Response:
        return Response(_encoded_catalogue())

    async def schema(_request: Request) -> Response:
        from maw.protocol.schema import encoded_schema  # Seldom needed, so not at start-up.

        return Response(encoded_schema())

    async def finished_match(request: Request) -> Response:
        match_id = as_room_id(request.params["match_id"])
        ending = await matches.read(match_id, lambda scene: _ending(scene.state))
        if ending is None:
            raise Refusal("not_finished", "The replay comes when the match is over.", 409)
        return json_response(replay(ending, await matches.history(match_id)))

    async def audit(request: Request) -> Response:
        match_id = as_room_id(request.params["match_id"])
        return json_response(await matches.read(match_id, lambda s: views.audit_totals(s.state)))

    return [
        Route("GET", "/", page),
        Route("WS", "/", play),
        Route("WS", "/ws", play),
        Route("GET", "/api/cards", cards),
        Route("GET", "/api/schema.json", schema),
        Route("GET", "/api/matches/:match_id", finished_match),
        Route("GET", "/api/matches/:match_id/audit", audit),
    ]


@attrs.define
class Guest:
    """One connection, which may go from seat to seat."""

    matches: Matches
    socket: Socket
    wants_array_log: bool
    practice: bool
    seat: Seat[Command] | None = None
    token: str | None = attrs.field(default=None, repr=False)
    auto_join_at: float = inf
    close_at: float = inf

    async def serve(self) -> None:
        self.socket.last_words = self._session_closed
        await self.socket.accept()
        self.close_at = trio.current_time() + SEATLESS_SECONDS
        if self.socket.request.query.get("join") != "manual":
            self.auto_join_at = trio.current_time() + AUTO_JOIN_SECONDS
        while True:
            try:
                data = await (self.socket.receive() if self.seat else self._receive_in_time())
                if data is not None:
                    await self._handle(parse_object(data))
                elif self.auto_join_at < inf:
                    self.auto_join_at = inf
                    await self._enter(Join())
                else:
                    self.socket.close(1000, "timeout")
                    return
            except Refusal as refusal:
                await self._say(error_packet(refusal, self._last_request_id()))

    async def _receive_in_time(self) -> bytes | None:
        with trio.move_on_at(min(self.auto_join_at, self.close_at)):
            return await self.socket.receive()
        return None

    async def _handle(self, message: dict[str, Any]) -> None:
        if self.seat is None and message.get("action") in tuple(ENTRANCES):
            self.auto_join_at = inf  # Even if it is faulty: this client means to choose.
        request = read_request(message)
        if isinstance(request.body, Join | Reconnect | Spectate):
            await self._enter(request.body)
        elif self.seat is None:
            raise no_seat()
        elif request.envelope.token not in (None, self.token):
            raise Refusal("AUTH_FAILED", "That is not this seat's token. Leave it out, or fix it.")
        else:
            await self.seat.send(request.act(self.seat.who))
            if isinstance(request.body, Concede):
                await self._stand_if_unseated(self.seat)

    async def _enter(self, entrance: Entrance) -> None:
        old_seat, was_playing = self.seat, self.token is not None
        formerly = old_seat.who if old_seat else None
        seat: Seat[Command] | None
        token: str | None
        match entrance:
            case Join(ticket=None):
                token = _token(self.matches.random_bytes(16))
                seat = await self._join(entrance, token, formerly)
            case Join(ticket=ticket):
                token = _token(bytes.fromhex(fingerprint(f"ticket {ticket}")))
                async with self.matches.alone(token):  # The first try may still be under way.
                    seat = await self._return(token, formerly)
                    seat = seat or await self._join(entrance, token, formerly)
            case Reconnect(token):
                if (seat := await self._return(token, formerly)) is None:
                    raise Refusal("AUTH_FAILED", "That token has no seat. Send JOIN for a new one.")
            case Spectate():
                token = None
                if (seat := await self._watch(entrance)) is None:
                    raise Refusal("NO_TARGET", "There is no such match. Check the id or the code.")
        self.seat, self.token = seat, token
        if old_seat and was_playing and old_seat.who != seat.who:
            with suppress(Refusal):  # The seat then runs out by itself.
                await self.matches.ask(old_seat.room_id, Leave(old_seat.who))

    async def _join(self, join: Join, token: str, formerly: str | None) -> Seat[Command]:
        room, bots = join.room, join.bots
        if room is None and bots is None and self.practice:
            bots = MOST_BOTS
        if room is None and bots is not None and bots < MOST_BOTS:
            room = self._new_code()  # So that friends can take the other seats.
        setup = Setup(room, is_public=room is None and bots is None)
        if room is not None:
            key = room_key(room)
        elif setup.is_public:
            key = QUEUE_KEY
        else:
            key = await self.matches.create(setup, self.socket.request)
        who = fingerprint(token)
        arrival, viewer = Arrive(who, join.name, bots or 0, formerly), self._viewer(token)
        return await self.matches.join(self.socket, key, who, arrival, create=setup, tag=viewer)

    async def _return(self, token: str, formerly: str | None) -> Seat[Command] | None:
        who = fingerprint(token)
        return await self._find(token_key(who), Return(who, formerly), token)

    async def _watch(self, spectate: Spectate) -> Seat[Command] | None:
        if spectate.match_id is not None and not ROOM_ID.fullmatch(spectate.match_id):
            return None
        key = spectate.match_id or room_key(spectate.room or "")
        return await self._find(key, Watch(f"spectator {self.matches.random_bytes(8).hex()}"), None)

    async def _find(
        self, key: str, command: Return | Watch, token: str | None
    ) -> Seat[Command] | None:
        try:
            viewer = self._viewer(token)
            return await self.matches.join(self.socket, key, command.who, command, tag=viewer)
        except Refusal as refusal:
            if refusal.code == "no_such_room":
                return None
            raise

    async def _stand_if_unseated(self, seat: Seat[Command]) -> None:
        """To concede in a lobby is to leave it, and the socket is then as it was at first."""
        with suppress(Refusal):
            if await self.matches.read(seat.room_id, lambda s: not s.state.seat_of(seat.who)):
                await seat.leave()
                self.seat = self.token = None
                self.close_at = trio.current_time() + SEATLESS_SECONDS

    def _viewer(self, token: str | None) -> Viewer:
        return Viewer(token, self.wants_array_log)

    def _new_code(self) -> str:
        draws = self.matches.random_bytes(_CODE_LENGTH)
        return "".join(_CODE_LETTERS[draw % len(_CODE_LETTERS)] for draw in draws)

    async def _say(self, packet: Packet) -> None:
        await (self.seat.say(packet) if self.seat else self.socket.send(packet))

    def _last_request_id(self) -> str | None:
        try:
            return request_id_of(parse_object(self.socket.last_message or b""))
        except Refusal:
            return None

    def _session_closed(self, reason: str) -> Packet:
        closed: SessionClosed = {
            "type": "session_closed",
            "reason": next((known for known in _REASONS if known == reason), "error"),
            "match_id": self.seat.room_id if self.seat else None,
        }
        return json_packet(closed)


def _token(randomness: bytes) -> str:
    return str(UUID(bytes=randomness, version=4))


def _ending(match: Match) -> GameOver | None:
    return views.game_over(match, None) if match.phase is Phase.GAME_OVER else None


@cache
def _encoded_catalogue() -> bytes:
    return orjson.dumps(catalogue())
