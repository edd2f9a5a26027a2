"""The one game task, which every room of every game runs: receive, apply, commit, publish."""

from collections.abc import Callable
from math import inf
from typing import Any

import trio

from gamehall.channels import drain
from gamehall.log import log
from gamehall.refusal import Refusal, internal, store_unavailable, untraced
from gamehall.rooms.bots import Bots
from gamehall.rooms.ledger import Ledger
from gamehall.rooms.letters import Act, Join, Letter, Read
from gamehall.rooms.services import Services
from gamehall.rooms.stage import Stage
from gamehall.rooms.turn import Turns
from gamehall.store.backend import StoreError
from gamehall.timing import backoff


class GameTask:
    def __init__(
        self,
        state: Any,
        ledger: Ledger,
        services: Services,
        inbox: trio.MemoryReceiveChannel[Letter],
        bots: Bots,
        on_commit: Callable[[], None],
    ) -> None:
        self._game, self._ledger, self._inbox = ledger.game, ledger, inbox
        self._bots, self._on_commit = bots, on_commit
        self._tally = services.metrics.games[ledger.game.name]
        self.stage = Stage(ledger.game, ledger.room_id, services.wall_time, self._tally)
        self.stage.reset(state, ledger.clock)
        self.turns = Turns(ledger.game, self.stage, ledger, services.heavy)
        self.in_hand: list[Letter] = []
        self.closing = self.must_commit = False
        self._last_wanted = trio.current_time()
        self._failures = 0
        self._retry_at = inf

    async def run(self) -> None:
        """Until the room is idle or `closing`. Raises `Lost`, or the game's own fault."""
        self._prompt_bots()
        while not self.closing:
            # The scope stands from turn to turn, since a new one for each letter would be a tenth
            # of a move's cost. If it fires early, the turn below finds nothing to do.
            with trio.move_on_at(self._next_alarm()) as alarm:
                while not self.closing:
                    now = await self._take_turn([await self._inbox.receive()])
                    due, standing = self._next_alarm(), alarm.deadline
                    if due < standing or standing < min(due, now + 1):
                        alarm.deadline = due
            if alarm.cancelled_caught:
                await self._take_turn([])

    async def _take_turn(self, letters: list[Letter]) -> float:
        """The alarm never cuts a turn short: each wait in it is shielded."""
        letters += drain(self._inbox)
        self.in_hand, now = letters, trio.current_time()
        if self._failures:
            self._consider_retrying(letters, now)
        await self.turns.play(letters, now)
        if self._owes_commit(now):
            await self._commit(letters, now)
        self.stage.publish()
        self._answer(letters)
        self._prompt_bots()
        if not letters and self._idle_until() <= now:
            self.closing = True
        return now

    def _owes_commit(self, now: float) -> bool:
        return self.must_commit or self._ledger.owes_commit(self.stage.changed, now)

    async def _commit(self, letters: list[Letter], now: float) -> None:
        stage, forced, self.must_commit = self.stage, self.must_commit, False
        try:
            await self._ledger.commit(stage.state, stage.now, stage.history, force=forced)
        except StoreError:
            if self._ledger.saved is not None:  # A game that stores nothing plays on.
                self.turns.take_back(letters, now)
                self._failures += 1
                self._retry_at = trio.current_time() + backoff(self._failures)
        else:
            self._failures, self._retry_at = 0, inf
            self._on_commit()

    def _consider_retrying(self, letters: list[Letter], now: float) -> None:
        """The last commit failed and stopped the clock. Any turn that writes must restart it."""
        is_wanted = any(isinstance(letter, Act | Join) for letter in letters)
        if now >= self._retry_at or is_wanted or self._owes_commit(now):
            self.must_commit = True
            self.turns.wind(now)

    def _answer(self, letters: list[Letter]) -> None:
        now, tally = trio.current_time(), self._tally
        for letter in letters:
            if type(letter) is Read:
                letter.outcome = self._look(letter, now)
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
                letter.answer(letter.outcome)
            self._last_wanted = now

    def _look(self, letter: Read, now: float) -> Any:
        if letter.doomed and self._ledger.in_doubt(now):
            return store_unavailable()
        try:
            return letter.look(self.stage)
        except Refusal as refusal:
            return untraced(refusal)
        except Exception:
            log().exception("a view failed", game=self._game.name, room=self.stage.room_id)
            return internal()

    def _prompt_bots(self) -> None:
        if not (self.turns.paused or self._failures):
            for who in self._game.waiting_bots(self.stage.state):
                self._bots.prompt(who, self.stage)

    def _next_alarm(self) -> float:
        if self._failures:
            return self._retry_at
        return self.turns.due if self.turns.due < inf else self._idle_until()

    def _idle_until(self) -> float:
        in_use = self.stage.viewers or self.turns.due < inf or self._failures
        return inf if in_use else self._last_wanted + self._game.idle_seconds
