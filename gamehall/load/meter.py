"""What a load run has seen so far."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import trio

from gamehall.client import pause

PATIENCE_SECONDS = 30.0
_STEP = 1.01


class Latencies:
    """Durations, kept to the nearest 1%, so that a long run needs no more memory than a short."""

    def __init__(self) -> None:
        self._steps: Counter[int] = Counter()

    def __len__(self) -> int:
        return self._steps.total()

    def add(self, seconds: float) -> None:
        self._steps[round(math.log(max(seconds, 1e-6), _STEP))] += 1

    def percentile(self, percent: float) -> float:
        """The milliseconds that `percent` of the durations do not exceed."""
        wanted = math.ceil(len(self) * percent / 100)
        for step, count in sorted(self._steps.items()):
            wanted -= count
            if wanted <= 0:
                return 1000 * _STEP**step
        raise ValueError("Nothing has been timed.")


class Meter:
    """Where a game's load players record what happens to them."""

    def __init__(self) -> None:
        self.latencies: defaultdict[str, Latencies] = defaultdict(Latencies)
        self.errors: Counter[str] = Counter()
        self.players = 0
        self.most_players = 0
        self.games_finished = 0

    @contextmanager
    def timing(self, action: str) -> Iterator[None]:
        """Time a request and its answer. Raises `trio.TooSlowError` if none comes."""
        began = trio.current_time()
        with trio.fail_after(PATIENCE_SECONDS):
            yield
        self.latencies[action].add(trio.current_time() - began)

    @contextmanager
    def seated(self) -> Iterator[None]:
        """Count a player as connected."""
        self.players += 1
        self.most_players = max(self.most_players, self.players)
        try:
            yield
        finally:
            self.players -= 1


async def hesitate(pace: float) -> None:
    """Take `pace` seconds on average, as a person would. Players who keep step come in bursts."""
    await pause(pace * random.uniform(0.5, 1.5))
