"""The core's side of a scene: it runs the rules, seats viewers, and publishes or takes it back."""

from collections.abc import Callable
from typing import Any

from websockets.frames import CloseCode

from gamehall.game import Departed, Game
from gamehall.metrics import GameTally
from gamehall.refusal import Refusal, untraced
from gamehall.rooms.letters import Act, Join, Leave, Letter, Moved, Say
from gamehall.rooms.member import Dismissal, Member
from gamehall.rooms.scene import Scene

_REPLACED = Dismissal(CloseCode.NORMAL_CLOSURE, "replaced")


class Stage(Scene[Any, Any]):
    def __init__(
        self,
        game: Game[Any, Any, Any, Any],
        room_id: str,
        wall_time: Callable[[], float],
        tally: GameTally,
    ) -> None:
        super().__init__(room_id, wall_time)
        self.changed = False
        """Whether the rules have run since the last `publish` or `reset`."""
        self.departed: list[str] = []
        """Those who have gone, and of whom the rules have not yet heard."""
        self._game, self._tally = game, tally
        self._departed_before: list[str] = []
        self._moves: list[tuple[Member, bool, Dismissal | None]] = []

    def reset(self, state: Any, now: float) -> None:
        """Start again from `state`, as if nothing had happened since the last `publish`."""
        for member, arrived, _ in reversed(self._moves):
            (self._remove if arrived else self._add)(member)
        self.departed = self._departed_before[:]
        self._dismissed.clear()
        self._clear()
        self.state, self.now, self.memo = state, now, self._game.memo(state)

    def handle(self, letter: Letter) -> None:
        """Sets the letter's outcome. Whatever this raises is a fault in the game."""
        if type(letter) is Act:
            sender = letter.sender
            if sender is None or sender in self._members.get(sender.who, ()):
                letter.outcome = letter.doomed or self._perform(letter.command, sender)
                if sender and isinstance(letter.outcome, Refusal):
                    self._sender = sender
                    self._game.refuse(self, letter.command, letter.outcome)
                    self._after_telling()
        elif type(letter) is Join:
            letter.outcome = letter.doomed or self._join(letter)
        elif type(letter) is Leave:
            self._depart(letter.member, None)
        elif type(letter) is Say and letter.member in self._members.get(letter.member.who, ()):
            self._said[letter.member].append(letter.packet)

    def impose(self, command: Any) -> None:
        """Apply one of the core's own commands, which the rules may not refuse."""
        if isinstance(outcome := self._perform(command, None), Refusal):
            raise RuntimeError(f"the rules refused {type(command).__name__}") from outcome

    def tell_of_departures(self) -> None:
        while self.departed:
            if (who := self.departed.pop(0)) not in self.viewers:
                self.impose(Departed(who))

    def publish(self) -> None:
        boards = self._boards
        for member, packets in self._said.items():
            member.deliver(b"".join(packets), boards.get(member))
        for member, arrived, dismissal in self._moves:
            if not arrived:
                member.release(dismissal)
        self._departed_before = self.departed[:]
        self._clear()

    def dismiss_all(self, dismissal: Dismissal) -> None:
        """At the room's end. Nothing that was being held gets out."""
        seated = [member for members in self._members.values() for member in members]
        for member in seated:
            self._remove(member)
        for member in dict.fromkeys([*seated, *(member for member, _, _ in self._moves)]):
            member.release(dismissal)
        self._clear()

    def _perform(self, command: Any, sender: Member | None, *, joining: bool = False) -> Any:
        try:
            events = self._game.apply(self.state, command, self.now)
        except Refusal as refusal:
            return untraced(refusal)
        if sender and joining:
            self._admit(sender)
        self.changed, self._sender, self._answer = True, sender, None
        self._game.tell(self, command, events)
        self._after_telling()
        return self._answer

    def _after_telling(self) -> None:
        while self._dismissed:
            who, dismissal = self._dismissed.popitem()
            for member in self._members.get(who, [])[:]:
                self._depart(member, dismissal)

    def _join(self, letter: Join) -> Any:
        if letter.key != self.room_id and letter.key not in self._game.keys(self.state):
            self.changed = True  # So that the store has let go of the key too.
            return Moved()
        if letter.command is not None:
            return self._perform(letter.command, letter.member, joining=True)
        self._admit(letter.member)
        return None

    def _admit(self, member: Member) -> None:
        for other in self._members.get(member.who, [])[:]:
            same_socket = other.connection == member.connection
            if same_socket or self._game.one_connection_each:
                self._remove(other)
                self._moves.append((other, False, None if same_socket else _REPLACED))
        self._add(member)
        self._moves.append((member, True, None))

    def _depart(self, member: Member, dismissal: Dismissal | None) -> None:
        if member in self._members.get(member.who, ()):
            self._remove(member)
            self._moves.append((member, False, dismissal))
            self.departed.append(member.who)

    def _add(self, member: Member) -> None:
        self._members.setdefault(member.who, []).append(member)
        self.viewers[member.who] = member.tag
        self._tally.viewers += 1

    def _remove(self, member: Member) -> None:
        self._members[member.who].remove(member)
        if not self._members[member.who]:
            del self._members[member.who], self.viewers[member.who]
        self._tally.viewers -= 1

    def _clear(self) -> None:
        self.changed, self._sender, self.history = False, None, []
        self._said.clear()
        self._boards.clear()
        self._moves.clear()
