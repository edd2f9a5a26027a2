"""Maw's players, who choose as those of `gamehall load` do."""

import asyncio
import itertools
import random
import time
import uuid
from typing import Any, Self

import orjson

from bench.crowd import Crowd, Link
from maw.load import PLAYERS, READY, casual_request
from maw.protocol.following import apply_delta

type Request = dict[str, Any]

_request_ids = map(str, itertools.count())


class Player(Link):
    def __init__(self, crowd: Crowd) -> None:
        super().__init__(crowd)
        self.token = ""
        self.state: Any = None
        self.skips_fights = True
        self.winner: str | None = None
        self._offer: Any = None
        self._asked: tuple[str, float] | None = None

    @classmethod
    async def enter(cls, crowd: Crowd, **request: object) -> Self:
        """Returns once the server has said where the player is."""
        asked = time.perf_counter()
        player = await crowd.link(cls(crowd), "/ws?join=manual")
        player.send(orjson.dumps(request))
        await player.until(
            lambda player: player.token if request["action"] == "JOIN" else player.state
        )
        crowd.answered(asked)
        return player

    @property
    def me(self) -> Any:
        return self.state["players"][0]

    def next_request(self) -> Request:
        return casual_request(self.state, self._offer if self.me["offer_id"] else None)

    async def act(self, request: Request) -> None:
        self._asked = next(_request_ids), time.perf_counter()
        self.send(orjson.dumps({**request, "request_id": self._asked[0]}))
        await self.until(lambda _: not self._asked and self._has_its_offer())

    def skip_fight(self) -> None:
        self.send(b'{"action":"ANIMATION_DONE"}')

    async def shop(self) -> None:
        while (request := self.next_request()) is not READY:
            await self.act(request)

    async def potter(self, seconds: float, stop: asyncio.Event) -> None:
        """Shop while there is gold, and then shuffle the board.

        One action falls at random in each span of `seconds`, so the rate is even from the start.
        """
        for span in itertools.count(time.perf_counter(), seconds):
            await asyncio.sleep(span + seconds * random.random() - time.perf_counter())
            if stop.is_set():
                return
            request = self.next_request()
            await self.act(self._rearrangement() if request is READY else request)

    async def reach_turn(self, turn: int) -> None:
        await self.until(lambda _: self.winner or (self.state and self.state["turn"] == turn))

    def hear(self, text: bytes) -> None:
        if text.startswith(b'{"type":"combat_event"'):
            return
        message = orjson.loads(text)
        match message["type"]:
            case "state_delta" if self.state:
                self.state = apply_delta(self.state, message)
                if self._asked and message["request_id"] == self._asked[0]:
                    self.crowd.answered(self._asked[1])
                    self._asked = None
            case "FULL_GAME_STATE":
                self.state = message
            case "welcome":
                self.token = message["token"]
            case "discover_offer" | "choose_one_offer":
                self._offer = message
            case "combat_result" if self.token and self.skips_fights:
                self.skip_fight()
            case "game_over":
                self.winner = message["winner"]
            case "error":
                self.crowd.fail(f"refused a request: {message}")

    def _has_its_offer(self) -> bool:
        return self.me["offer_id"] in (None, self._offer and self._offer["request_id"])

    def _rearrangement(self) -> Request:
        card = random.choice(self.me["board"])
        slot = random.choice([slot for slot in range(7) if slot != card["slot"]])
        return {"action": "MOVE", "instance_id": card["instance_id"], "target_board_slot": slot}


class Match:
    def __init__(self, players: list[Player]) -> None:
        self.players = players
        self.audience: list[Player] = []

    @classmethod
    async def join(cls, crowd: Crowd) -> Self:
        code = uuid.uuid4().hex
        players = [await Player.enter(crowd, action="JOIN", room=code) for _ in range(PLAYERS)]
        for player in players:
            await player.reach_turn(0)
        return cls(players)

    @classmethod
    async def start(cls, crowd: Crowd) -> Self:
        match = await cls.join(crowd)
        await asyncio.gather(*(player.act(player.next_request()) for player in match.players))
        await match.reach_turn(1)
        return match

    @property
    def id(self) -> str:
        return str(self.players[0].state["match_id"])

    @property
    def turn(self) -> int:
        return int(self.players[0].state["turn"])

    @property
    def living(self) -> list[Player]:
        return [player for player in self.players if not player.me["is_dead"]]

    async def play_turn(self) -> None:
        await self.await_the_last()
        await self.end_turn()

    async def await_the_last(self) -> None:
        """Everyone finishes shopping, and all but one say that they are ready."""
        for player in self.living:
            await player.shop()
        for player in self.living[1:]:
            await player.act(READY)

    async def end_turn(self) -> None:
        """The last one is ready; the fights are sent, and the next turn begins."""
        turn = self.turn
        await self.living[0].act(READY)
        await self.reach_turn(turn + 1)

    async def reach_turn(self, turn: int) -> None:
        for viewer in self.players + self.audience:
            await viewer.reach_turn(turn)

    async def play_out(self) -> None:
        while not self.players[0].winner:
            await self.play_turn()
