"""Timers that the network and the rooms share."""

import heapq
import itertools
from collections.abc import Callable
from math import inf

import trio


async def until(deadline: float) -> None:
    with trio.move_on_at(deadline):
        await trio.sleep_forever()


def backoff(failures: int, longest: float = 2.0) -> float:
    """How long to wait after so many failures in a row."""
    return min(0.05 * 2.0 ** min(failures, 20), longest) if failures else 0.0


class Watchdog:
    """One task, and one cancel scope, for every connection's heartbeat and time limit."""

    def __init__(self) -> None:
        self._queue: list[tuple[float, int, Alarm]] = []
        self._order = itertools.count()
        self._scope = trio.CancelScope()

    async def run(self) -> None:
        while True:
            with trio.move_on_at(self._queue[0][0] if self._queue else inf) as self._scope:
                await trio.sleep_forever()
            now = trio.current_time()
            while self._queue and self._queue[0][0] <= now:
                queued_for, _, alarm = heapq.heappop(self._queue)
                alarm.ring(queued_for, now)

    def enqueue(self, alarm: Alarm, due: float) -> None:
        heapq.heappush(self._queue, (due, next(self._order), alarm))
        self._scope.deadline = min(self._scope.deadline, due)


class Alarm:
    """Calls an action at `due`. Putting it off is free: just assign a later `due`."""

    __slots__ = ("_action", "_queued_for", "_watchdog", "due")

    def __init__(self, watchdog: Watchdog) -> None:
        self._watchdog = watchdog
        self._action: Callable[[], None] | None = None
        self._queued_for = self.due = inf

    def set(self, due: float, action: Callable[[], None]) -> None:
        self.due, self._action = due, action
        if due < self._queued_for:
            self._queued_for = due
            self._watchdog.enqueue(self, due)

    def cancel(self) -> None:
        self._action = None

    def ring(self, queued_for: float, now: float) -> None:
        if queued_for != self._queued_for:
            return
        self._queued_for = inf
        if self._action is None:
            return
        if self.due > now:
            self.set(self.due, self._action)
        else:
            self._action()


class Allowance:
    """A token bucket: `rate` a second, and `burst` at once."""

    __slots__ = ("_burst", "_counted", "_rate", "_tokens")

    def __init__(self, rate: float, burst: float, now: float) -> None:
        self._rate, self._burst, self._tokens, self._counted = rate, burst, burst, now

    def spend(self, now: float) -> bool:
        tokens = min(self._burst, self._tokens + (now - self._counted) * self._rate)
        self._counted = now
        self._tokens = tokens - 1 if tokens >= 1 else tokens
        return tokens >= 1
