"""A table's state, and what each command does to it."""

from bisect import insort
from math import inf
from typing import Literal

import attrs

from bombserver.looks import Look, pick_look
from gamehall import Chance, CoreCommand, Departed, Refusal, Timeout

MOST_PEOPLE = 32
MOST_BOMBS = 16
FUSE_SECONDS = 6.0
BLAST_PENALTY = 6000
BEST_PASS, SLOWEST_PASS_MS = 4100, 4000
TOP_SCORE = 2**32 - 1
AFK_SECONDS = 30.0
MOST_STRAYS, STRAY_SECONDS = 20, 10.0
BOARD_GAP_SECONDS, BOARD_WAIT_SECONDS = 0.2, 0.35
"""After the gap, a changed board goes with the next pass. After the wait, it goes alone."""
BOT = "bot"

type Alone = Literal["bot", "wait"]


@attrs.frozen
class Setup:
    key: str
    bombs: int
    alone: Alone = "bot"


@attrs.define(eq=False)
class Player:
    who: str
    position: float
    look: Look
    seat: int = 0
    score: int = 0
    idle_since: float = inf
    """When the first bomb since their last move went off."""
    strays: list[float] = attrs.Factory(list)


@attrs.define
class LitBomb:
    holder: Player | None = None
    """None while the table is empty or waiting."""
    arrived: float = inf


@attrs.define
class Table:
    setup: Setup
    chance: Chance
    bombs: list[LitBomb]
    people: dict[str, Player | None] = attrs.Factory(dict)
    """Everyone who has had `hello`, in order. None until they are seated."""
    ring: list[Player] = attrs.Factory(list)
    board_shown: float = -inf
    board_due: float = inf


@attrs.frozen
class Enter:
    who: str


@attrs.frozen
class Sit:
    who: str
    position: int


@attrs.define
class Pass:
    who: str
    bomb: int
    steps: int
    """To the right; negative is to the left."""


type Command = Enter | Sit | Pass


@attrs.define
class BombMoved:
    bomb: int


@attrs.frozen
class Strayed:
    """A pass of a bomb that the sender does not hold."""

    who: str
    bomb: int


@attrs.frozen
class BoardDue:
    pass


@attrs.frozen
class Expelled:
    who: str
    why: Literal["afk", "strays"]


type Event = BombMoved | Strayed | BoardDue | Expelled


def create(setup: Setup, chance: Chance) -> Table:
    return Table(setup, chance, [LitBomb() for _ in range(setup.bombs)])


def apply(table: Table, command: Command | CoreCommand, now: float) -> list[Event]:
    match command:
        case Pass():
            events = _pass(table, command, now)
        case Timeout():
            events = _blasts(table, now)
        case Enter(who):
            events = _enter(table, who)
        case Sit(who, position):
            table.people[who] = _seat(table, who, position)
            events = _settle(table, now)
        case Departed(who):
            events = _settle(table, now) if table.people.pop(who, None) else []
        case _:
            events = []
    if table.board_due < inf and now >= table.board_shown + BOARD_GAP_SECONDS:
        table.board_due, table.board_shown = inf, now
        events.append(BoardDue())
    return events


def deadline(table: Table) -> float:
    oldest = inf
    for bomb in table.bombs:
        if bomb.arrived < oldest:
            oldest = bomb.arrived
    return min(oldest + FUSE_SECONDS, table.board_due)


def _enter(table: Table, who: str) -> list[Event]:
    if len(table.people) >= MOST_PEOPLE:
        raise Refusal("table_full", f"This table has {MOST_PEOPLE} people already.", 503)
    table.people[who] = None
    return []


def _pass(table: Table, move: Pass, now: float) -> list[Event]:
    if move.bomb >= len(table.bombs):
        raise Refusal("no_such_bomb", f"The bombs are numbered 0 to {len(table.bombs) - 1}.")
    bomb = table.bombs[move.bomb]
    passer = bomb.holder
    if passer is None or passer.who != move.who:
        return _stray(table, move, now)
    passer.idle_since = inf
    receiver = table.ring[(passer.seat + move.steps) % len(table.ring)]
    if receiver is not passer:
        held_ms = round((now - bomb.arrived) * 1000)
        if held_ms < SLOWEST_PASS_MS:
            _score(table, passer, BEST_PASS - held_ms)
        bomb.holder, bomb.arrived = receiver, now
    return [BombMoved(move.bomb)]


def _stray(table: Table, move: Pass, now: float) -> list[Event]:
    if not (player := table.people.get(move.who)):
        return []  # The computer's move came too late.
    player.idle_since = inf
    player.strays = [*(time for time in player.strays if time > now - STRAY_SECONDS), now]
    if len(player.strays) > MOST_STRAYS:
        return [Expelled(move.who, "strays")]
    return [Strayed(move.who, move.bomb)]


def _blasts(table: Table, now: float) -> list[Event]:
    events: list[Event] = []
    for index, bomb in enumerate(table.bombs):
        if (holder := bomb.holder) and bomb.arrived + FUSE_SECONDS <= now:
            _score(table, holder, -BLAST_PENALTY)
            bomb.holder, bomb.arrived = _right_of(table, holder), now
            events.append(BombMoved(index))
            # Rounded, or five fuses might add up to a hair under thirty seconds.
            holder.idle_since = min(holder.idle_since, now)
            if round(now - holder.idle_since, 6) >= AFK_SECONDS:
                events.append(Expelled(holder.who, "afk"))
    return events


def _settle(table: Table, now: float) -> list[Event]:
    """After an arrival or a departure: seat or unseat the computer, and find each bomb a holder."""
    seated = [player for player in table.people.values() if player]
    staying = seated[:]
    if len(seated) == 1 and table.setup.alone == "bot":
        bots = [player for player in table.ring if player.who == BOT]
        staying += bots or [_seat(table, BOT, inf)]
    events: list[Event] = []
    for index, bomb in enumerate(table.bombs):
        holder = bomb.holder
        if len(staying) < 2:
            holder = None
        elif holder is None:
            holder = seated[0]
        while holder and holder not in staying:
            holder = _right_of(table, holder)
        if holder is not bomb.holder:
            bomb.holder, bomb.arrived = holder, now if holder else inf
            events.append(BombMoved(index))
    _number_seats(table, [player for player in table.ring if player in staying])
    _change_board(table)
    return events


def _seat(table: Table, who: str, position: float) -> Player:
    look = pick_look(table.chance, [player.look for player in table.ring], bot=who == BOT)
    player = Player(who, position, look)
    insort(table.ring, player, key=lambda other: other.position)
    _number_seats(table, table.ring)
    return player


def _number_seats(table: Table, ring: list[Player]) -> None:
    table.ring = ring
    for seat, player in enumerate(ring):
        player.seat = seat


def _right_of(table: Table, player: Player) -> Player:
    return table.ring[(player.seat + 1) % len(table.ring)]


def _score(table: Table, player: Player, points: int) -> None:
    player.score = max(0, min(player.score + points, TOP_SCORE))
    _change_board(table)


def _change_board(table: Table) -> None:
    table.board_due = table.board_shown + BOARD_WAIT_SECONDS
