"""What a game gives the core: its rules, its views, its routes and its bot."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from math import inf
from typing import TYPE_CHECKING, Any, ClassVar, cast

import attrs
import cattrs.preconf.orjson

from gamehall.chance import Chance
from gamehall.net.packet import json_packet
from gamehall.refusal import Refusal
from gamehall.settings import GameSettings

if TYPE_CHECKING:
    import click

    from gamehall.net.routes import Route
    from gamehall.rooms.directory import Rooms
    from gamehall.rooms.scene import Scene

RESUME_SECONDS = 15.0

_stored = cattrs.preconf.orjson.make_converter()


@attrs.frozen
class Timeout:
    """`deadline(state)` has come. `now` is that deadline exactly, so nothing drifts."""


@attrs.frozen
class Departed:
    """`who` has no connection left. It may come twice, or for someone who holds no seat."""

    who: str


@attrs.frozen
class Resumed:
    """The room is back from the store, with nobody connected. Its events go to nobody."""

    away: float = 0.0
    """Seconds by the wall clock since it was last stored."""


type CoreCommand = Timeout | Departed | Resumed


def resumed_deadline(deadline: float, phase_seconds: float, now: float) -> float:
    """A phase's deadline on `Resumed`: far enough off for its players to come back."""
    return max(deadline, now + min(RESUME_SECONDS, phase_seconds))


@attrs.frozen
class BotMove[Command]:
    command: Command
    delay: float = 0.0


class Game[State, Command, Event, Memo = None](ABC):
    """One kind of game. Name a subclass in the `gamehall.games` entry point group.

    `now` is always room time: seconds since the room was made, not counting pauses. A `who` is
    the game's own name for a viewer, such as the `fingerprint` of a token.
    """

    name: ClassVar[str]
    """In paths, settings and the store."""
    summary: ClassVar[str] = ""
    settings_type: ClassVar[type[GameSettings]] = GameSettings
    state_type: ClassVar[type[Any] | None] = None
    """The attrs class of the state, which makes the game durable. None stores nothing."""
    one_connection_each: ClassVar[bool] = False
    """Whether a new connection of a `who` closes the old one, as `replaced`."""
    idle_seconds: ClassVar[float] = 120.0
    """How long a room with no connection, running clock or request stays in memory."""

    def __init__(self, settings: Any) -> None:
        self.settings = settings

    # Rules

    @abstractmethod
    def create(self, setup: Any, room_id: str, chance: Chance) -> State:
        """A new room's state, from the `setup` that a route gave to `Rooms`."""

    @abstractmethod
    def apply(self, state: State, command: Command | CoreCommand, now: float, /) -> Sequence[Event]:
        """Change `state` and say what happened, or raise `Refusal` having changed nothing."""

    def deadline(self, state: State, /) -> float:
        """When `Timeout` is next due, or `inf`. Handling it must move it on."""
        return inf

    def paused(self, state: State, /) -> bool:
        """While true, room time stands still, no timeout comes and no bot is asked."""
        return False

    def timeout_is_heavy(self, state: State) -> bool:
        """Whether the next timeout takes milliseconds, and so must queue with other such work."""
        return False

    def keys(self, state: State, /) -> Iterable[str]:
        """What finds this room, beside its id: a name, a queue, tokens' fingerprints.

        A key that rooms compete for must be held from `create`; once let go, it is for the next
        new room. A game that stores nothing keeps the keys that it had from `create`.
        """
        return ()

    def keep_seconds(self, state: State) -> float | None:
        """How long the store keeps this state if nobody touches it. None leaves it to the host."""
        return None

    # Views

    @abstractmethod
    def tell(
        self, scene: Scene[State, Memo], command: Command | CoreCommand, events: Sequence[Event], /
    ) -> None:
        """Say what each viewer learns, straight after `apply`. It leaves once it is stored."""

    def refuse(self, scene: Scene[State, Memo], command: Command, refusal: Refusal) -> None:
        """Answer a refused `Seat.send`. Those who `ask` or `join` get the refusal raised."""
        scene.reply(json_packet(refusal.as_json()))

    def memo(self, state: State) -> Memo:
        """Fresh notes for `tell` to keep, such as the last views sent. They are never stored."""
        return cast("Memo", None)

    # Bots

    def waiting_bots(self, state: State, /) -> Iterable[str]:
        """The computer players that have a move to make now."""
        return ()

    def bot_view(self, scene: Scene[State, Memo], who: str) -> Any:
        """What that player may see. It must share nothing mutable with the state."""
        raise NotImplementedError

    def think(self, who: str, view: Any) -> BotMove[Command]:
        """Choose a move from `view` alone. The state may move on before it arrives."""
        raise NotImplementedError

    # Serving

    @abstractmethod
    def routes(self, rooms: Rooms[State, Command, Memo]) -> Iterable[Route]: ...

    def trusted_origins(self) -> Collection[str] | None:
        """The other sites that may act here. None, for a game with no cookies, is all of them."""
        return None

    @classmethod
    def commands(cls) -> Iterable[click.Command]:
        """What goes under `gamehall NAME` on the command line."""
        return ()

    # Storing

    def dump(self, state: State) -> bytes:
        return _stored.dumps(state)

    def load(self, data: bytes) -> State:
        return cast("State", _stored.loads(data, cast("Any", self.state_type)))
