"""A Python client for Maw. It keeps the state up to date, and reconnects by itself.

`examples/maw_bot.py` shows it at work.
"""

import itertools
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from math import inf
from secrets import token_hex
from typing import Any, cast

import orjson
import trio
from trio_websocket import ConnectionClosed, HandshakeError, WebSocketConnection

from gamehall.client import Endpoint, pause, pause_after
from maw.protocol.following import Json, apply_delta
from maw.protocol.messages import (
    ChooseOneOffer,
    DiscoverOffer,
    Error,
    FullGameState,
    GameOver,
    Message,
    PlayerView,
    StateDelta,
    Welcome,
)

type Offer = DiscoverOffer | ChooseOneOffer
type Chooser = Callable[[Any, Any], Json]
"""Given the state and the open offer or None, returns a request such as `{"action": "READY"}`."""

PING_SECONDS = 10.0
STRAY_SECONDS = 60.0
"""How late a `JOIN` or `RECONNECT` may yet arrive, on a connection that was given up."""
_RACES = ("WRONG_PHASE", "STATE_MISMATCH", "HERO_TAKEN")


class Refused(Exception):
    """The server answered with an `error`."""

    def __init__(self, error: Error) -> None:
        super().__init__(f"{error['code']}: {error['message']}")
        self.error = error
        self.code = error["code"]


class SessionOver(Exception):
    """The connection is gone, and there is no getting the seat back."""


@asynccontextmanager
async def connect(
    endpoint: Endpoint,
    *,
    on_message: Callable[[Any], object] | None = None,
    path: str = "/ws?join=manual",
    patience: float = 30.0,
) -> AsyncIterator[Client]:
    """`patience` is how many seconds the server may be out of reach before the client gives up."""
    client = Client(endpoint, path, patience, on_message)
    try:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(client.stay_connected)
            yield client
            nursery.cancel_scope.cancel()
    except BaseExceptionGroup as group:
        if len(group.exceptions) > 1:
            raise
        raise group.exceptions[0] from group.exceptions[0].__cause__


class Client:
    """Requests go one at a time. Any wait raises `SessionOver` if it can no longer end."""

    def __init__(
        self,
        endpoint: Endpoint,
        path: str,
        patience: float,
        on_message: Callable[[Any], object] | None,
    ) -> None:
        self.token: str | None = None
        self.match_id: str | None = None
        self.player_id: str | None = None
        self.state: FullGameState | None = None
        self.offer: Offer | None = None
        self.game_over: GameOver | None = None
        """The latest: a dead player gets one with no winner before the match's own."""
        self.has_fight_to_watch = False
        self._endpoint, self._path, self._patience = endpoint, path, patience
        self._on_message = on_message
        self._socket: WebSocketConnection | None = None
        self._link = trio.CancelScope()
        self._stay_away = False
        self._way_back: Json | None = None
        self._is_entering = False
        self._strays: list[float] = []
        self._ended: str | None = None
        self._changed = trio.Event()
        self._one_at_a_time = trio.Lock()
        self._awaited: tuple[object, str] | None = None
        self._answer: Message | None = None
        # A seat remembers ids across clients, so they must not start from the same one each time.
        self._ids = map(f"{token_hex(4)}-{{}}".format, itertools.count(1))

    @property
    def me(self) -> PlayerView:
        if self.state is None or self.state["you"] is None:
            raise LookupError("This client is not playing in a match yet.")
        return self.state["players"][0]

    @property
    def phase(self) -> str | None:
        return self.state["phase"] if self.state else None

    @property
    def is_over(self) -> bool:
        return self.game_over is not None and self.game_over["winner"] is not None

    @property
    def has_move(self) -> bool:
        """Whether the match is waiting for this player to choose a hero, or to recruit."""
        if self.state is None or self.state["you"] is None or self.me["is_dead"]:
            return False
        if self.phase == "hero_select":
            return not self.me["hero_chosen"]
        return self.phase == "recruit" and not self.me["flags"]["ready"] and self._has_its_offer()

    async def join(
        self, *, name: str | None = None, room: str | None = None, bots: int | None = None
    ) -> Welcome:
        request = {"action": "JOIN", "name": name, "room": room, "bots": bots}
        request["ticket"] = token_hex(16)  # If this has to be sent again, it takes no second seat.
        return cast("Welcome", await self._exchange(request, "welcome"))

    async def reconnect(self, token: str) -> None:
        await self._exchange({"action": "RECONNECT", "token": token}, "welcome")
        await self.until(lambda: self.state is not None and self._has_its_offer())

    async def spectate(self, *, match_id: str | None = None, room: str | None = None) -> None:
        request = {"action": "SPECTATE", "match_id": match_id, "room": room}
        await self._exchange(request, "FULL_GAME_STATE")

    async def act(self, action: str, **payload: object) -> StateDelta:
        return await self.request({"action": action, "payload": payload})

    async def request(self, request: Json) -> StateDelta:
        """Send an action until it is answered. It is applied once. Raises `Refused`."""
        delta = await self._exchange(request, "state_delta")
        await self.until(self._has_its_offer)
        return cast("StateDelta", delta)

    async def fetch_state(self) -> FullGameState:
        state = await self._exchange({"action": "GET_STATE"}, "FULL_GAME_STATE")
        return cast("FullGameState", state)

    async def animation_done(self) -> None:
        """If this is lost with the connection, the fight comes again on the next."""
        self.has_fight_to_watch = False
        await self._send(await self._connected(), {"action": "ANIMATION_DONE"})

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            if self._ended is not None:
                raise SessionOver(self._ended)
            await self._changed.wait()

    async def play(self, choose: Chooser) -> GameOver:
        """Make every move with `choose`, and skip every fight, until the match is over."""
        while True:
            await self.until(lambda: self.is_over or self.has_fight_to_watch or self.has_move)
            if self.game_over is not None and self.is_over:
                return self.game_over
            if self.has_fight_to_watch:
                await self.animation_done()
            else:
                await self.move(choose(self.state, self.offer))

    async def move(self, request: Json) -> None:
        """Like `request`, but forgives refusals that no player could have foreseen."""
        try:
            await self.request({"version": self.me["version"], **request})
        except Refused as refused:
            if refused.code == "POOL_EMPTY":
                await self.move({"action": "READY"})
            elif refused.code not in _RACES:
                raise

    async def go_offline(self) -> None:
        """Drop the connection without a goodbye, as a failing network would, and stay away."""
        self._stay_away = True
        self._link.cancel()
        await self.until(lambda: self._socket is None)

    @asynccontextmanager
    async def offline(self) -> AsyncIterator[None]:
        """Be offline for the length of the block, and come back after it."""
        await self.go_offline()
        yield
        self._stay_away = False
        self._notify()
        await self._connected()

    # Requests

    async def _exchange(self, request: Json, answer_type: str) -> Message:
        async with self._one_at_a_time:
            request, failures = {"request_id": next(self._ids), **request}, 0
            while True:
                if (answer := await self._attempt(request, answer_type)) is None:
                    continue
                if answer["type"] != "error":
                    return answer
                if not answer["retryable"] or answer["code"] == "STATE_MISMATCH":
                    raise Refused(answer)
                await pause_after(failures := failures + 1)

    async def _attempt(self, request: Json, answer_type: str) -> Message | None:
        """None if the connection was lost first."""
        socket = await self._connected()
        self._awaited, self._answer = (request["request_id"], answer_type), None
        await self._send(socket, request)
        await self.until(lambda: self._answer or self._socket is not socket)
        self._awaited = None
        return self._answer

    async def _connected(self) -> WebSocketConnection:
        await self.until(lambda: self._socket is not None)
        return cast("WebSocketConnection", self._socket)

    async def _send(self, socket: WebSocketConnection, request: Json) -> None:
        self._is_entering |= request.get("action") in ("JOIN", "RECONNECT")
        with suppress(ConnectionClosed):  # The reader finds out too, and reconnects.
            await socket.send_message(orjson.dumps(request).decode())

    def _has_its_offer(self) -> bool:
        """An offer follows the delta that announces it."""
        if self.state is None or self.state["you"] is None:
            return True
        return self.me["offer_id"] == (self.offer and self.offer["request_id"])

    # The connection

    async def stay_connected(self) -> None:
        give_up_at, failures = trio.current_time() + self._patience, 0
        while self._ended is None:
            problem: Exception | None = None
            try:
                with trio.CancelScope(deadline=trio.current_time() + PING_SECONDS) as self._link:
                    await self._run_connection()
            except* (OSError, HandshakeError, ConnectionClosed, trio.BrokenResourceError) as lost:
                problem = lost.exceptions[0]
            if self._is_entering:
                self._strays.append(trio.current_time() + STRAY_SECONDS)
                self._is_entering = False
            was_connected, self._socket = self._socket is not None, None
            self._notify()
            while self._stay_away:
                await self._changed.wait()
            if was_connected:
                give_up_at, failures = trio.current_time() + self._patience, 0
            elif trio.current_time() < give_up_at:
                await pause_after(failures := failures + 1)
            else:
                cause = problem and (problem.__cause__ or problem)
                self._ended = self._ended or f"The server cannot be reached: {cause!r}"
        self._notify()

    async def _run_connection(self) -> None:
        async with self._endpoint.websocket(self._path) as socket, trio.open_nursery() as nursery:
            if self._way_back is not None and not await self._go_back(socket, self._way_back):
                return
            self._socket = socket
            self._notify()
            nursery.start_soon(self._check_pulse, socket)
            while True:
                self._take(await socket.get_message())

    async def _go_back(self, socket: WebSocketConnection, request: Json) -> bool:
        await self._send(socket, request)
        while (message := self._take(await socket.get_message()))["type"] != "FULL_GAME_STATE":
            if message["type"] == "error":
                self._ended = None if message["retryable"] else message["message"]
                return False
        return True

    async def _check_pulse(self, socket: WebSocketConnection) -> None:
        """A server that has frozen or vanished closes nothing."""
        while True:
            self._link.deadline = inf
            await pause(PING_SECONDS)
            self._link.deadline = trio.current_time() + PING_SECONDS
            await socket.ping()

    # Messages

    def _take(self, text: str | bytes) -> Message:
        received = orjson.loads(text)
        message: Message = received[0] if isinstance(received, list) else received
        if message["type"] != "combat_event":
            self._note(message)
            self._notify()
        if self._on_message is not None:
            self._on_message(received)
        return message

    def _note(self, message: Message) -> None:
        self._is_entering &= message["type"] not in ("welcome", "error")
        match message["type"]:
            case "welcome":
                if message["token"] != self.token:
                    self.state = self.offer = self.game_over = None
                self.token, self.player_id = message["token"], message["player_id"]
                self.match_id = message["match_id"]
                self._way_back = {"action": "RECONNECT", "token": self.token}
            case "FULL_GAME_STATE":
                if message["you"] is None:
                    if message["match_id"] != self.match_id:
                        self.game_over = None
                    self.token = self.player_id = self.offer = None
                    self._way_back = {"action": "SPECTATE", "match_id": message["match_id"]}
                self.state, self.match_id = message, message["match_id"]
            case "state_delta" if self.state is not None:
                self.state = apply_delta(self.state, message)
            case "discover_offer" | "choose_one_offer":
                self.offer = message
            case "combat_result":
                self.has_fight_to_watch = self.token is not None
            case "game_over":
                self.game_over = message
            case "session_closed" if self._is_final(message["reason"]):
                self._ended = f"The server closed the session: {message['reason']}."
        if self.offer is not None and self.me["offer_id"] != self.offer["request_id"]:
            self.offer = None
        if self._is_answer(message):
            self._answer, self._awaited = message, None

    def _is_final(self, reason: str) -> bool:
        self._strays = [expiry for expiry in self._strays if expiry > trio.current_time()]
        if reason == "replaced" and self._strays:
            del self._strays[0]  # It was most likely our own, and nobody is on that socket.
            return False
        return reason in ("replaced", "finished")

    def _is_answer(self, message: Message) -> bool:
        if self._awaited is None:
            return False
        request_id, answer_type = self._awaited
        if message["type"] == "error" or message["type"] == "state_delta":
            return message["request_id"] == request_id
        return message["type"] == answer_type

    def _notify(self) -> None:
        self._changed.set()
        self._changed = trio.Event()
