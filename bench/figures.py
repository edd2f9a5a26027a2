"""What a benchmark is asked for, and what it gives back."""

import statistics
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping

import attrs

from bench.crowd import Cost
from bench.servers import OURS, Server

CPU = "µs of CPU"


@attrs.frozen
class Effort:
    rounds: int
    seconds: float
    share: float
    """Of the largest loads."""

    def of(self, full_size: int) -> int:
        return max(1, round(full_size * self.share))


FULL = Effort(rounds=3, seconds=3, share=1)
QUICK = Effort(rounds=1, seconds=1.5, share=0.1)


@attrs.frozen
class Figure:
    """One measure of one kind of work. Less is always better."""

    work: str
    unit: str
    samples: Mapping[str, list[float]]
    """By server, one for each round."""
    ratios: Mapping[str, float] = {}
    """The targets for a peer's figure over ours."""
    limit: float | None = None
    """The target for ours alone."""
    output_bytes: float | None = None
    """What the server sent for each unit of work."""

    @classmethod
    def ours(cls, work: str, unit: str, *samples: float, limit: float | None = None) -> Figure:
        return cls(work, unit, {OURS: list(samples)}, limit=limit)

    @classmethod
    def path(cls, work: str, costs: Iterable[Cost]) -> Figure:
        """Our CPU time for one unit of work, beside its output."""
        costs = list(costs)
        output = statistics.median(cost.bytes_each for cost in costs)
        return cls(work, CPU, {OURS: list(map(cpu, costs))}, output_bytes=output)


type Benchmark = Callable[[Effort], AsyncIterator[Figure]]


class Rounds:
    """The same work, done by each server in turn, round after round."""

    def __init__(self, costs: dict[str, list[Cost]]) -> None:
        self._costs = costs

    @classmethod
    async def run(
        cls,
        effort: Effort,
        servers: Iterable[Server],
        work: Callable[[Server], Awaitable[Cost]],
    ) -> Rounds:
        servers = list(servers)
        costs: dict[str, list[Cost]] = {server.name: [] for server in servers}
        for _ in range(effort.rounds):
            for server in servers:
                costs[server.name].append(await work(server))
        return cls(costs)

    def samples(self, measure: Callable[[Cost], float]) -> dict[str, list[float]]:
        return {name: list(map(measure, costs)) for name, costs in self._costs.items()}


def cpu(cost: Cost) -> float:
    return cost.microseconds_each


def p50(cost: Cost) -> float:
    return cost.latencies.percentile(50)


def p99(cost: Cost) -> float:
    return cost.latencies.percentile(99)
