"""A room: its nursery, and the one game task that every game runs on."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from math import inf
from typing import TYPE_CHECKING, Any

import trio
from websockets.frames import CloseCode

from gamehall.channels import drain, post
from gamehall.log import log
from gamehall.refusal import Refusal, internal, outcome_unknown, room_broken, store_unavailable
from gamehall.rooms.bots import Bot
from gamehall.rooms.ledger import Ledger, Lost
from gamehall.rooms.letters import Act, Join, Letter, Moved, Read
from gamehall.rooms.member import Dismissal
from gamehall.rooms.stage import Stage
from gamehall.rooms.turn import Turns
from gamehall.store.backend import StoreError
from gamehall.timing import backoff

if TYPE_CHECKING:
    from gamehall.rooms.directory import Rooms

INBOX_LETTERS = 256
FAREWELL_SECONDS = 1.0
_RESTART = Dismissal(CloseCode.SERVICE_RESTART, "shutdown")
_FAULT = Dismissal(CloseCode.INTERNAL_ERROR, "error")


class Room:
    def __init__(self, rooms: Rooms[Any, Any, Any], ledger: Ledger, state: Any) -> None:
        hall = rooms.services
        self.id = ledger.room_id
        self.keys = ledger.keys
        self.scope = trio.CancelScope()
        self.gone = trio.Event()
        self.closing = False
        self._rooms, self._game, self._ledger = rooms, rooms.game, ledger
        self._tally = hall.metrics.games[rooms.game.name]
        self._stage = Stage(rooms.game, self.id, hall.wall_time, self._tally)
        self._stage.reset(state, ledger.clock)
        self._turns = Turns(rooms.game, self._stage, ledger, hall.heavy)
        self._post, self._inbox = trio.open_memory_channel[Letter](INBOX_LETTERS)
        self._nursery: trio.Nursery | None = None
        self._bots: dict[str, Bot] = {}
        self._in_hand: list[Letter] = []
        self._active = trio.current_time()
        self._failures = 0
        self._retry_at = inf
        self._must_commit = False

    # The game task

    async def _game_task(self) -> None:
        self._prompt_bots()
        while not self.closing:
            # The scope stands from turn to turn: a new one for each letter would cost a tenth of
            # a move. So it may fire early, and then the turn below finds nothing to do.
            with trio.move_on_at(self._next_alarm()) as alarm:
                while not self.closing:
                    await self._take_turn([await self._inbox.receive()])
                    if (due := self._next_alarm()) < alarm.deadline:
                        alarm.deadline = due
            if alarm.cancelled_caught:
                await self._take_turn([])

    async def _take_turn(self, letters: list[Letter]) -> None:
        """Apply, commit, publish. No deadline cuts it short: its waits are shielded."""
        self._in_hand = letters = letters + drain(self._inbox)
        now, stage = trio.current_time(), self._stage
        if self._failures and (now >= self._retry_at or any(map(_may_change, letters))):
            self._must_commit = True
            self._turns.wind(now)
        await self._turns.play(letters, now)
        if self._must_commit or (self._ledger.saved is not None and self._owes_commit(now)):
            await self._commit(letters, now)
        stage.publish()
        self._answer(letters)
        self._prompt_bots()
        if self._idle_until() <= now:
            self.closing = True

    def _owes_commit(self, now: float) -> bool:
        self._must_commit = self._ledger.in_doubt(now)
        return self._stage.changed or self._must_commit

    async def _commit(self, letters: list[Letter], now: float) -> None:
        stage, ledger, forced, self._must_commit = (
            self._stage,
            self._ledger,
            self._must_commit,
            False,
        )
        try:
            await ledger.commit(stage.state, stage.now, stage.history, force=forced)
        except StoreError:
            if ledger.saved is not None:
                self._turns.take_back(letters, now)
                self._failures += 1
                self._retry_at = trio.current_time() + backoff(self._failures)
            return
        self._failures, self._retry_at = 0, inf
        if ledger.keys != self.keys:
            self._rooms.file(self, ledger.keys)

    def _answer(self, letters: list[Letter]) -> None:
        now, tally = trio.current_time(), self._tally
        for letter in letters:
            if type(letter) is Read:
                letter.outcome = self._look(letter)
            if refused := isinstance(letter.outcome, Refusal):
                tally.refusals[letter.outcome.code.lower()] += 1
            if type(letter) is Act:
                tally.actions += not refused
                tally.latency.add(now - letter.stamp)
                if letter.bot:
                    letter.bot.hear(refused=refused)
                    if refused:
                        continue  # A bot that is stuck does not keep the room in memory.
            if letter.reply:
                letter.reply.send_nowait(letter.outcome)
                letter.reply = None
            self._active = now

    def _look(self, letter: Read) -> Any:
        if letter.doomed and self._ledger.in_doubt(trio.current_time()):
            return store_unavailable()
        try:
            return letter.look(self._stage)
        except Refusal as refusal:
            return refusal
        except Exception:
            log().exception("a view failed", game=self._game.name, room=self.id)
            return internal()

    def _prompt_bots(self) -> None:
        if self._turns.paused or self._failures:
            return
        for who in self._game.waiting_bots(self._stage.state):
            if who not in self._bots:
                self._bots[who] = bot = Bot(who)
                self.start(bot.player_task, self._game, self._rooms.services.heavy, self.post)
            if not self._bots[who].busy:
                self._bots[who].prompt(self._game.bot_view(self._stage, who))

    def _next_alarm(self) -> float:
        return min(self._turns.due, self._retry_at, self._idle_until())

    def _idle_until(self) -> float:
        in_use = self._stage.viewers or self._turns.due < inf or self._failures
        return inf if in_use else self._active + self._game.idle_seconds

    # Its life

    async def run(self) -> None:
        """Whatever goes wrong ends this room alone."""
        try:
            with self.scope:
                async with trio.open_nursery() as nursery:
                    self._nursery = nursery
                    await self._play_to_the_end()
                    nursery.cancel_scope.relative_deadline = FAREWELL_SECONDS
        except Exception:
            log().exception("a player task failed", game=self._game.name, room=self.id)
        finally:
            self._end(_RESTART, Moved())

    async def _play_to_the_end(self) -> None:
        stage, ledger = self._stage, self._ledger
        try:
            await self._game_task()
            self._close_inbox()
            with suppress(StoreError):
                clock = min(self._turns.clock.read(trio.current_time()), self._next_deadline())
                await ledger.commit(
                    stage.state, max(clock, stage.now), [], force=True, release=True
                )
        except Lost as lost:
            self._end(_RESTART, Moved(), acts=outcome_unknown() if lost.unsettled else None)
        except Exception as error:
            log().exception("a room failed", game=self._game.name, room=self.id)
            self._close_inbox()
            with suppress(Exception):
                state = stage.state if ledger.saved is None else ledger.restore()
                fault = type(error).__name__
                await ledger.commit(state, ledger.clock, [], force=True, release=True, fault=fault)
            self._end(_FAULT, room_broken())
        self._end(_RESTART, Moved())

    def _next_deadline(self) -> float:
        return self._game.deadline(self._stage.state)

    def _close_inbox(self) -> None:
        self.closing = True
        with suppress(trio.ClosedResourceError), self._inbox:
            for letter in drain(self._inbox):
                if letter.reply:
                    letter.reply.send_nowait(Moved())

    def _end(self, dismissal: Dismissal, outcome: Exception, acts: Refusal | None = None) -> None:
        if self.gone.is_set():
            return
        self._close_inbox()
        for letter in self._in_hand:
            if letter.reply:
                letter.reply.send_nowait(acts if acts and type(letter) is Act else outcome)
        self._stage.dismiss_all(dismissal)
        for bot in self._bots.values():
            bot.scope.cancel()
        self._nursery = None
        self._rooms.forget(self)
        self.gone.set()

    # For other tasks

    async def post(self, letter: Letter) -> None:
        """A letter to a room that has closed goes nowhere."""
        try:
            await post(self._post, letter)
        except trio.BrokenResourceError:
            if letter.reply:
                letter.reply.send_nowait(Moved())

    async def ask(self, letter: Letter) -> Any:
        """Raises a refusal, or `Moved`."""
        letter.reply, replies = trio.open_memory_channel[Any](1)
        await self.post(letter)
        if isinstance(outcome := await replies.receive(), Exception):
            raise outcome
        return outcome

    def start(self, player_task: Callable[..., Awaitable[None]], *arguments: Any) -> bool:
        """Run a task in the room's nursery, unless the room has ended."""
        if self._nursery:
            self._nursery.start_soon(player_task, *arguments, name="player")
        return self._nursery is not None

    def nudge(self, *, commit: bool = False, close: bool = False) -> None:
        """Have the room check that it still owns its row, or store itself and leave memory."""
        self._must_commit |= commit
        self.closing |= close
        with suppress(trio.WouldBlock, trio.BrokenResourceError):
            self._post.send_nowait(Letter())


def _may_change(letter: Letter) -> bool:
    return isinstance(letter, Act | Join)
