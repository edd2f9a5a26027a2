"""A room's life: its nursery, its inbox, and each way that it can end."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import trio
from websockets.frames import CloseCode

from gamehall.channels import drain
from gamehall.log import log
from gamehall.refusal import Refusal, outcome_unknown, room_broken
from gamehall.rooms.bots import Bots
from gamehall.rooms.game_task import GameTask
from gamehall.rooms.ledger import Ledger, Lost
from gamehall.rooms.letters import Act, Letter, Moved
from gamehall.rooms.member import Dismissal
from gamehall.store.backend import StoreError

if TYPE_CHECKING:
    from gamehall.rooms.directory import Rooms

INBOX_LETTERS = 256
FAREWELL_SECONDS = 1.0
_RESTART = Dismissal(CloseCode.SERVICE_RESTART, "shutdown")
_FAULT = Dismissal(CloseCode.INTERNAL_ERROR, "error")


class Room:
    def __init__(self, rooms: Rooms[Any, Any, Any], ledger: Ledger, state: Any) -> None:
        self.id, self.keys = ledger.room_id, ledger.keys
        self.scope = trio.CancelScope()
        self.gone = trio.Event()
        self._rooms, self._ledger = rooms, ledger
        self._nursery: trio.Nursery | None = None
        self._post, self._inbox = trio.open_memory_channel[Letter](INBOX_LETTERS)
        self._bots = Bots(ledger.game, rooms.services.heavy, self.start, self.post)
        self._task = GameTask(state, ledger, rooms.services, self._inbox, self._bots, self._refile)

    @property
    def closing(self) -> bool:
        return self.gone.is_set() or self._task.closing

    async def run(self) -> None:
        """Whatever goes wrong ends this room alone."""
        try:
            with self.scope:
                async with trio.open_nursery() as nursery:
                    self._nursery = nursery
                    try:
                        await self._play()
                    finally:
                        self._end(_RESTART)
                    nursery.cancel_scope.relative_deadline = FAREWELL_SECONDS
        except Exception:
            log().exception("a player task failed", game=self._ledger.game.name, room=self.id)
        finally:
            del self._task, self._bots  # They refer back here, and a cycle would keep the state.

    async def post(self, letter: Letter) -> None:
        """There is a checkpoint only if the inbox is full."""
        try:
            try:
                self._post.send_nowait(letter)
            except trio.WouldBlock:
                await self._post.send(letter)
        except trio.BrokenResourceError:
            letter.answer(Moved())

    async def ask(self, letter: Letter) -> Any:
        """Raises a refusal, or `Moved`."""
        spare = self._rooms.services.spare_reply_channels
        letter.reply, replies = ends = spare.pop() if spare else trio.open_memory_channel[Any](1)
        await self.post(letter)
        outcome = await replies.receive()
        spare.append(ends)  # Only now: had we been cancelled, the answer might still come.
        if not isinstance(outcome, Exception):
            return outcome
        try:
            raise outcome
        finally:
            del outcome, letter  # Its traceback refers to this frame, which must not refer back.

    def start(self, player_task: Callable[[], Awaitable[None]]) -> bool:
        """Run a task in the room's nursery, unless the room has ended."""
        if self._nursery:
            self._nursery.start_soon(player_task, name="player")
        return self._nursery is not None

    def nudge(self, *, commit: bool = False, close: bool = False) -> None:
        """Have the room check that it still owns its row, or store itself and leave memory."""
        self._task.must_commit |= commit
        self._task.closing |= close
        with suppress(trio.WouldBlock, trio.BrokenResourceError):
            self._post.send_nowait(Letter())

    async def _play(self) -> None:
        task, ledger = self._task, self._ledger
        try:
            await task.run()
            self._close_inbox()
            with suppress(StoreError):  # It would only have saved the time on the clock.
                clock = task.turns.room_time(trio.current_time())
                await ledger.commit(task.stage.state, clock, [], force=True, release=True)
        except Lost as lost:
            self._end(_RESTART, acts=outcome_unknown() if lost.unsettled else None)
        except Exception as error:
            log().exception("a room failed", game=ledger.game.name, room=self.id)
            self._close_inbox()
            with suppress(Exception):
                state = task.stage.state if ledger.saved is None else ledger.restore()
                fault = type(error).__name__
                await ledger.commit(state, ledger.clock, [], force=True, release=True, fault=fault)
            for letter in task.in_hand:
                letter.answer(room_broken())
            self._end(_FAULT)

    def _refile(self) -> None:
        if self._ledger.keys != self.keys:
            self._rooms.file(self, self._ledger.keys)

    def _close_inbox(self) -> None:
        self._task.closing = True
        with suppress(trio.ClosedResourceError), self._inbox:
            for letter in drain(self._inbox):
                letter.answer(Moved())

    def _end(self, dismissal: Dismissal, acts: Refusal | None = None) -> None:
        """Whoever still awaits an answer asks again, but for `acts` that may have been stored."""
        if self.gone.is_set():
            return
        self._close_inbox()
        for letter in self._task.in_hand:
            letter.answer(acts if acts and type(letter) is Act else Moved())
        self._task.stage.dismiss_all(dismissal)
        self._bots.stop()
        self._nursery = None
        self._rooms.forget(self)
        self.gone.set()
