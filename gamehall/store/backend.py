"""What a database must do. Every method blocks, and fails with `StoreError`."""

from collections.abc import Sequence
from typing import Protocol

import attrs

from gamehall.refusal import StartupError

FORMAT = 1
SWEEP_ROOMS = 200
"""The most that one `sweep` deletes."""


def newer_format(store: object, version: int) -> StartupError:
    return StartupError(
        f"{store} is in format {version}, and this release reads {FORMAT}. Upgrade Gamehall."
    )


class StoreError(Exception):
    """The database failed, and changed nothing."""


class OutcomeUnknown(StoreError):
    """The database failed at a point where the write may have gone through."""


@attrs.frozen
class Node:
    id: str
    url: str
    secret: str = attrs.field(repr=False)
    term: int


class Elsewhere(Exception):
    """Another node owns the room."""

    def __init__(self, room_id: str, owner: Node) -> None:
        self.room_id, self.owner = room_id, owner


@attrs.frozen
class Stored:
    seq: int
    epoch: int
    clock: float
    updated: float
    state: bytes = attrs.field(repr=False)
    fault: str | None


@attrs.define(kw_only=True)
class Write:
    """A room's next row. It holds only if the row is still at `epoch`, and at the `seq` before."""

    room_id: str
    game: str
    seq: int
    """1 makes the room."""
    epoch: int = 0
    clock: float = 0.0
    state: bytes | None = attrs.field(repr=False)
    """None for a game that stores nothing, whose row says only who owns the room."""
    time: float
    expires: float | None = None
    fault: str | None = None
    contested_key: str | None = None
    """A new room is made only if it wins this key."""
    keys_added: Sequence[str] = ()
    keys_dropped: Sequence[str] = ()
    history: bytes | None = None
    release: bool = False
    """Whether the room is leaving this node's memory."""


class Backend(Protocol):
    """The store calls one writing method and one reading method at a time, on any threads."""

    shared: bool
    """Whether other nodes use it too."""

    # Writing

    def write(self, writes: Sequence[Write]) -> set[str]:
        """Commit a group, one write per room. Gives the rooms whose writes held."""

    def settle(self, room_id: str) -> Stored | None:
        """The row, once no earlier write can still land on it. None if it is no longer ours."""

    def drop_key(self, key: str, room_id: str) -> None: ...

    def sweep(self, now: float, untouched_since: float) -> int:
        """Delete some rooms that have expired or lain untouched, and say how many.

        It spares those that are faulty, and those made or claimed but not yet released.
        """

    def probe(self) -> None:
        """Write something that changes nothing."""

    # Reading

    def find(self, key: str) -> str | None:
        """The id of the room that holds this key. May raise `Elsewhere`."""

    def claim(self, room_id: str) -> Stored | None:
        """Take the room for this node, or raise `Elsewhere`."""

    def history(self, room_id: str) -> list[bytes]: ...

    def close(self) -> None: ...
