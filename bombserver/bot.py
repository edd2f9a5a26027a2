"""The computer player, who keeps a lone person company."""

import attrs

from bombserver.rules import BOT, Command, Pass, Table
from gamehall import BotMove, Chance

SHORTEST_HOLD_MS, LONGEST_HOLD_MS = 400, 1500


@attrs.frozen
class View:
    now: float
    arrivals: dict[int, float]
    """When each bomb that it holds came."""


def arrivals(table: Table) -> dict[int, float]:
    bot = table.ring[-1]  # It sits at the right-hand end.
    return {index: bomb.arrived for index, bomb in enumerate(table.bombs) if bomb.holder is bot}


def is_waiting(table: Table) -> bool:
    return bool(table.ring and table.ring[-1].who == BOT and arrivals(table))


def think(view: View) -> BotMove[Command]:
    # Each hold follows from the arrival, so being asked again changes no earlier choice.
    due, bomb = min((_pass_time(bomb, arrived), bomb) for bomb, arrived in view.arrivals.items())
    return BotMove(Pass(BOT, bomb, 1), max(0.0, due - view.now))


def _pass_time(bomb: int, arrived: float) -> float:
    extra_ms = Chance.seeded((bomb, arrived)).below(LONGEST_HOLD_MS - SHORTEST_HOLD_MS)
    return arrived + (SHORTEST_HOLD_MS + extra_ms) / 1000
