"""What the rooms of all games share."""

from collections import OrderedDict, deque
from collections.abc import Callable
from typing import Any

import attrs
import trio

from gamehall.metrics import Metrics
from gamehall.net.gate import subscriber
from gamehall.refusal import rate_limited, restarting, server_full
from gamehall.rooms.heavy import HeavySteps
from gamehall.settings import Limits
from gamehall.store.store import Store
from gamehall.timing import Allowance

_REMEMBERED_ADDRESSES = 10_000

type Channel = tuple[trio.MemorySendChannel[Any], trio.MemoryReceiveChannel[Any]]


@attrs.define
class Services:
    nursery: trio.Nursery
    store: Store
    limits: Limits
    metrics: Metrics
    random_bytes: Callable[[int], bytes]
    wall_time: Callable[[], float]
    heavy: HeavySteps = attrs.Factory(HeavySteps)
    spare_reply_channels: deque[Channel] = attrs.Factory(lambda: deque(maxlen=256))
    """Making one is a twentieth of the cost of a request."""
    stopping: bool = False
    opening: int = 0
    _makers: OrderedDict[str, Allowance] = attrs.field(factory=OrderedDict, init=False)

    def check_space(self) -> None:
        if self.stopping:
            raise restarting()
        if self.metrics.rooms + self.opening >= self.limits.rooms:
            raise server_full("games in play")

    def check_maker(self, address: str) -> None:
        now, most = trio.current_time(), self.limits.rooms_per_minute
        address = subscriber(address)
        allowance = self._makers.pop(address, None) or Allowance(most / 60, most, now)
        self._makers[address] = allowance
        if len(self._makers) > _REMEMBERED_ADDRESSES:
            self._makers.popitem(last=False)
        if not allowance.spend(now):
            raise rate_limited("new rooms from your address")
