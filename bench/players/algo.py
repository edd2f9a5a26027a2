"""Two players of Algo, who attack until the deck is empty or one has won."""

import asyncio
import random
import time
from abc import ABC, abstractmethod
from typing import Any, Self

import orjson

from bench.crowd import Crowd, Http, Link
from bench.players.socketio import MatchLink
from bench.servers import BOARDGAME

type Board = dict[str, Any]


class Duel(ABC):
    def __init__(self, crowd: Crowd) -> None:
        self.crowd = crowd

    @staticmethod
    async def start(crowd: Crowd) -> Duel:
        if crowd.server.name == BOARDGAME:
            return BoardgameDuel(crowd, await MatchLink.fill_match(crowd, "algo", 2))
        return await (await RestDuel.deal(crowd)).listen()

    @property
    @abstractmethod
    def board(self) -> Board: ...

    @abstractmethod
    async def attack(self, player: int, target: int, place: int, guess: int) -> None:
        """Returns once both players have been told the outcome."""

    async def play(self, pause_seconds: float = 0) -> None:
        while self.board["winner"] is None and self.board["attacker_card"] is not None:
            if pause_seconds:
                await asyncio.sleep(pause_seconds * random.uniform(0, 2))
            await self.attack_at_random()

    async def attack_at_random(self) -> None:
        player = self.board["current_turn"]
        target = 3 - player
        cards = enumerate(self.board["hands"][target - 1], 1)
        place, colour = next((place, colour) for place, (colour, hidden, _) in cards if hidden)
        asked = time.perf_counter()
        await self.attack(player, target, place, 2 * random.randrange(12) + colour)
        self.crowd.answered(asked)


class Listener(Link):
    """Follows a room's events."""

    attacks = 0
    latest = b""

    def hear(self, message: bytes) -> None:
        if message.startswith(b'["attacked"'):
            self.attacks += 1
            self.latest = message


class RestDuel(Duel):
    """Speaks Gamehall's protocol, as the aiohttp peer does too."""

    def __init__(self, crowd: Crowd, path: str, players: list[Http], board: Board) -> None:
        super().__init__(crowd)
        self.path = path
        self.players = players
        self._board = board
        self._listeners: list[Listener] = []

    @classmethod
    async def deal(cls, crowd: Crowd) -> Self:
        players = [await crowd.http(), await crowd.http()]
        room = await players[0].post("/api/v1/room", {"num_players": 2})
        path = f"/api/v1/room/{room['roomid']}"
        for player in players:
            await player.post(f"{path}/register")
        return cls(crowd, path, players, orjson.loads(await players[0].get(path))["board"])

    async def listen(self, spectators: int = 0) -> Self:
        """Open a socket for each player and spectator. Call it before the first attack."""
        for headers in [{"Cookie": player.cookie} for player in self.players] + [{}] * spectators:
            listener = await self.crowd.link(Listener(self.crowd), f"{self.path}/ws", headers)
            self._listeners.append(listener)
        return self

    async def win(self) -> None:
        """Finish in about ten attacks: six guesses, and then a look at the other's hand."""
        for _ in range(6):
            await self.attack_at_random()
        player = self.board["current_turn"]
        target = 3 - player
        values = orjson.loads(await self.players[target - 1].get(self.path))["board"]["your_hand"]
        for place, (_, hidden, _) in enumerate(self.board["hands"][target - 1], 1):
            if hidden:
                await self.attack(player, target, place, values[place - 1])

    @property
    def board(self) -> Board:
        return self._board

    async def attack(self, player: int, target: int, place: int, guess: int) -> None:
        first = self._listeners[0]
        attacks = first.attacks + 1
        body = {"target_player": target, "target_hand_index": place, "guess": guess}
        await self.players[player - 1].post(f"{self.path}/attack", body)
        for listener in self._listeners:
            await listener.until(lambda listener: listener.attacks == attacks)
        self._board = orjson.loads(first.latest)[1]["board"]


class BoardgameDuel(Duel):
    def __init__(self, crowd: Crowd, players: list[MatchLink]) -> None:
        super().__init__(crowd)
        self._players = players

    @property
    def board(self) -> Board:
        board: Board = self._players[0].state["G"]
        return board

    async def attack(self, player: int, target: int, place: int, guess: int) -> None:
        attacker = self._players[player - 1]
        before = attacker.state["_stateID"]
        attacker.make_move("attack", target, place, guess)
        for player_link in self._players:
            await player_link.until(lambda link: link.state["_stateID"] > before)
