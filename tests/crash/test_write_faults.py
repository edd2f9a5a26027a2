"""A short game, played again for each of its writes, with that write failing."""

import itertools

import pytest
import trio
import trio.testing

from algo.game import Algo, AlgoSettings
from gamehall.testing import memory_hall
from maw.game import Maw, MawSettings
from tests.crash.algo_witness import AlgoWitness
from tests.crash.evidence import Tally
from tests.crash.maw_witness import SETTINGS, MawWitness, script_for


async def play(game, script, tally, failing=None, fault=None, then_crash=False):
    """Gives the number of writes."""
    writes, struck = itertools.count(), trio.Event()

    def fault_for(_):
        if next(writes) == failing:
            struck.set()
            if then_crash:
                hall.store.fault = lambda _: "refused"
                for link in hall.links:
                    link.cut()
            return fault
        return None

    async def crash():
        await struck.wait()
        await hall.stop(crash=True)
        hall.store.fault = lambda _: None
        await hall.start()

    async with (
        memory_hall(Algo(AlgoSettings()), Maw(MawSettings(**SETTINGS))) as hall,
        trio.open_nursery() as nursery,
    ):
        hall.store.fault = fault_for
        if then_crash:
            nursery.start_soon(crash)
        with trio.fail_after(100):
            if game == "algo":
                await AlgoWitness(hall.endpoint("algo"), tally, "short").play()
            else:
                await MawWitness(hall.endpoint("maw"), tally, "short", script).play()
        nursery.cancel_scope.cancel()
        tally["faults"] += struck.is_set()
        return next(writes)


def on_a_mock_clock(*arguments):
    return trio.run(play, *arguments, clock=trio.testing.MockClock(autojump_threshold=0))


@pytest.mark.parametrize("game", ["algo", "maw"])
@pytest.mark.parametrize(
    ("fault", "then_crash"),
    [
        ("refused", False),
        ("unknown_and_lost", False),
        ("unknown_and_stored", False),
        ("unknown_and_lost", True),
        ("unknown_and_stored", True),
    ],
)
def test_whichever_write_fails_the_game_ends_as_it_should(game, fault, then_crash):
    script, tally = script_for(3, concede_on=3), Tally()
    writes = on_a_mock_clock(game, script, Tally())
    for failing in range(writes):
        try:
            on_a_mock_clock(game, script, tally, failing, fault, then_crash)
        except Exception as error:
            error.add_note(f"Write {failing} of {writes} failed.")
            raise
    # Trio's scheduling is random, so two commands may share a write in one run and not the next.
    assert tally[f"{game} games"] == writes and tally["faults"] >= writes * 0.8 > 8
    stored_unanswered = fault == "unknown_and_stored" and then_crash
    assert bool(tally[f"{game} stored but unanswered"]) == stored_unanswered
