"""What a room's inbox carries. One channel for all of them keeps them in order."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import attrs
import trio

from gamehall.net.packet import Packet
from gamehall.refusal import Refusal
from gamehall.rooms.member import Member

if TYPE_CHECKING:
    from gamehall.rooms.bots import Bot


class Moved(Exception):
    """The room has closed, or let go of the key. Ask the directory again."""


@attrs.define(eq=False)
class Letter:
    """By itself, a nudge: the room takes a turn."""

    stamp: float = attrs.field(factory=trio.current_time, kw_only=True)
    reply: trio.MemorySendChannel[Any] | None = attrs.field(default=None, kw_only=True)
    """Gets one item: the outcome, which may be an exception to raise."""
    outcome: Any = attrs.field(default=None, init=False)
    doomed: Refusal | None = attrs.field(default=None, init=False)
    """Set before a turn is played again, so that this time the letter is only refused."""

    def answer(self, outcome: Any) -> None:
        if self.reply:
            self.reply.send_nowait(outcome)
            self.reply = None


@attrs.define(eq=False)
class Act(Letter):
    command: Any
    sender: Member | None = None
    bot: Bot | None = None


@attrs.define(eq=False)
class Join(Letter):
    member: Member
    key: str
    command: Any


@attrs.define(eq=False)
class Leave(Letter):
    member: Member


@attrs.define(eq=False)
class Say(Letter):
    member: Member
    packet: Packet


@attrs.define(eq=False)
class Read(Letter):
    look: Callable[[Any], Any]
