"""This node's lease, without which the others take its rooms."""

from collections import Counter

import trio

from gamehall.cluster.relay import Relay
from gamehall.hall import Hall
from gamehall.log import log
from gamehall.store.backend import StoreError
from gamehall.store.postgres import LEASE_SECONDS, Postgres
from gamehall.timing import until

RENEW_SECONDS = 1.0
MARGIN_SECONDS = 0.5
"""We count the lease as over this much before the database does, for clocks that run unevenly."""


async def run_node(hall: Hall, database: Postgres, task_status: trio.TaskStatus[None]) -> None:
    """Make the hall one node of a cluster. It has started once the others can see it."""
    relay = Relay(hall, database.node)
    hall.front.call, hall.front.gate.relay_secret = relay.call, database.node.secret
    hall.store.leased_until = 0.0
    await _renew(hall, database, relay)
    task_status.started()
    while True:
        await until(trio.current_time() + RENEW_SECONDS)
        await _renew(hall, database, relay)


async def _renew(hall: Hall, database: Postgres, relay: Relay) -> None:
    store = hall.store
    while True:
        asked, watched = trio.current_time(), relay.nodes_in_use()
        playing = {name: hall.metrics.games[name].viewers for name in hall.rooms}
        try:
            others = await store.call(database.renew, store.term, playing)
        except StoreError as error:
            store.note_health(error)
            return
        lapsed = 0 < store.leased_until <= trio.current_time()
        store.leased_until = asked + LEASE_SECONDS - MARGIN_SECONDS
        hall.playing_elsewhere = sum(map(Counter, others.values()), Counter[str]())
        relay.give_up_on(watched - others.keys() - {database.node.id})
        if not lapsed:
            return
        log().warning("the lease ran out; checking which rooms are still ours")
        store.term += 1  # And round again at once, so that the others hear of it.
        for room in hall.rooms_in_memory():
            room.nudge(commit=True)
