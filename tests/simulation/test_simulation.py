"""A minute's worth of seeds, and the proof that a seed repeats."""

import os
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
import trio

from tests.simulation.faults import ODDS
from tests.simulation.run import report, simulate
from tests.simulation.schedule import seeded_schedule

SEEDS = range(40)
HARD_CASES = (
    "algo: stored but unanswered",
    "algo: game finished",
    "bomb: screen compared",
    "bomb: calm visit",
    "maw: repeat spotted",
    "maw: deltas compared",
    "maw: match finished",
)


@cache
def outcome(seed):
    world = simulate(seed)
    return world.failure and report(world), world.digest, world.tally


@pytest.mark.parametrize("seed", SEEDS)
def test_every_promise_is_kept_through_the_faults_of_a_seed(seed):
    failure, _, _ = outcome(seed)
    if failure:
        pytest.fail(failure, pytrace=False)


def test_the_seeds_meet_every_kind_of_fault_and_every_hard_case():
    tally = sum((outcome(seed)[2] for seed in SEEDS), Counter())
    assert [what for what in (*ODDS, *HARD_CASES) if not tally[what]] == []


def test_a_seed_repeats_step_for_step():
    assert simulate(1).digest == outcome(1)[1] != outcome(2)[1]


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_a_seed_repeats_in_another_process_with_another_hash_seed(hash_seed):
    printed = subprocess.check_output(
        [sys.executable, "-m", "tests.simulation", "--seed", "2", "--runs", "2"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        text=True,
    )
    assert all(f"trace {outcome(seed)[1]}" in printed for seed in (2, 3))


def test_the_seed_picks_trios_schedule():
    """Three tasks have six orders. Left to itself, Trio picks from only two, and by no seed."""

    async def race():
        async def finish(name):
            order.append(name)

        order = []
        async with trio.open_nursery() as nursery:
            for name in "abc":
                nursery.start_soon(finish, name)
        return "".join(order)

    def order_for(seed):
        with seeded_schedule(seed):
            return trio.run(race)

    orders = [order_for(seed) for seed in range(40)]
    assert orders == [order_for(seed) for seed in range(40)]
    assert len(set(orders)) == 6
