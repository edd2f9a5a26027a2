"""Keeping Python's cycle collector out of the players' way.

A collection walks all that is in play, which among 4,000 players stops every game for half a
second. Yet rooms, connections and refusals leave it nothing to find.
"""

import gc

import trio

from gamehall.metrics import Metrics
from gamehall.timing import until

SPARE_OBJECTS = 20_000
"""Moves in flight would set off Python's default for nothing."""
OBJECTS_EACH = 250
"""For a room or a connection. The largest, in Maw's late turns, come to under 200."""


async def pace_collections(metrics: Metrics) -> None:
    """Collect only when objects have grown by more than those in play can explain."""
    gc.freeze()  # Modules and tables last for good; collections need not visit them.
    while True:
        gc.set_threshold(SPARE_OBJECTS + OBJECTS_EACH * (metrics.rooms + metrics.connections))
        await until(trio.current_time() + 1)
