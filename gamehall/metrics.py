"""What the server counts. Counting is plain arithmetic; Prometheus comes in only when asked."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING

import attrs
import trio

from gamehall.timing import until

if TYPE_CHECKING:
    from prometheus_client import Metric

BOUNDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)
LAG_PROBE_SECONDS = 0.25


@attrs.define
class Durations:
    counts: list[int] = attrs.Factory(lambda: [0] * (len(BOUNDS) + 1))
    total: float = 0.0

    def add(self, seconds: float) -> None:
        self.counts[bisect_left(BOUNDS, seconds)] += 1
        self.total += seconds

    def buckets(self) -> list[tuple[str, float]]:
        return list(zip([*map(str, BOUNDS), "+Inf"], accumulate(self.counts), strict=True))


@attrs.define
class GameTally:
    rooms: int = 0
    viewers: int = 0
    actions: int = 0
    latency: Durations = attrs.Factory(Durations)
    refusals: Counter[str] = attrs.Factory(Counter)


@attrs.define(eq=False)
class Metrics:
    connections: int = 0
    games: defaultdict[str, GameTally] = attrs.Factory(lambda: defaultdict(GameTally))
    commits: Durations = attrs.Factory(Durations)
    loop_lag: Durations = attrs.Factory(Durations)
    drops: Counter[str] = attrs.Factory(Counter)

    @property
    def rooms(self) -> int:
        return sum(tally.rooms for tally in self.games.values())

    async def watch_loop_lag(self) -> None:
        while True:
            due = trio.current_time() + LAG_PROBE_SECONDS
            await until(due)
            self.loop_lag.add(trio.current_time() - due)

    def exposition(self) -> bytes:
        from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest

        registry = CollectorRegistry()
        registry.register(self)
        ProcessCollector(registry=registry)
        return generate_latest(registry)

    def collect(self) -> Iterator[Metric]:
        from prometheus_client.core import CounterMetricFamily as Count
        from prometheus_client.core import GaugeMetricFamily as Gauge
        from prometheus_client.core import HistogramMetricFamily as Histogram

        yield Gauge("gamehall_connections", "Open connections.", self.connections)
        for name, text, durations in (
            ("gamehall_commit_seconds", "The time to store a group of changes.", self.commits),
            ("gamehall_loop_lag_seconds", "How late the event loop runs a timer.", self.loop_lag),
        ):
            yield Histogram(name, text, durations.buckets(), durations.total)

        drops = Count("gamehall_drops", "Connections cut by the server.", labels=["reason"])
        for reason, count in self.drops.items():
            drops.add_metric([reason], count)
        rooms = Gauge("gamehall_rooms", "Rooms in memory.", labels=["game"])
        viewers = Gauge("gamehall_viewers", "Connections that are in a room.", labels=["game"])
        actions = Count("gamehall_actions", "Commands applied.", labels=["game"])
        refusals = Count("gamehall_refusals", "Requests refused.", labels=["game", "code"])
        latency = Histogram(
            "gamehall_action_seconds", "From a command's arrival to its answer.", labels=["game"]
        )
        for game, tally in self.games.items():
            rooms.add_metric([game], tally.rooms)
            viewers.add_metric([game], tally.viewers)
            actions.add_metric([game], tally.actions)
            latency.add_metric([game], tally.latency.buckets(), tally.latency.total)
            for code, count in tally.refusals.items():
                refusals.add_metric([game, code], count)
        yield from (drops, rooms, viewers, actions, refusals, latency)
