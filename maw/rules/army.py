"""What a player brings to a fight, and what they take home from it."""

import attrs

from maw.rules.lasting import Lasting
from maw.rules.minion import Minion


@attrs.frozen
class Army:
    player_id: str
    tavern_tier: int
    board: list[Minion | None]
    lasting: Lasting = attrs.Factory(Lasting)
    ghost: bool = False
    """A dead player's last board. Nobody is hurt when it loses."""


@attrs.frozen
class Aftermath:
    lasting: Lasting
    died: frozenset[str]
    """Instance ids."""
    gains: dict[str, tuple[int, int]]
    """Attack and health won for good, by instance id."""
