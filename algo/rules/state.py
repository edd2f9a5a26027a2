"""A room as it is stored. A *card* is a place in the shuffled deck; only `values` is secret."""

import attrs

CARDS = 24
HAND_SIZES = {2: 4, 3: 3, 4: 2}

type Card = int


@attrs.define(slots=False)
class Seat:
    session: str | None
    """The fingerprint of its player's cookie, or None when the computer plays it."""
    name: str | None = None


@attrs.define(slots=False)
class TurnClock:
    seconds: int
    ends: float = 0.0
    stopped_at: float | None = 0.0
    """When the last player's connection went. None while the clock runs."""
    expired: bool = False
    """The computer is finishing this turn."""


@attrs.define(slots=False)
class State:
    num_players: int
    values: list[int]
    """Each card's value. Cards are drawn in this order."""
    id_key: str
    """What the cards' UUIDs come from."""
    seats: list[Seat] = attrs.Factory(list)

    hands: list[list[Card]] = attrs.Factory(list)
    face_up: list[Card] = attrs.Factory(list)
    drawn: int = 0
    misses: list[tuple[Card, int]] = attrs.Factory(list)
    """Every wrong guess."""

    turn: int = 0
    """Whose turn it is, from 1. Zero until the deal."""
    attacker: Card | None = None
    can_stay: bool = False
    winner: int | None = None

    clock: TurnClock | None = None
    patience_ends: float | None = 0.0
    """When the others may hand this turn's seat to the computer. None once they may."""

    history_length: int = 0
    receipts: dict[str, bool | None] = attrs.Factory(dict)
    """The answer to each request that may be sent again."""
    creation_receipt: str | None = None
    rematch: str | None = None

    @property
    def started(self) -> bool:
        return self.turn > 0

    @property
    def in_play(self) -> bool:
        return self.turn > 0 and self.winner is None

    @property
    def awaits_person(self) -> bool:
        return self.in_play and self.seats[self.turn - 1].session is not None

    @property
    def deck_top(self) -> Card | None:
        return self.drawn if self.drawn < len(self.values) else None

    @property
    def drawn_attacker(self) -> Card | None:
        """The attacker card, if it came from the deck and so is in no hand yet."""
        return None if self.attacker in self.hands[self.turn - 1] else self.attacker

    def player_of(self, session: str | None) -> int | None:
        if session is not None:
            for player, seat in enumerate(self.seats, 1):
                if seat.session == session:
                    return player
        return None

    def next_player(self) -> int | None:
        """Who follows this turn's player. None when all the others are out."""
        for step in range(self.num_players - 1):
            index = (self.turn + step) % self.num_players
            for card in self.hands[index]:
                if card not in self.face_up:
                    return index + 1
        return None
