"""Playing a turn: the letters that were waiting, and the timeouts that fall between them."""

from math import inf
from typing import Any

import trio

from gamehall.game import Game, Timeout
from gamehall.log import log
from gamehall.refusal import internal, store_unavailable
from gamehall.rooms.clock import RoomClock
from gamehall.rooms.heavy import HeavySteps
from gamehall.rooms.ledger import Ledger
from gamehall.rooms.letters import Act, Join, Letter
from gamehall.rooms.stage import Stage

STALL_SECONDS = 5.0
MOST_TIMEOUTS_IN_A_TURN = 10_000
_TIMEOUT = Timeout()


class _RolledBack(Exception):
    pass


class Turns:
    """Nothing here is stored or told. An exception from any method is the end of the room."""

    def __init__(
        self,
        game: Game[Any, Any, Any, Any],
        stage: Stage,
        ledger: Ledger,
        heavy: HeavySteps,
    ) -> None:
        self.clock = RoomClock(stage.now)
        self.due = inf
        """When the next timeout is, on Trio's clock."""
        self.paused = False
        self._game, self._stage, self._ledger, self._heavy = game, stage, ledger, heavy
        self._began = stage.now
        self._timeouts = 0
        self.wind(trio.current_time())

    async def play(self, letters: list[Letter], now: float) -> None:
        self._began, self._timeouts = self._stage.now, 0
        while True:
            try:
                for letter in letters:
                    while self.due <= letter.stamp:
                        await self._time_out(now)
                    self._handle(letter)
                while self.due <= now:
                    await self._time_out(now)
                return
            except _RolledBack:
                self._stage.reset(self._ledger.restore(), self._began)
                self.wind(now)

    def take_back(self, letters: list[Letter], now: float) -> None:
        """The commit failed: go back to what is stored, stop the clock, and refuse the letters."""
        stage = self._stage
        stage.reset(self._ledger.restore(), self._began)
        stage.now = self.room_time(now)
        self.clock.stop(stage.now)
        self.due = inf
        for letter in letters:
            letter.doomed = letter.doomed or store_unavailable()
            stage.handle(letter)

    def room_time(self, moment: float) -> float:
        """Never past a deadline that has not been dealt with."""
        stage = self._stage
        return max(stage.now, min(self.clock.read(moment), self._game.deadline(stage.state)))

    def wind(self, moment: float) -> None:
        """Set the clock and the next timeout by what the state now says."""
        stage = self._stage
        if stage.departed:
            stage.tell_of_departures()
        self.paused = self._game.paused(stage.state)
        if self.paused:
            self.clock.stop(stage.now)
        else:
            self.clock.start(moment)
        self.due = self.clock.moment_of(max(self._game.deadline(stage.state), stage.now))

    def _handle(self, letter: Letter) -> None:
        stage = self._stage
        stage.now = max(stage.now, self.clock.read(letter.stamp))
        try:
            stage.handle(letter)
        except Exception:
            if letter.doomed or self._ledger.saved is None or not isinstance(letter, Act | Join):
                raise
            log().exception("a command failed", game=self._game.name, room=stage.room_id)
            letter.doomed = internal()
            raise _RolledBack from None
        if stage.changed or stage.departed:
            self.wind(letter.stamp)

    async def _time_out(self, now: float) -> None:
        stage, moment = self._stage, self.due
        self._timeouts += 1
        if self._timeouts > MOST_TIMEOUTS_IN_A_TURN:
            raise RuntimeError("Timeout does not move the deadline on")
        stage.now = max(stage.now, self._game.deadline(stage.state))
        if now - moment > STALL_SECONDS:  # The host stalled. That is no player's time.
            self.clock.stop(stage.now)
            moment = now
        if self._game.timeout_is_heavy(stage.state):
            with trio.CancelScope(shield=True):
                async with self._heavy:
                    stage.impose(_TIMEOUT)
        else:
            stage.impose(_TIMEOUT)
        self.wind(moment)
