"""The database as Trio tasks see it, and the one writer that commits for all rooms in groups."""

import zlib
from collections.abc import Callable
from copy import copy
from math import inf

import attrs
import trio

from gamehall.channels import drain
from gamehall.log import log
from gamehall.metrics import Durations
from gamehall.refusal import untraced
from gamehall.store import history
from gamehall.store.backend import Backend, Elsewhere, OutcomeUnknown, Stored, StoreError, Write
from gamehall.timing import until

SWEEP_SECONDS = 3600.0
FIRST_SWEEP_SECONDS = 10.0
DAY_SECONDS = 86_400
STUCK_SECONDS = 2.0


@attrs.define
class _Pending:
    write: Write
    done: trio.Event = attrs.Factory(trio.Event)
    outcome: bool | StoreError | None = None


class Store:
    def __init__(self, backend: Backend, commit_times: Durations, *, threads: bool = True) -> None:
        """Without `threads`, the backend is called in place, which a mock clock needs."""
        self.shared = backend.shared
        self.failing = False
        self.stopped = False
        self.leased_until = inf
        """Until when no other node can have taken any of this node's rooms."""
        self.term = 0
        """How often the lease has run out. What was ours in an earlier term may not be now."""
        self._backend = backend
        self._commit_times = commit_times
        self._threads = threads
        self._abandoned = False
        self._stuck_at = inf
        self._writing, self._reading = trio.StrictFIFOLock(), trio.StrictFIFOLock()
        # A room has one write under way at most, so the limit on rooms bounds this channel.
        self._submit, self._submitted = trio.open_memory_channel[_Pending](inf)

    async def run_writer(self) -> None:
        group: list[_Pending] = []
        try:
            while True:
                group = [await self._submitted.receive()]
                async with self._writing:
                    group += drain(self._submitted)
                    await self._commit_group(group)
        finally:
            self.stopped = True
            for pending in group + drain(self._submitted):
                pending.done.set()

    async def _commit_group(self, group: list[_Pending]) -> None:
        began = trio.current_time()
        self._stuck_at = began + STUCK_SECONDS
        try:
            held = await self._write(self._backend.write, [pending.write for pending in group])
            for pending in group:
                pending.outcome = pending.write.room_id in held
        except StoreError as error:
            untraced(error)
            for pending in group:
                pending.outcome = error
        self._stuck_at = inf
        self._commit_times.add(trio.current_time() - began)
        for pending in group:
            pending.done.set()

    async def commit(self, write: Write) -> bool:
        """Whether the write held. One that did not was fenced off, or lost its key."""
        # A database that has gone silent holds the writer. Let nobody else queue behind it.
        if self.stopped or (self._stuck_at < trio.current_time() > self.leased_until):
            raise StoreError("the store is not answering")
        pending = _Pending(write)
        self._submit.send_nowait(pending)
        await pending.done.wait()
        if isinstance(pending.outcome, bool):
            return pending.outcome
        if pending.outcome is None:
            raise OutcomeUnknown("the store stopped during a write")
        raise copy(pending.outcome)  # The whole group shares it.

    async def settle(self, room_id: str) -> Stored | None:
        async with self._writing:
            return await self.call(self._backend.settle, room_id)

    async def drop_key(self, key: str, room_id: str) -> None:
        async with self._writing:
            await self._write(self._backend.drop_key, key, room_id)

    async def find(self, key: str) -> str | None:
        async with self._reading:
            return await self.call(self._backend.find, key)

    async def claim(self, room_id: str) -> Stored | None:
        async with self._reading:
            return await self.call(self._backend.claim, room_id)

    async def history(self, room_id: str) -> list[bytes]:
        def read() -> list[bytes]:
            rows = self._backend.history(room_id)
            return [event for row in rows for event in history.unpack(row)]

        async with self._reading:
            return await self.call(read)

    async def healthy(self) -> bool:
        try:
            if self.failing:
                async with self._writing:
                    await self._write(self._backend.probe)
        except StoreError:
            return False
        return trio.current_time() < self.leased_until

    async def run_sweeper(self, wall_time: Callable[[], float], keep_days: float | None) -> None:
        """Deletes what has expired, a little at a time so that commits can go between."""
        pause = FIRST_SWEEP_SECONDS
        while True:
            await until(trio.current_time() + pause)
            now = wall_time()
            oldest = now - keep_days * DAY_SECONDS if keep_days else 0.0
            try:
                async with self._writing:
                    pause = (
                        0.0 if await self.call(self._backend.sweep, now, oldest) else SWEEP_SECONDS
                    )
            except StoreError as error:
                log().warning("cannot delete old games", cause=str(error))
                pause = SWEEP_SECONDS

    def close(self) -> None:
        if not self._abandoned:  # Else a thread may be using it still, and the exit closes it.
            self._backend.close()

    def note_health(self, error: StoreError | None) -> None:
        if error and not self.failing:
            log().error("the store is failing", cause=str(error))
        elif self.failing and not error:
            log().info("the store works again")
        self.failing = error is not None

    async def _write[T, *A](self, method: Callable[[*A], T], *arguments: *A) -> T:
        try:
            result = await self.call(method, *arguments)
        except StoreError as error:
            self.note_health(error)
            raise
        self.note_health(None)
        return result

    async def call[T, *A](self, method: Callable[[*A], T], *arguments: *A) -> T:
        """Run one of the backend's methods, off the Trio thread."""
        try:
            if not self._threads:
                return method(*arguments)
            # A database that hangs must not hold up the exit.
            return await trio.to_thread.run_sync(method, *arguments, abandon_on_cancel=True)
        except trio.Cancelled:
            self._abandoned = True
            raise
        except (StoreError, Elsewhere) as error:  # Trio keeps what a thread raises in a variable.
            raise untraced(error) from None
        except (ValueError, TypeError, MemoryError, OverflowError, zlib.error) as error:
            log().exception("the store met data that it cannot take")
            raise StoreError(str(error)) from error
