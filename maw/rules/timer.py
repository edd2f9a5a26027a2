"""A phase's countdown. Every time follows from `ends_at`, so nothing drifts."""

from math import inf

from gamehall import resumed_deadline
from maw.rules.events import Began, Event, Ticked
from maw.rules.match import Match, Pace, Phase

TICK_MS = 5000
_TICKING = (Phase.HERO_SELECT, Phase.RECRUIT)
_SHOWN = (*_TICKING, Phase.LOG_REPLAY)


def begin(match: Match, phase: Phase, seconds: float, now: float) -> Event:
    match.phase = phase
    match.phase_seconds = seconds
    _run_until(match, now + seconds, now)
    return Began(phase)


def cut_short(match: Match, now: float) -> None:
    match.ends_at = now


def resume(match: Match, now: float) -> None:
    if match.ends_at is not None:
        ends_at = resumed_deadline(match.ends_at, match.phase_seconds, now)
        _run_until(match, ends_at, now)


def timer_ms(match: Match, now: float) -> int:
    if match.ends_at is None or match.phase not in _SHOWN:
        return 0
    return max(0, round((match.ends_at - now) * 1000))


def due(match: Match, pace: Pace) -> float:
    """When the next tick or, after the last, the end of the phase comes."""
    if match.ends_at is None:
        return inf
    if match.next_tick_ms is not None:
        return match.ends_at - match.next_tick_ms / 1000
    return match.ends_at + (pace.grace_seconds if match.phase is Phase.RECRUIT else 0.0)


def tick(match: Match, reading: int) -> Event:
    match.next_tick_ms = reading - TICK_MS if reading else None
    return Ticked(reading)


def _run_until(match: Match, ends_at: float, now: float) -> None:
    match.ends_at = ends_at
    first_tick = max(0, timer_ms(match, now) - 1) // TICK_MS * TICK_MS
    match.next_tick_ms = first_tick if match.phase in _TICKING else None
