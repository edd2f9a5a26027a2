"""What the viewers of a match know so far, from which each delta is worked out."""

from collections.abc import Iterable

import attrs

from maw.protocol.bursts import Burst
from maw.protocol.messages import PlayerView
from maw.protocol.views import own_view, public_view
from maw.rules.army import Army
from maw.rules.match import Match, Phase, Seat
from maw.rules.pairing import next_opponents
from maw.rules.referee import phase_for
from maw.rules.rounds import fights_of_the_round


@attrs.define
class Viewer:
    """One connection: a player's, or with no token a spectator's."""

    token: str | None = attrs.field(repr=False)
    wants_array_log: bool = False
    has_state: bool = False
    """In a lobby, the state goes only to those who have come back, come to watch, or asked."""


@attrs.frozen
class Backdrop:
    """What no delta can say. When it changes, viewers get the whole state again."""

    turn: int
    lists_heroes: bool
    seated: tuple[str, ...]

    @classmethod
    def of(cls, match: Match) -> Backdrop:
        phase, turn = phase_for(match, None)
        return cls(turn, phase is Phase.HERO_SELECT, tuple(seat.who for seat in match.seats))


class Told:
    """The room's memo. The views are by player id."""

    def __init__(self, match: Match) -> None:
        self.own: dict[str, PlayerView] = {}
        self.public: dict[str, PlayerView] = {}
        self.backdrop = Backdrop.of(match)
        self.phase, _ = phase_for(match, None)
        self.bursts: list[Burst] = []
        self.bots_asked_at: dict[str, int] = {}
        """Each bot's version when it was last asked to move."""
        self._armies: dict[str, Army] = {}
        self.note_views(match, match.seats)

    def note_views(self, match: Match, seats: Iterable[Seat], *, public: bool = True) -> None:
        opponents = next_opponents(match)
        for seat in seats:
            if not seat.is_bot:
                self.own[seat.id] = own_view(seat, opponents)
            if public:
                has_fought = self._armies.get(seat.id) is not seat.army
                board = None if has_fought else self.public[seat.id]["board"]
                self.public[seat.id] = public_view(seat, opponents, board)
                self._armies[seat.id] = seat.army

    def players(self, match: Match, viewer: Seat | None) -> list[PlayerView]:
        rivals = [self.public[seat.id] for seat in match.seats if seat is not viewer]
        return [self.own[viewer.id], *rivals] if viewer else rivals

    def fights(self, match: Match) -> list[Burst]:
        """This round's. They are not stored, so a new memo has to run them again."""
        if not self.bursts:
            fights = zip(match.bouts, fights_of_the_round(match), strict=True)
            self.bursts = [Burst(match, bout, fight) for bout, fight in fights]
        return self.bursts
