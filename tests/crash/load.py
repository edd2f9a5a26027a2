"""Many witnesses at once, one game after another, while a test does its worst to the server."""

import itertools
from contextlib import asynccontextmanager
from functools import partial

import trio

from gamehall.client import Endpoint
from tests.crash.algo_witness import AlgoWitness
from tests.crash.evidence import Tally
from tests.crash.maw_witness import ENVIRONMENT, MawWitness, script_for
from tests.serving import RAISED_LIMITS

SERVER_ENVIRONMENT = ENVIRONMENT | RAISED_LIMITS
STUCK_SECONDS = 120.0


class Load:
    def __init__(self, games):
        self.tally = Tally()
        self.playing, self.finished = [], []
        self.ending = False
        self._games = games

    async def progress(self, actions=5):
        """Until each game has had so many more actions acknowledged."""
        with trio.fail_after(STUCK_SECONDS):
            for game in self._games:
                await self.tally.until_more(f"{game} actions", actions)

    async def keep_playing(self, names, witness_for):
        while not self.ending:
            self.playing.append(witness := witness_for(next(names)))
            await witness.play()
            self.playing.remove(witness)
            self.finished.append(witness)


@asynccontextmanager
async def under_load(url, games=("algo", "maw"), *, pace=0.0, concede_on=None):
    """`url` is a home page. On leaving, every game is played to its end and checked once more."""
    load, names = Load(games), (f"game {number}" for number in itertools.count())
    async with Endpoint(f"{url}/algo") as algo, Endpoint(f"{url}/maw") as maw:
        tables = []
        if "algo" in games:
            for players in (2, 3, 4):
                tables.append(partial(AlgoWitness, algo, load.tally, players=players, pace=pace))
        if "maw" in games:
            for people in (1, 3, 4):
                script = await trio.to_thread.run_sync(script_for, people, concede_on)
                tables.append(partial(MawWitness, maw, load.tally, script=script, pace=pace))
        async with trio.open_nursery() as nursery:
            for table in tables:
                nursery.start_soon(load.keep_playing, names, table)
            await load.progress()
            yield load
            load.ending = True
            nursery.cancel_scope.relative_deadline = STUCK_SECONDS
        assert not load.playing, f"these games never ended: {[each.room for each in load.playing]}"
        for witness in load.finished:
            await witness.audit()
