"""The order in which a board should stand."""

from collections.abc import Sequence

import attrs

from maw.bot.appraisal import deathrattle_worth
from maw.rules.army import Army
from maw.rules.card import after_attack, on_arrival, on_overflow
from maw.rules.combat import outcomes
from maw.rules.minion import Minion

WORK_PER_ORDER = 750
"""In deaths, triggers and summons: a fixed amount, so that no board makes the bot slow."""
_WORK_PER_FIGHT = 10
_CLEAR_GAIN = 1.0
"""Mean damage. A smaller lead over so few fights is likely to be luck."""


def best_order(army: Army, rival: Army | None) -> list[Minion]:
    """Hard hitters first, unless trial fights with the rival's last board favour another order.

    It depends on which minions there are and not on where they stand, so moving ends.
    """
    minions = sorted(filter(None, army.board), key=lambda minion: minion.id)
    usual = sorted(minions, key=lambda minion: (_supports(minion), -minion.attack))
    if rival is None or not any(rival.board):
        return usual
    patient = sorted(minions, key=lambda minion: _patient_rank(minion, minions))
    if patient == usual:
        return usual
    gain = _mean_damage(army, patient, rival) - _mean_damage(army, usual, rival)
    return patient if gain > _CLEAR_GAIN else usual


def _patient_rank(minion: Minion, board: Sequence[Minion]) -> tuple[bool, bool, float]:
    """Those who set off Deathrattles lead, and Deathrattles wait until their summons have room."""
    return (
        _supports(minion),
        after_attack not in minion.card.abilities,
        deathrattle_worth(minion, board) - minion.attack,
    )


def _supports(minion: Minion) -> bool:
    """Whether it works by staying alive."""
    card = minion.card
    return bool(card.extra_deathrattles or card.abilities.keys() & {on_arrival, on_overflow})


def _mean_damage(army: Army, order: list[Minion], rival: Army) -> float:
    fights = outcomes(attrs.evolve(army, board=[*order]), rival, seed=0)
    total = count = work = 0
    while work < WORK_PER_ORDER:
        damage, happenings = next(fights)
        total += damage
        count += 1
        work += happenings + _WORK_PER_FIGHT
    return total / count
