"""What a room has stored: the state to go back to, and the keys that find it."""

from collections.abc import Callable
from typing import Any

import attrs
import trio

from gamehall.chance import fingerprint
from gamehall.game import Game
from gamehall.store import history
from gamehall.store.backend import OutcomeUnknown, StoreError, Write
from gamehall.store.store import Store
from gamehall.timing import backoff, until


class Lost(Exception):
    """The row is no longer this room's to write. Tell nothing more."""

    def __init__(self, *, unsettled: bool) -> None:
        self.unsettled = unsettled
        """Whether the last write may have gone through."""


def stored_key(game: str, key: str) -> str:
    """Of one length and alphabet whatever a client typed, and no use to a reader of the file."""
    return fingerprint(f"{game} {key}")


@attrs.define
class Ledger:
    game: Game[Any, Any, Any, Any]
    store: Store
    wall_time: Callable[[], float]
    room_id: str
    seq: int = 0
    epoch: int = 0
    clock: float = 0.0
    saved: bytes | None = attrs.field(default=None, repr=False)
    keys: frozenset[str] = frozenset()
    term: int = attrs.Factory(lambda self: self.store.term, takes_self=True)

    def in_doubt(self, now: float) -> bool:
        """Whether another node may have taken the room. Only a write can show that none has."""
        return now >= self.store.leased_until or self.term != self.store.term

    @property
    def has_row(self) -> bool:
        return self.store.shared or self.game.state_type is not None

    def owes_commit(self, changed: bool, now: float) -> bool:
        return self.saved is not None and (changed or self.in_doubt(now))

    def dump(self, state: Any) -> bytes:
        # Copied, since it is kept, and orjson's bytes hold on to a buffer several times their size.
        return bytes(memoryview(self.game.dump(state)))

    def restore(self) -> Any:
        assert self.saved is not None
        return self.game.load(self.saved)

    async def commit(
        self, state: Any, clock: float, events: list[bytes], *, force: bool = False, **extra: Any
    ) -> None:
        """Raises `StoreError` if nothing was stored, or `Lost`. `extra` goes into the `Write`."""
        game = self.game
        data = self.dump(state) if game.state_type else None
        keys = frozenset((self.room_id, *game.keys(state)))
        force = force or self.in_doubt(trio.current_time())
        if data == self.saved and keys == self.keys and not (events or force):
            return
        term = self.store.term
        if self.has_row:
            now, keep = self.wall_time(), game.keep_seconds(state)
            write = Write(
                room_id=self.room_id,
                game=game.name,
                seq=self.seq + 1,
                epoch=self.epoch,
                clock=clock,
                state=data,
                time=now,
                expires=None if keep is None else now + keep,
                keys_added=[stored_key(game.name, key) for key in keys - self.keys],
                keys_dropped=[stored_key(game.name, key) for key in self.keys - keys],
                history=history.pack(events) if events else None,
                **extra,
            )
            # A write goes through even if its task is cancelled, so what follows must too.
            with trio.CancelScope(shield=True):
                await self._write(write)
        self.seq, self.clock, self.saved, self.keys = self.seq + 1, clock, data, keys
        self.term = term

    async def _write(self, write: Write) -> None:
        try:
            if not await self.store.commit(write):
                raise Lost(unsettled=False)
        except OutcomeUnknown:
            # Nobody has heard of a new room, and a closing one has nothing more to tell.
            if write.seq == 1 or write.release or await self._settled_seq() != write.seq:
                raise

    async def _settled_seq(self) -> int:
        failures = 0
        while not self.store.stopped:
            try:
                row = await self.store.settle(self.room_id)
            except StoreError:
                failures += 1
                await until(trio.current_time() + backoff(failures, longest=0.5))
                continue
            if row is None:
                break
            self.epoch = row.epoch
            return row.seq
        raise Lost(unsettled=True)
