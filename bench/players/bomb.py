"""Bomb's players. All play alike; only the words differ from server to server."""

import asyncio
import random
import time
import uuid
from abc import ABC, abstractmethod
from typing import Any

import picows

from bench.crowd import Crowd, Link, each
from bench.players.socketio import MatchLink
from bench.servers import BOARDGAME, COLYSEUS

ACTIONS = ("L3", "L1", "R1", "R2")
BOMBS = 3


class Player(Link, ABC):
    """Passes each bomb on, and times the status that answers the pass."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.holding: set[int] = set()
        self.passed: dict[int, float] = {}
        self._hold_seconds: float | None = None

    @abstractmethod
    def move(self, index: int, action: str) -> None: ...

    def play(self, hold_seconds: float | None) -> None:
        """Hold each bomb for about that long from now on; with None, for good."""
        self._hold_seconds = hold_seconds
        for index in list(self.holding):
            self._hold(index)

    def status(self, index: int, *, mine: bool) -> None:
        if index in self.passed:
            self.crowd.answered(self.passed.pop(index))
        if not mine:
            self.holding.discard(index)
        elif index not in self.holding:
            self.holding.add(index)
            self._hold(index)

    def _hold(self, index: int) -> None:
        if self._hold_seconds:
            seconds = self._hold_seconds * random.uniform(0.5, 1.5)
            self.crowd.loop.call_later(seconds, self._pass, index)
        else:
            self._pass(index)

    def _pass(self, index: int) -> None:
        if index in self.holding and self._hold_seconds is not None:
            self.holding.remove(index)
            self.passed[index] = time.perf_counter()
            self.move(index, random.choice(ACTIONS))


class TextPlayer(Player):
    """Speaks Gamehall's protocol, as the trio-websocket peer does too."""

    seated = False

    @classmethod
    async def join(cls, crowd: Crowd, table: str, position: int, bombs: int = BOMBS) -> Player:
        player = await crowd.link(cls(crowd), f"/room/{table}/ws?alone=wait&bombs={bombs}")
        player.send(b"olleh\n%d" % position)
        await player.until(lambda player: player.seated)
        return player

    def move(self, index: int, action: str) -> None:
        self.send(f"move\n{index} {action}".encode())

    def hear(self, message: bytes) -> None:
        if message.startswith(b"status"):
            self.status(int(message[7:-2]), mine=message.endswith(b"X"))
        elif message.startswith(b"board"):
            self.seated = True


class ColyseusPlayer(Player):
    """A frame is a code, then MessagePack: the message's type and its value."""

    JOINED, STATE = b"\x0a", b"\x0e"
    STATUS, MOVE = b"\x0d\xa6status\x92", b"\x0d\xa4move\x92"
    seated = False

    @classmethod
    async def fill_table(cls, crowd: Crowd, seats: int) -> list[Player]:
        http = await crowd.http()
        players: list[Player] = []
        route = "create/bomb"
        for position in range(seats):
            seat = await http.post(f"/matchmake/{route}", {"position": position})
            route = f"joinById/{seat['roomId']}"
            path = "/{processId}/{roomId}?sessionId={sessionId}".format_map(seat)
            player = await crowd.link(cls(crowd), path)
            await player.until(lambda player: player.seated)
            players.append(player)
        http.close()
        return players

    def move(self, index: int, action: str) -> None:
        self.send(self.MOVE + b"%c\xa2%b" % (index, action.encode()), picows.WSMsgType.BINARY)

    def hear(self, message: bytes) -> None:
        if message.startswith(self.STATUS):
            self.status(message[len(self.STATUS)], mine=message.endswith(b"X"))
        elif message.startswith(self.JOINED):
            self.send(self.JOINED, picows.WSMsgType.BINARY)
        elif message.startswith(self.STATE):
            self.seated = True


class BoardgamePlayer(Player, MatchLink):
    def move(self, index: int, action: str) -> None:
        self.make_move("pass", index, action)

    def updated(self) -> None:
        for index, bomb in enumerate(self.state["G"]["bombs"]):
            mine = bomb["holder"] == self.player_id
            # Another bomb's update can cross a pass, and still show this one as ours.
            if not (mine and index in self.passed):
                self.status(index, mine=mine)


class Tables:
    """Full tables of players."""

    def __init__(self, crowd: Crowd, seats: int = 4, bombs: int = BOMBS) -> None:
        self._crowd = crowd
        self._seats = seats
        self._bombs = bombs
        self._tables: list[list[Player]] = []

    async def fill(self, count: int) -> None:
        self._tables += await each(self._fill_one, range(count))

    def play(self, hold_seconds: float | None) -> None:
        for table in self._tables:
            for player in table:
                player.play(hold_seconds)

    async def check(self) -> None:
        """Stop, and see that every pass is answered and every bomb has exactly one holder."""
        self.play(None)
        for _ in range(100):
            await asyncio.sleep(0.1)
            if all(map(self._adds_up, self._tables)):
                return
        raise RuntimeError(f"{self._crowd.server.name} lost or doubled a bomb.")

    def _adds_up(self, table: list[Player]) -> bool:
        held = sorted(index for player in table for index in player.holding)
        return held == list(range(self._bombs)) and not any(player.passed for player in table)

    async def _fill_one(self, _: int) -> list[Player]:
        crowd, seats = self._crowd, self._seats
        if crowd.server.name == COLYSEUS:
            return await ColyseusPlayer.fill_table(crowd, seats)
        if crowd.server.name == BOARDGAME:
            return list(await BoardgamePlayer.fill_match(crowd, "bomb", seats))
        name = uuid.uuid4().hex
        return [await TextPlayer.join(crowd, name, seat, self._bombs) for seat in range(seats)]
