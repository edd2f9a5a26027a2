"""Bad luck. It strikes as bytes set out and as the database is called, where it does most harm.

Each seed turns on only some kinds. All at once, they would hide one another: a link that is always
being cut never lives to be stalled.
"""

from functools import partial

import trio

from gamehall.net.wire import READ_BYTES
from gamehall.store.backend import StoreError

LINK_ODDS = {"cut": 0.01, "stall": 0.01, "lost answer": 0.01, "trickle": 0.01, "freeze": 0.002}
WRITE_ODDS = {"refused": 0.04, "unknown_and_lost": 0.04, "unknown_and_stored": 0.04}
ODDS = {
    **LINK_ODDS,
    **WRITE_ODDS,
    "full disk": 0.005,
    "failed call": 0.04,
    "slow disk": 0.02,
    "crash": 0.004,
    "power cut": 0.002,
    "restart": 0.004,
    "rules raise": 0.02,
    "resend": 0.1,
    "walk away": 0.02,
}
"""At each chance, before the seed scales them."""


class Faults:
    def __init__(self, world):
        self._world, self._luck = world, world.luck("faults")
        luck = self._luck
        share = luck.choice([0.3, 0.6, 0.9])
        self._odds = {
            kind: odds * luck.choice([0.3, 1, 3])
            for kind, odds in ODDS.items()
            if luck.random() < share
        }
        self.calm_at = luck.choice([20, 60, 150, 400])
        self._disk_seconds = luck.choice([0, 0.002, 0.02, 0.2])
        self._disk_full_until = 0.0
        self._restarting = False
        self._links = []
        self.over = trio.Event()

    async def run(self, hall, task_status):
        """Returns when the last fault has ended. Each does so by itself."""
        async with trio.open_nursery() as self._nursery:
            self._hall = hall
            self._world.trace("faults", f"until {self.calm_at} s: {self._odds}")
            hall.store.fault = self._write_fault
            self._take_over_the_disk()
            task_status.started()
            await trio.sleep_until(self.calm_at)
        self._world.trace("faults", "are over")
        self.over.set()

    def strikes(self, kind):
        struck = (
            kind in self._odds
            and trio.current_time() < self.calm_at
            and self._luck.random() < self._odds[kind]
        )
        if struck:
            self._world.count(kind, "faults")
        return struck

    def may_strike(self, kind):
        return kind in self._odds

    def _spell(self, longest=40.0):
        """Moments are as likely as spells that outlast every time-out."""
        return self._luck.uniform(0, self._luck.choice([0.05, 1.0, longest / 3, longest]))

    # Links

    def afflict(self, link, who):
        self._links.append(link)
        delay = self._luck.choice([0, 0, 0.003, 0.06])
        link.down.capacity = self._luck.choice([link.down.capacity, 2000])
        for pipe, other in ((link.up, link.down), (link.down, link.up)):
            pipe.delay = delay
            pipe.on_put = partial(self._on_put, link, pipe, other, who)

    def _on_put(self, link, pipe, other, who):
        kind = next((kind for kind in LINK_ODDS if self.strikes(kind)), None)
        if kind:
            self._world.trace(who, f"{kind}, on the way {'up' if pipe is link.up else 'down'}")
        match kind:
            case "cut":
                link.cut()
            case "stall":  # What the client gives up on still arrives, after its own resend.
                self._stall(pipe)
            case "lost answer":
                self._stall(other)
                self._after(self._spell(), link.cut)
            case "trickle" if pipe.chunk == READ_BYTES:
                self._after(self._spell(15), partial(_flow, pipe, READ_BYTES, pipe.delay))
                _flow(pipe, self._luck.choice([1, 7, 100]), self._luck.choice([0.02, 0.2]))
            case "freeze":  # The host stops, with this on its way.
                trio.lowlevel.current_clock().jump(self._spell())

    def _stall(self, pipe):
        pipe.stalled = True
        self._after(self._spell(), partial(_release, pipe))

    def _after(self, seconds, action):
        async def later():
            await trio.sleep(seconds)
            action()

        self._nursery.start_soon(later)

    # The database

    def _write_fault(self, _writes):
        if self.strikes("full disk"):
            self._disk_full_until = trio.current_time() + self._spell()
        if trio.current_time() < self._disk_full_until:
            return "refused"
        return next((kind for kind in WRITE_ODDS if self.strikes(kind)), None)

    def _take_over_the_disk(self):
        store = self._hall.hall.store
        store.call = partial(self._call, store.call)

    async def _call(self, call, method, *arguments):
        """As on a thread: the call takes time, and the process may die on either side of it."""
        await self._wait_for_the_disk()
        if self.strikes("failed call"):
            raise StoreError("injected")
        try:
            return await call(method, *arguments)
        finally:
            await self._wait_for_the_disk()

    async def _wait_for_the_disk(self):
        for kind in ("crash", "power cut", "restart"):
            if not self._restarting and self.strikes(kind):
                self._restarting = True
                self._nursery.start_soon(self._restart, kind)
        slow = self.strikes("slow disk")
        await trio.sleep(self._spell(6) if slow else self._luck.uniform(0, self._disk_seconds))

    # The process

    async def _restart(self, kind):
        await trio.sleep(self._luck.choice([0, self._disk_seconds, self._spell(3)]))
        self._world.trace("server", f"goes down: {kind}")
        if kind == "power cut":  # No reset reaches the clients. They hear only silence.
            for link in [link for link in self._links if not link.down.ended]:
                link.wire.close()
                self._stall(link.down)
        await self._hall.stop(crash=kind != "restart")
        await trio.sleep(self._spell())
        await self._hall.start()
        self._take_over_the_disk()
        self._world.trace("server", "is up")
        self._restarting = False


def _flow(pipe, chunk, delay):
    pipe.chunk, pipe.delay = chunk, delay


def _release(pipe):
    pipe.stalled = False
    pipe.stir()
