"""A Python client for Algo. One `AlgoClient` is one session, which may sit in many rooms."""

import secrets
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import Any

import attrs
import orjson
from trio_websocket import WebSocketConnection

from algo.protocol.board import Board
from algo.protocol.session import COOKIE, TOKEN_BYTES
from algo.rules.commands import Attack, ChooseAttacker, Move, Stay
from gamehall import Chance, Refusal
from gamehall.client import Endpoint

type Event = tuple[str, Any]
"""A name and its detail."""


@attrs.frozen
class Events:
    """What happens in a room, in order."""

    websocket: WebSocketConnection

    async def next(self) -> Event:
        """Raises `trio_websocket.ConnectionClosed` once the connection has ended."""
        name, detail = orjson.loads(await self.websocket.get_message())
        return name, detail

    async def until(self, name: str) -> Any:
        """The detail of the next event of that name. Others are passed over."""
        while (event := await self.next())[0] != name:
            pass
        return event[1]


class AlgoClient:
    """An error from the server is raised as a `Refusal`, with its code and status.

    Every POST carries an `Idempotency-Key`. When one goes unanswered or gets a 503, `resend` sends
    it again, and it is applied once whether or not the first one arrived.
    """

    def __init__(self, endpoint: Endpoint, token: str | None = None, seed: object = None) -> None:
        """`token` takes up an earlier session. A `seed` makes token and keys repeat, for tests."""
        self.endpoint = endpoint
        self._chance = Chance.seeded(secrets.token_hex() if seed is None else seed)
        self.token = token or self._chance.take(TOKEN_BYTES).hex()
        self._last_post: tuple[str, bytes, str] | None = None

    @property
    def headers(self) -> dict[str, str]:
        return {"cookie": f"{COOKIE}={self.token}"}

    async def create_room(self, num_players: int, turn_seconds: int | None = None) -> str:
        answer = await self._post("", num_players=num_players, turn_seconds=turn_seconds)
        return str(answer["roomid"])

    async def register(self, room_id: str, name: str | None = None) -> None:
        await self._post(f"/{room_id}/register", name=name)

    async def add_bot(self, room_id: str, player: int | None = None) -> None:
        """Seat the computer in a free seat, or in that of a `player` who holds up the game."""
        await self._post(f"/{room_id}/bot", player=player)

    async def leave(self, room_id: str) -> None:
        await self._post(f"/{room_id}/leave")

    async def offer_rematch(self, room_id: str, next_room_id: str) -> str:
        """The room to go on to: the first that any player offered."""
        return str((await self._post(f"/{room_id}/rematch", roomid=next_room_id))["roomid"])

    async def attack(self, room_id: str, player: int, hand_index: int, guess: int) -> bool:
        target = {"target_player": player, "target_hand_index": hand_index}
        return bool((await self._post(f"/{room_id}/attack", **target, guess=guess))["result"])

    async def stay(self, room_id: str) -> None:
        await self._post(f"/{room_id}/stay")

    async def choose_attacker_card(self, room_id: str, hand_index: int) -> None:
        await self._post(f"/{room_id}/choose_attacker_card", hand_index=hand_index)

    async def play(self, room_id: str, move: Move) -> bool | None:
        """Make a move, such as one from `algo.bot`. Gives the result of an attack."""
        match move:
            case Attack(player, hand_index, guess):
                return await self.attack(room_id, player, hand_index, guess)
            case Stay():
                await self.stay(room_id)
            case ChooseAttacker(hand_index):
                await self.choose_attacker_card(room_id, hand_index)
        return None

    async def resend(self) -> Any:
        """Send the last POST again, exactly as it was. Gives its JSON answer, or None."""
        if self._last_post is None:
            raise RuntimeError("Nothing has been sent yet.")
        path, body, key = self._last_post
        headers = self.headers | {"content-type": "application/json", "idempotency-key": key}
        return await self._request("POST", path, body, headers)

    async def room(self, room_id: str, *, details: bool = False) -> dict[str, Any]:
        room: dict[str, Any] = await self._get(f"/{room_id}{'?details' if details else ''}")
        return room

    async def board(self, room_id: str) -> Board:
        room = await self.room(room_id)
        if "board" not in room:
            raise Refusal("not_started", "There is no board until every seat is taken.")
        board: Board = room["board"]
        return board

    async def history(self, room_id: str) -> list[Event]:
        return [(name, detail) for name, detail in await self._get(f"/{room_id}/history")]

    @asynccontextmanager
    async def events(self, room_id: str, *, details: bool = False) -> AsyncIterator[Events]:
        path = f"/room/{room_id}/ws{'?details' if details else ''}"
        async with self.endpoint.websocket(path, headers=self.headers) as websocket:
            yield Events(websocket)

    async def _get(self, path: str) -> Any:
        return await self._request("GET", path, b"", self.headers)

    async def _post(self, path: str, **fields: object) -> Any:
        body = orjson.dumps({name: value for name, value in fields.items() if value is not None})
        self._last_post = path, body, self._chance.take(12).hex()
        return await self.resend()

    async def _request(self, method: str, path: str, body: bytes, headers: dict[str, str]) -> Any:
        reply = await self.endpoint.request(method, f"/api/v1/room{path}", body, headers=headers)
        if reply.status < 400:
            return reply.json() if reply.body else None
        try:
            error = reply.json()
        except ValueError:  # a proxy's error page
            error = {"error": "http_error", "message": f"The answer was HTTP {reply.status}."}
        raise Refusal(error["error"], error["message"], reply.status)


def misses_in(events: Iterable[Event]) -> dict[str, list[int]]:
    """The wrong guesses at each card, by UUID, as `algo.bot.best_move` takes them."""
    misses: dict[str, list[int]] = {}
    for name, detail in events:
        if name == "attacked" and not detail["result"]:
            hand = detail["board"]["hands"][detail["target_player"] - 1]
            _, _, uuid = hand[detail["target_hand_index"] - 1]
            misses.setdefault(uuid, []).append(detail["guess"])
    return misses
