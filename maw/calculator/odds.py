"""How a match-up goes over many fights."""

from collections import Counter
from collections.abc import Callable
from itertools import islice

import attrs

from maw.rules.army import Army
from maw.rules.combat import outcomes

_FIGHTS_PER_REPORT = 100


@attrs.frozen
class Odds:
    """For side `a`. Rates are in percent, and damage is the mean of the wins or of the losses."""

    fights: int
    win: float
    tie: float
    loss: float
    damage_dealt: float
    damage_taken: float


def odds(
    a: Army, b: Army, fights: int, seed: int, progress: Callable[[int], None] = lambda done: None
) -> Odds:
    """`progress` is told now and then how many more fights are done."""
    damages = (damage for damage, _ in outcomes(a, b, seed))
    tally = Counter[int]()
    for done in range(0, fights, _FIGHTS_PER_REPORT):
        batch = min(_FIGHTS_PER_REPORT, fights - done)
        tally.update(islice(damages, batch))
        progress(batch)
    wins = Counter({damage: count for damage, count in tally.items() if damage > 0})
    losses = Counter({-damage: count for damage, count in tally.items() if damage < 0})
    win, tie, loss = (round(100 * n / fights, 3) for n in (wins.total(), tally[0], losses.total()))
    return Odds(fights, win, tie, loss, _mean(wins), _mean(losses))


def _mean(tally: Counter[int]) -> float:
    return round(sum(value * count for value, count in tally.items()) / (tally.total() or 1), 3)
