"""What `make simulate` runs."""

import random
import sys
from collections import Counter

import click

from tests.simulation.run import report, simulate


@click.command()
@click.option("--runs", type=click.IntRange(1), help="How many seeds.  [default: 100, or the one]")
@click.option("--seed", type=click.IntRange(0), help="The first seed.  [default: any]")
@click.option("--trace", is_flag=True, help="Print every message, write and fault.")
def main(runs, seed, trace):
    """Run the whole server through seeded faults, and check what it promises."""
    runs = runs or (100 if seed is None else 1)
    first = random.randrange(10**9) if seed is None else seed
    failed, tally, seconds = [], Counter(), 0.0
    for seed in range(first, first + runs):
        world = simulate(seed, click.echo if trace else None)
        tally += world.tally
        seconds += world.seconds
        if world.failure:
            failed.append(seed)
            click.echo(report(world))
        else:
            click.echo(f"Seed {seed} passed: {world.seconds:.0f} s, trace {world.digest}")
    click.echo()
    for what, count in sorted(tally.items()):
        click.echo(f"{count:9,}  {what}")
    click.echo(f"\n{runs - len(failed)} of {runs} passed, in {seconds / 3600:.1f} simulated hours.")
    if failed:
        sys.exit(f"Failed: {' '.join(map(str, failed))}")


main(prog_name="python -m tests.simulation")
