"""Every benchmark, by the name that runs it."""

from bench.figures import Benchmark
from bench.rows import algo, bomb, bots, fights, maw, soak, starting, static

BENCHMARKS: dict[str, Benchmark] = {
    "bomb-flat": bomb.flat_out,
    "bomb-paced": bomb.paced,
    "bomb-latency": bomb.latency,
    "memory": bomb.memory,
    "algo-get": algo.get_room,
    "algo-attack": algo.attack,
    "fights": fights.fights,
    "maw-live": maw.live,
    "start": starting.start,
    "restart": starting.restart,
    "bomb-sizes": bomb.sizes,
    "algo-sizes": algo.sizes,
    "maw-sizes": maw.sizes,
    "static": static.files,
    "bots": bots.steps,
    "soak": soak.soak,
}
