"""One room, driven by hand: the game's rules and views with no tasks, sockets or store."""

from collections import defaultdict
from itertools import count
from typing import Any, cast

from websockets.frames import Frame
from websockets.protocol import Protocol, Side

from gamehall.chance import Chance
from gamehall.channels import drain
from gamehall.game import Timeout
from gamehall.hall import AnyGame
from gamehall.metrics import GameTally
from gamehall.refusal import Refusal
from gamehall.rooms.letters import Act, Join, Leave, Letter
from gamehall.rooms.member import Dismissal, Member
from gamehall.rooms.stage import Stage
from gamehall.testing.memory_hall import START_TIME


class Rehearsal:
    def __init__(self, game: AnyGame, setup: Any, seed: object = 0) -> None:
        self.game = game
        self.history: list[bytes] = []
        self.dismissed: dict[str, Dismissal] = {}
        self.scene = Stage(game, "0" * 32, lambda: START_TIME + self.now, GameTally())
        self.scene.reset(game.create(setup, self.scene.room_id, Chance.seeded(seed)), 0.0)
        self._members: dict[str, Member] = {}
        self._heard: defaultdict[str, list[bytes]] = defaultdict(list)
        self._connections = count()

    @property
    def state(self) -> Any:
        return self.scene.state

    @property
    def now(self) -> float:
        return self.scene.now

    @now.setter
    def now(self, now: float) -> None:
        self.scene.now = now

    def join(self, who: str, command: Any = None, tag: Any = None) -> None:
        """Raises the rules' refusal."""
        member = Member(who, tag, next(self._connections))
        _raising(self._play(Join(member, self.scene.room_id, command, stamp=0)))
        self._members[who] = member
        self._collect()

    def leave(self, who: str) -> None:
        self._play(Leave(self._members[who], stamp=0))

    def send(self, who: str, command: Any) -> Refusal | None:
        """Like `Seat.send`: a refusal goes to the game's `refuse`. It is returned, too."""
        outcome = self._play(Act(command, self._members[who], stamp=0))
        return outcome if isinstance(outcome, Refusal) else None

    def ask(self, command: Any) -> Any:
        return _raising(self._play(Act(command, stamp=0)))

    def timeout(self) -> None:
        """Jump to the deadline."""
        self.now = max(self.now, self.game.deadline(self.state))
        self.scene.impose(Timeout())
        self._play(Letter(stamp=0))

    def play_bots(self) -> int:
        """Until none is waiting. Gives the number of moves, and raises a refusal of any."""
        moves = 0
        while (who := next(iter(self.game.waiting_bots(self.state)), None)) is not None:
            self.ask(self.game.think(who, self.game.bot_view(self.scene, who)).command)
            moves += 1
        return moves

    def take(self, who: str) -> list[bytes]:
        """The messages that `who` has been sent since the last call."""
        reader = Protocol(Side.CLIENT, max_size=None)
        reader.receive_data(b"".join(self._heard.pop(who, ())))
        return [bytes(cast("Frame", frame).data) for frame in reader.events_received()]

    def _play(self, letter: Letter) -> Any:
        self.scene.handle(letter)
        self.scene.tell_of_departures()
        self.history += self.scene.history
        self.scene.publish()
        self._collect()
        return letter.outcome

    def _collect(self) -> None:
        for who, member in self._members.items():
            for item in drain(member.status) + drain(member.board):
                if isinstance(item, Dismissal):
                    self.dismissed[who] = item
                else:
                    self._heard[who].append(item)
            member.backlog, member.has_board = 0, False


def _raising(outcome: Any) -> Any:
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
