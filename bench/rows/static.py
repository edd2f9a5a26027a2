"""The files of the pages."""

from collections.abc import AsyncIterator

from bench.crowd import fetch_for, gathered
from bench.figures import Effort, Figure
from bench.install import BENCH
from bench.servers import OURS, Server

WEB = BENCH.parent / "maw" / "web"


async def files(effort: Effort) -> AsyncIterator[Figure]:
    """The smallest and the largest of Maw's static files."""
    found = [path for path in WEB.rglob("*") if path.suffix in {".css", ".js", ".svg"}]
    found.sort(key=lambda path: path.stat().st_size)
    async with Server(OURS) as server, gathered(server, "maw") as crowd:
        for which, file in (("smallest", found[0]), ("largest", found[-1])):
            requests = [(await crowd.http(), f"/static/{file.relative_to(WEB)}") for _ in range(32)]
            costs = [
                await crowd.cost(fetch_for(0.3, crowd, requests)) for _ in range(effort.rounds)
            ]
            yield Figure.path(f"Static file, the {which}", costs)
