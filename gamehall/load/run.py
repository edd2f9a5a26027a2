"""Keeps a number of rooms in play for a time."""

import time
from collections.abc import Awaitable, Callable, Iterator
from typing import Any

import attrs
import trio
import trio_websocket

from gamehall.load.meter import PATIENCE_SECONDS, Meter
from gamehall.timing import until

ROOMS_OPENED_PER_SECOND = 50
RETRY_SECONDS = 1.0
PERCENTILES = {"p50": 50, "p90": 90, "p99": 99, "max": 100}

type PlayRoom = Callable[[str, Meter, float], Awaitable[None]]


@attrs.define
class Run:
    play_room: PlayRoom
    url: str
    rooms: int
    seconds: float
    pace: float
    meter: Meter = attrs.Factory(Meter)
    _began: float = attrs.field(init=False, factory=time.monotonic)
    _began_cpu: float = attrs.field(init=False, factory=time.process_time)

    async def play(self) -> None:
        began = trio.current_time()
        opening_seconds = min(self.rooms / ROOMS_OPENED_PER_SECOND, self.seconds / 2)
        async with trio.open_nursery() as nursery:
            nursery.cancel_scope.deadline = began + self.seconds
            for room in range(self.rooms):
                await until(began + opening_seconds * room / self.rooms)
                nursery.start_soon(self._keep_a_room_going)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def summary(self) -> dict[str, Any]:
        meter, seconds = self.meter, min(self.elapsed, self.seconds)
        return {
            "seconds": round(seconds, 2),
            "rooms": self.rooms,
            "players": meter.most_players,
            "games_finished": meter.games_finished,
            "actions": {
                action: {
                    "count": len(times),
                    "per_second": round(len(times) / seconds, 1),
                    **{
                        f"{key}_ms": round(times.percentile(p), 2) for key, p in PERCENTILES.items()
                    },
                }
                for action, times in meter.latencies.items()
            },
            "errors": dict(meter.errors.most_common()),
            "own_cpu_share": round((time.process_time() - self._began_cpu) / self.elapsed, 2),
        }

    async def _keep_a_room_going(self) -> None:
        while True:
            try:
                await self.play_room(self.url, self.meter, self.pace)
            except* Exception as failure:
                self.meter.errors.update(set(causes(failure)))
                await until(trio.current_time() + RETRY_SECONDS)


def causes(error: BaseException) -> Iterator[str]:
    """What went wrong, in words that stay the same from one room to the next."""
    match error:
        case BaseExceptionGroup():
            for inner in error.exceptions:
                yield from causes(inner)
        case OSError(__cause__=OSError() | BaseExceptionGroup() as cause):
            yield from causes(cause)
        case trio.TooSlowError():
            yield f"No answer within {PATIENCE_SECONDS:.0f} seconds."
        case trio_websocket.ConnectionClosed(reason=trio_websocket.CloseReason() as reason):
            yield f"The server closed a socket with {reason.code}: {reason.reason or reason.name}"
        case trio_websocket.ConnectionRejected(status_code=status, body=body):
            said = (body or b"")[:200].decode(errors="replace")
            yield f"The server refused a socket with {status}: {said}"
        case _:
            yield str(error) or type(error).__name__
