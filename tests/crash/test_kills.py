"""A real server, killed at random moments under load. `CRASH_KILLS` says how often."""

import os
import random
import sys

import pytest
import trio

from tests.crash.evidence import Breach
from tests.crash.load import SERVER_ENVIRONMENT, under_load
from tests.serving import Server

KILLS = int(os.environ.get("CRASH_KILLS", "20"))


async def kill_again_and_again(server, load, kills):
    moments = random.Random(0)
    for kill in range(1, kills + 1):
        if moments.random() < 0.8:  # Else it is struck while the players are coming back.
            await load.progress()
        await trio.sleep(moments.uniform(0.0, 0.3))
        await trio.to_thread.run_sync(server.kill)
        await trio.to_thread.run_sync(server.start)
        if kill % 25 == 0:
            print(f"{kill} of {kills} kills, {len(load.finished)} games finished", flush=True)


async def test_nothing_told_is_lost_or_applied_twice_and_every_game_ends(tmp_path):
    with Server(tmp_path, env=SERVER_ENVIRONMENT) as server:
        async with under_load(server.url()) as load:
            await kill_again_and_again(server, load, KILLS)
        print(*(f"{count:>8} {what}" for what, count in sorted(load.tally.items())), sep="\n")
        assert load.tally["algo resent"] and load.tally["algo repeated"]
        assert load.tally["maw repeated"]
        assert '"level": "error"' not in server.log()


@pytest.mark.parametrize("game", ["algo", "maw"])
@pytest.mark.parametrize(
    ("bug", "breach"),
    [
        ("tell_before_storing", Breach.LOST),
        ("forget_requests", Breach.TWICE),
        ("roll_again", Breach.REROLLED),
    ],
    ids=["lost", "twice", "rerolled"],
)
async def test_the_checks_catch_a_planted_bug(tmp_path_factory, game, bug, breach):
    """Every run must catch it. Its first symptom may be another: a second refresh changes shops."""
    command = (sys.executable, "-m", "tests.crash.planted", bug)
    for _ in range(5):
        with (
            Server(tmp_path_factory.mktemp(bug), env=SERVER_ENVIRONMENT, command=command) as server,
            pytest.raises(ExceptionGroup) as caught,
        ):
            async with under_load(server.url(), [game]) as load:
                await kill_again_and_again(server, load, 20)
        assert caught.group_contains(Breach), caught.value
        if caught.group_contains(Breach, match=breach):
            return
    pytest.fail(f"No run found that {breach}.")
