"""What the rooms of all games share."""

from collections import OrderedDict
from collections.abc import Callable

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


@attrs.define
class Services:
    nursery: trio.Nursery
    store: Store
    limits: Limits
    metrics: Metrics
    random_bytes: Callable[[int], bytes]
    wall_time: Callable[[], float]
    heavy: HeavySteps = attrs.Factory(HeavySteps)
    stopping: bool = False
    opening: int = 0
    _makers: OrderedDict[str, Allowance] = attrs.field(factory=OrderedDict, init=False)

    def check_space(self) -> None:
        if self.stopping:
            raise restarting()
        rooms = sum(tally.rooms for tally in self.metrics.games.values())
        if rooms + self.opening >= self.limits.rooms:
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
