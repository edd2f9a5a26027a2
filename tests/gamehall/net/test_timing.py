"""The timers under every connection."""

from math import inf

import trio
from hypothesis import given
from hypothesis import strategies as st
from trio.testing import MockClock, wait_all_tasks_blocked

from gamehall.timing import Alarm, Allowance, Watchdog, backoff

SECONDS = st.integers(0, 20)


@given(st.lists(st.tuples(SECONDS, st.integers(0, 2), st.none() | SECONDS), max_size=25))
def test_an_alarm_rings_once_at_the_time_last_set_unless_it_was_cancelled(steps):
    async def main():
        watchdog, rung, owed, due = Watchdog(), [], [], [inf] * 3
        alarms = [Alarm(watchdog) for _ in due]
        async with trio.open_nursery() as nursery:
            nursery.start_soon(watchdog.run)
            for pause, which, delay in [*steps, (100, 0, None), (0, 1, None), (0, 2, None)]:
                await trio.sleep(pause)
                await wait_all_tasks_blocked()
                if due[which] <= trio.current_time():
                    owed.append((due[which], which))
                if delay is None:
                    due[which] = inf
                    alarms[which].cancel()
                else:
                    due[which] = trio.current_time() + delay
                    alarms[which].set(due[which], lambda n=which: rung.append((now(), n)))
            nursery.cancel_scope.cancel()
        assert sorted(rung) == sorted(owed)

    now = trio.current_time
    trio.run(main, clock=MockClock(autojump_threshold=0))


@given(st.lists(st.floats(0, 3), max_size=100))
def test_no_stretch_of_time_gets_more_than_its_rate_and_one_burst(pauses):
    allowance, now, granted = Allowance(rate=2, burst=4, now=0), 0.0, []
    for pause in pauses:
        now += pause
        granted += [now for _ in range(3) if allowance.spend(now)]
    for first, began in enumerate(granted):
        for count, ended in enumerate(granted[first:], 1):
            assert count <= 4 + 2 * (ended - began) + 1e-6


def test_being_refused_costs_nothing():
    allowance = Allowance(rate=1, burst=1, now=0)
    assert [allowance.spend(n / 4) for n in range(9)] == [True, False, False, False] * 2 + [True]


def test_backing_off_doubles_up_to_a_ceiling():
    assert [backoff(failures) for failures in (0, 1, 2, 3, 10**6)] == [0, 0.1, 0.2, 0.4, 2]
