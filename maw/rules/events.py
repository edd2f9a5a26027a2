"""What happens in a match. Changes to the state itself are found by comparing views."""

import attrs

from maw.rules.combat import Fight
from maw.rules.match import Phase


@attrs.frozen
class Acted:
    """An action that changed nobody's state but the actor's."""

    summary: str
    bought_from: int | None = None
    """The shop slot of a purchase."""
    chosen_for: str | None = None
    """The minion that a choose-one went to."""


@attrs.frozen
class Repeated:
    """The request had been applied before."""


@attrs.frozen
class SeatsChanged:
    """Someone came, went or conceded."""


@attrs.frozen
class Ticked:
    timer_ms: int


@attrs.frozen
class Began:
    phase: Phase


@attrs.frozen
class Fought:
    fights: list[Fight]
    health_before: dict[str, int]


@attrs.frozen
class Eliminated:
    """A player who has died has nothing more of their own to watch."""

    player_id: str


@attrs.frozen
class Closed:
    """The finished match sends away whoever is still there."""


type Event = Acted | Repeated | SeatsChanged | Ticked | Began | Fought | Eliminated | Closed
