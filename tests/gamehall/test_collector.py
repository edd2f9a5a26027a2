import gc

import pytest
import trio

from gamehall.collector import pace_collections
from gamehall.metrics import Metrics


@pytest.fixture
def collections():
    seen, threshold = [], gc.get_threshold()
    gc.collect()
    gc.callbacks.append(lambda phase, _: seen.append(phase))
    yield seen
    gc.callbacks.pop()
    gc.unfreeze()
    gc.set_threshold(*threshold)


@pytest.mark.parametrize(
    ("connections", "rooms", "collects"), [(0, 0, True), (1000, 0, False), (0, 1000, False)]
)
async def test_growth_is_collected_unless_those_in_play_explain_it(
    autojump_clock, nursery, collections, connections, rooms, collects
):
    metrics = Metrics()
    nursery.start_soon(pace_collections, metrics)
    await trio.sleep(0.5)
    metrics.connections, metrics.games["maw"].rooms = connections, rooms
    await trio.sleep(1)
    collections.clear()
    growth = [[] for _ in range(100_000)]
    assert bool(collections) == collects, len(growth)
