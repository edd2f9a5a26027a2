"""Runs the benchmarks, prints their tables and saves the report."""

import asyncio
import gc
import os
import resource
import time
import traceback
from pathlib import Path

import click
import uvloop
from rich import box
from rich.console import Console
from rich.table import Column, Table

from bench.figures import FULL, QUICK, Effort, Figure
from bench.install import BENCH
from bench.publish import publish
from bench.report import TEXT_COLUMNS, Report, tables, this_machine
from bench.rows import BENCHMARKS
from bench.servers import LOAD_CORE

GIVE_UP_SECONDS = 900

progress = Console(stderr=True, highlight=False)


@click.command(
    epilog="\b\n" + "\n".join(f"{name:13} {row.__doc__}" for name, row in BENCHMARKS.items())
)
@click.argument("names", nargs=-1, type=click.Choice(BENCHMARKS), metavar="[NAMES]...")
@click.option("--quick", is_flag=True, help="One short round, and a tenth of the largest loads.")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default=BENCH / "results" / "latest.json",
    help="Where to save the report.  [default: bench/results/latest.json]",
)
@click.option("--publish", "to_docs", is_flag=True, help="Update docs/performance.md.")
def bench(names: tuple[str, ...], quick: bool, output: Path, to_docs: bool) -> None:
    """Measure Gamehall and its peers. With no NAMES, run everything but the soak.

    A ratio is the peer's figure over ours, so more than 1 is in our favour.
    """
    os.sched_setaffinity(0, {LOAD_CORE})
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    gc.disable()  # A collection here would count as the server's latency.
    output.parent.mkdir(parents=True, exist_ok=True)
    report = Report(this_machine(), {})
    failed = []
    for name in names or [name for name in BENCHMARKS if name != "soak"]:
        began = time.monotonic()
        try:
            with progress.status(name):
                report.benchmarks[name] = uvloop.run(_run(name, QUICK if quick else FULL))
        except Exception:
            traceback.print_exc()
            failed.append(name)
        progress.print(f"{name}: {time.monotonic() - began:.0f} s")
        output.write_bytes(report.dump())
        gc.collect()
    _print(report)
    progress.print(f"Saved as {output}")
    if to_docs:
        publish(report)
    if failed:
        raise click.ClickException(f"These failed: {', '.join(failed)}")


async def _run(name: str, effort: Effort) -> list[Figure]:
    async with asyncio.timeout(GIVE_UP_SECONDS):
        return [figure async for figure in BENCHMARKS[name](effort)]


def _print(report: Report) -> None:
    console = Console(width=None if Console().is_terminal else 160)
    for rows in tables(report).values():
        columns = (
            Column(key, justify="left" if key in TEXT_COLUMNS else "right") for key in rows[0]
        )
        table = Table(*columns, box=box.SIMPLE_HEAD)
        for row in rows:
            table.add_row(*row.values(), style="red" if "missed" in row.get("target", "") else None)
        console.print(table)
