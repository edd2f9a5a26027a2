"""What all parts of one run share: its luck, its trace and its verdict."""

import random
from collections import Counter
from hashlib import blake2b

import trio

MOST_STEPS_IN_AN_INSTANT = 500_000


class Breach(AssertionError):
    """An invariant does not hold."""


class World(trio.abc.Instrument):
    def __init__(self, seed, echo=None):
        self.seed = seed
        self.tally = Counter()
        """What happened, so that a test can tell that the seeds tested something."""
        self.failure = None
        self.seconds = 0.0
        self.scope = trio.CancelScope()
        self._echo = echo
        self._trace = blake2b(digest_size=8)
        self._steps = 0

    @property
    def digest(self):
        """Of every task step, message, write and fault, in order."""
        return self._trace.hexdigest()

    def luck(self, purpose):
        return random.Random(f"{self.seed} {purpose}")

    def trace(self, who, what):
        line = f"{trio.current_time():10.4f}  {who:12} {what}"
        self._trace.update(line.encode())
        if self._echo:
            self._echo(line)

    def count(self, what, who=""):
        self.tally[what] += 1
        self.trace(who, f"* {what}")

    def require(self, holds, invariant, *evidence):
        if not holds:
            self.fail(breach := Breach(invariant, *evidence))
            raise breach

    def fail(self, error):
        """Ends the run from anywhere, even under the server's own `except Exception`."""
        if self.failure is None:
            self.failure = error
            self.trace("FAILED", repr(error))
            self.scope.cancel()

    def before_task_step(self, task):
        self._trace.update(task.name.encode())
        if self.failure is None and (now := trio.current_time()) > self.seconds:
            self.seconds, self._steps = now, 0
        self._steps += 1
        if self._steps == MOST_STEPS_IN_AN_INSTANT:
            self.fail(Breach("no task spins", task.name))
