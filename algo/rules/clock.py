"""The two waits for a person's move: the room's turn clock, if any, and the others' patience."""

from math import inf

from algo.rules.state import State, TurnClock
from gamehall import resumed_deadline

PATIENCE_SECONDS = 120.0


def restart(state: State, now: float) -> None:
    state.patience_ends = now + PATIENCE_SECONDS
    if clock := state.clock:
        clock.ends, clock.expired = now + clock.seconds, False
        if clock.stopped_at is not None:
            clock.stopped_at = now


def attend(clock: TurnClock, attended: bool, now: float) -> None:
    """Run the clock while a player is connected, and stop it while none is."""
    if attended and clock.stopped_at is not None:
        clock.ends += now - clock.stopped_at
        clock.stopped_at = None
    elif not attended and clock.stopped_at is None:
        clock.stopped_at = now


def resume(state: State, now: float) -> None:
    if not state.in_play:
        return
    if state.patience_ends is not None:
        state.patience_ends = resumed_deadline(state.patience_ends, PATIENCE_SECONDS, now)
    if clock := state.clock:
        attend(clock, False, now)
        assert clock.stopped_at is not None
        clock.ends = resumed_deadline(clock.ends, clock.seconds, clock.stopped_at)


def deadline(state: State) -> float:
    if not state.awaits_person:
        return inf
    due = inf if state.patience_ends is None else state.patience_ends
    clock = state.clock
    return min(due, clock.ends) if clock and clock.stopped_at is None and not clock.expired else due


def time_out(state: State, now: float) -> None:
    if state.patience_ends is not None and state.patience_ends <= now:
        state.patience_ends = None
    if (clock := state.clock) and clock.stopped_at is None and clock.ends <= now:
        clock.expired = True


def seconds_left(state: State, now: float) -> float | None:
    clock = state.clock
    if clock is None or clock.expired or not state.awaits_person:
        return None
    return max(0.0, clock.ends - (now if clock.stopped_at is None else clock.stopped_at))


def covering(state: State) -> bool:
    """Whether the computer is finishing a person's turn."""
    return state.clock is not None and state.clock.expired and state.awaits_person


def replaceable(state: State) -> int | None:
    return state.turn if state.awaits_person and state.patience_ends is None else None
