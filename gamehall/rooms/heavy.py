"""Keeping fights, bots and loading from holding up everyone else."""

import trio

MOST_ROUNDS_BETWEEN = 16


class HeavySteps:
    """Put `async with` it round a step that may take milliseconds, and never round I/O.

    Trio runs every due task before it polls sockets again, so such steps pass one at a time.
    """

    def __init__(self) -> None:
        self._limiter = trio.CapacityLimiter(1)
        self._began = self._rest_until = 0.0

    async def __aenter__(self) -> None:
        await self._limiter.acquire()
        # An action passes through some eight tasks, one in each round of Trio's loop, and with a
        # step in every round it would wait for eight steps. So rest for a few rounds, though for
        # no longer than the last step took, or a busy server would never get to them.
        for _ in range(MOST_ROUNDS_BETWEEN):
            if trio.current_time() >= self._rest_until:
                break
            await trio.lowlevel.cancel_shielded_checkpoint()
        self._began = trio.current_time()

    async def __aexit__(self, *_: object) -> None:
        self._rest_until = 2 * trio.current_time() - self._began
        self._limiter.release()
