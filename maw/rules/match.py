"""The state of a match."""

from enum import StrEnum
from typing import Literal

import attrs

from gamehall import Chance
from maw.rules.army import Army
from maw.rules.pool import Pool, full_pool
from maw.rules.tavern import Tavern

SEAT_IDS = ("p1", "p2", "p3", "p4")

type Result = Literal["win", "loss", "tie"]


class Phase(StrEnum):
    LOBBY = "lobby"
    HERO_SELECT = "hero_select"
    BOTS_FIRST = "bots_first"
    """Only in repeatable matches: bots recruit while people still see the phase before."""
    RECRUIT = "recruit"
    COMBAT_CALC = "combat_calc"
    LOG_REPLAY = "log_replay"
    GAME_OVER = "game_over"


@attrs.frozen(kw_only=True)
class Pace:
    """The operator's timers. They are not stored, so a change holds from the next phase on."""

    hero_seconds: float
    recruit_seconds: float
    grace_seconds: float
    replay_seconds: float
    bots_first: bool


@attrs.frozen
class Outlook:
    """A tavern's figures as rivals know them: noted down at moments, never read live."""

    health: int
    armor: int
    gold: int
    max_gold: int
    tier: int
    minion_cost: int
    refresh_cost: int
    upgrade_cost: int
    power_used: bool
    shop_frozen: bool

    @classmethod
    def of(cls, tavern: Tavern) -> Outlook:
        return cls(
            tavern.health,
            tavern.armor,
            tavern.gold,
            tavern.max_gold,
            tavern.tier,
            tavern.minion_cost,
            tavern.refresh_cost,
            tavern.upgrade_cost,
            tavern.power_used,
            tavern.shop_frozen,
        )


@attrs.frozen
class Outcome:
    """How a player's fight went."""

    opponent_id: str
    result: Result
    damage: int


@attrs.frozen
class Bout:
    """One of this round's fights. With the seats' armies, it is enough to run it again."""

    pairing: tuple[str, str]
    seed: int
    ghost: str | None


@attrs.define(kw_only=True)
class Seat:
    id: str
    who: str
    """The fingerprint of the player's token, or a bot's label."""
    name: str
    is_bot: bool
    seated_at: float
    tavern: Tavern
    outlook: Outlook
    army: Army
    """What the player last fought with: their public board, and their ghost."""
    version: int = 1
    hero_chosen: bool = False
    ready: bool = False
    watching: bool = False
    """Whether the player has a fight this round and has yet to send `ANIMATION_DONE`."""
    away_from_turn: int | None = None
    """The first turn that an absent player misses whole. None while they are connected."""
    held_until: float | None = None
    """When a lobby gives an absent player's seat away."""
    place: int | None = None
    is_dead: bool = False
    last_combat: Outcome | None = None
    applied: list[str] = attrs.Factory(list)
    """The marks of the latest requests that were applied, oldest first."""
    stored_form: bytes | None = attrs.field(default=None, init=False, eq=False, repr=False)
    """For `maw/stored.py`, until the seat next changes. The rules never read it."""

    @property
    def connected(self) -> bool:
        return self.away_from_turn is None


@attrs.define(kw_only=True)
class Match:
    id: str
    room: str | None
    is_public: bool
    secret: Chance
    seeds: Chance
    pool: Pool = attrs.Factory(full_pool)
    seats: list[Seat] = attrs.Factory(list)
    """In the order of their ids."""
    phase: Phase = Phase.LOBBY
    turn: int = 0
    phase_seconds: float = 0.0
    ends_at: float | None = None
    """When the phase's timer reaches 0."""
    next_tick_ms: int | None = None
    """The timer's next reading to be announced."""
    bouts: list[Bout] = attrs.Factory(list)
    neglected_seconds: float = 0.0
    """Time out of memory since a player was last here. Others' visits do not start it again."""

    @property
    def living(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.is_dead]

    @property
    def people(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.is_bot]

    def seat(self, player_id: str) -> Seat:
        return next(seat for seat in self.seats if seat.id == player_id)

    def seat_of(self, who: str) -> Seat | None:
        for seat in self.seats:
            if seat.who == who:
                return seat
        return None
