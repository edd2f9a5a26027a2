"""Who fights whom."""

from maw.rules.match import Match, Phase

_ROTATION = (
    (("p1", "p3"), ("p2", "p4")),
    (("p1", "p4"), ("p2", "p3")),
    (("p1", "p2"), ("p3", "p4")),
)
_BEFORE_THE_FIGHT = (Phase.BOTS_FIRST, Phase.RECRUIT, Phase.COMBAT_CALC)


def pairings(match: Match) -> tuple[tuple[str, str], ...]:
    """The next round's fights. With three alive, one of them is against a ghost."""
    if match.phase in (Phase.LOBBY, Phase.GAME_OVER):
        return ()
    living = match.living
    if len(living) < 2:
        return ()
    if len(living) == 2:
        return ((living[0].id, living[1].id),)
    turn = match.turn if match.phase in _BEFORE_THE_FIGHT else match.turn + 1
    return _ROTATION[(turn - 1) % len(_ROTATION)]


def next_opponents(match: Match) -> dict[str, str]:
    """By the ids of the living."""
    opponents = {}
    for first, second in pairings(match):
        opponents[first], opponents[second] = second, first
    return {seat.id: opponents[seat.id] for seat in match.living if seat.id in opponents}
