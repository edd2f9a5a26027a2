"""What the witnesses of both games share."""

from collections import Counter

import trio


class Breach(AssertionError):
    """The server broke its promise, in one of these ways."""

    LOST = "something that a client was told is gone"
    TWICE = "a request was applied twice"
    REROLLED = "the cards are not the same ones"


def require(holds, breach, *details):
    if not holds:
        raise Breach(breach, *details)


class Tally(Counter):
    """Counts what happened, so that a test can tell that it tested something."""

    def __init__(self):
        super().__init__()
        self._changed = trio.Event()

    def note(self, what):
        self[what] += 1
        self._changed.set()
        self._changed = trio.Event()

    async def until_more(self, what, count=1):
        goal = self[what] + count
        while self[what] < goal:
            await self._changed.wait()
