"""A room as a game's views see it."""

from collections import defaultdict
from collections.abc import Callable, Container
from typing import Any

from gamehall.net.packet import Packet
from gamehall.rooms.member import Dismissal, Member


class Scene[State, Memo]:
    """All that is said here is held until the commit, and dropped if that fails."""

    state: State
    memo: Memo
    now: float
    """Room time."""

    def __init__(self, room_id: str, wall_time: Callable[[], float]) -> None:
        self.room_id = room_id
        self.viewers: dict[str, Any] = {}
        """Who is connected, each with the `tag` of their latest join. Only the core changes it."""
        self.history: list[bytes] = []
        self._wall_time = wall_time
        self._members: dict[str, list[Member]] = {}
        self._said: defaultdict[Member, list[Packet]] = defaultdict(list)
        self._boards: dict[Member, Packet] = {}
        self._dismissed: dict[str, Dismissal] = {}
        self._sender: Member | None = None
        self._answer: Any = None

    @property
    def wall_time(self) -> float:
        return self._wall_time()

    def send(self, who: str, packet: Packet) -> None:
        """To every connection of `who`, if any."""
        for member in self._members.get(who, ()):
            self._said[member].append(packet)

    def broadcast(self, packet: Packet, skip: Container[str] = ()) -> None:
        for who, members in self._members.items():
            if who not in skip:
                for member in members:
                    self._said[member].append(packet)

    def reply(self, packet: Packet) -> None:
        """To the connection that the command came from, if any."""
        if self._sender:
            self._said[self._sender].append(packet)

    def board(self, who: str, packet: Packet) -> None:
        """Like `send`, but it replaces any board that has not yet gone out."""
        for member in self._members.get(who, ()):
            self._boards[member] = packet
            self._said[member].append(b"")

    def dismiss(self, who: str, code: int, reason: str) -> None:
        """Close the connections of `who`, after what they are being told. `Departed` follows."""
        self._dismissed[who] = Dismissal(code, reason)

    def record(self, event: bytes) -> None:
        """Append to the room's public history."""
        self.history.append(event)

    def answer(self, value: Any) -> None:
        """What `Rooms.ask` returns."""
        self._answer = value
