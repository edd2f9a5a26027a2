"""From one phase of a match in play to the next, down to the placings."""

import attrs

from maw.rules import lobby, recruit, timer
from maw.rules.combat import Fight, fight
from maw.rules.events import Eliminated, Event, Fought, SeatsChanged
from maw.rules.match import Bout, Match, Outcome, Outlook, Pace, Phase, Result, Seat
from maw.rules.pairing import next_opponents, pairings

LAST_TURN = 40
TURNS_WAITED_FOR = 2
BEAT_SECONDS = 0.4
REPLAY_MARGIN_SECONDS = 2.0
LINGER_SECONDS = 60.0
"""How long a finished match keeps its connections, so that they can join another."""
_SEEDS = 2**53  # JavaScript rounds larger integers.


def is_unattended(match: Match) -> bool:
    """Whether there is a living person to wait for, and no person to play for."""
    if match.phase in (Phase.LOBBY, Phase.GAME_OVER):
        return False
    waited_for = False
    for seat in match.people:
        if seat.connected:
            return False
        waited_for |= not seat.is_dead
    return waited_for


def is_long_gone(match: Match, seat: Seat) -> bool:
    return seat.away_from_turn is not None and match.turn >= seat.away_from_turn + TURNS_WAITED_FOR


def move_on_if_done(match: Match, pace: Pace, now: float) -> list[Event]:
    """End the phase early, if nobody is left to wait for."""
    match match.phase:
        case Phase.HERO_SELECT if all(seat.hero_chosen for seat in match.living):
            return begin_turn(match, pace, now)
        case Phase.BOTS_FIRST if all(seat.ready for seat in match.living if seat.is_bot):
            return begin_recruit(match, pace, now)
        case Phase.RECRUIT if all(seat.ready for seat in match.living):
            return end_recruit(match, now)
        case Phase.LOG_REPLAY if not _is_watched(match) and not is_unattended(match):
            timer.cut_short(match, now)  # As a timeout, the new turn queues with other heavy work.
    return []


def begin_turn(match: Match, pace: Pace, now: float) -> list[Event]:
    lobby.deal_heroes(match)
    match.turn += 1
    bots = [seat for seat in match.living if seat.is_bot]
    if pace.bots_first and bots:
        _open_shops(match, bots)
        return [timer.begin(match, Phase.BOTS_FIRST, pace.recruit_seconds, now)]
    return begin_recruit(match, pace, now)


def begin_recruit(match: Match, pace: Pace, now: float) -> list[Event]:
    bots_are_done = match.phase is Phase.BOTS_FIRST
    _open_shops(match, [seat for seat in match.living if not (seat.is_bot and bots_are_done)])
    match.bouts = []
    if all(seat.ready for seat in match.living):
        return [timer.begin(match, Phase.RECRUIT, 0.0, now), *end_recruit(match, now)]
    return [timer.begin(match, Phase.RECRUIT, pace.recruit_seconds, now)]


def end_recruit(match: Match, now: float) -> list[Event]:
    """The fights follow as a timeout of their own, since they must queue with other heavy work."""
    for seat in match.living:
        recruit.settle_offers(seat.tavern, match.pool)
    for seat in match.living:
        recruit.end_turn(seat.tavern, match.pool)
        seat.version += 1
    return [timer.begin(match, Phase.COMBAT_CALC, 0.0, now)]


def hold_fights(match: Match, pace: Pace, now: float) -> list[Event]:
    fighters = match.living
    health_before = {seat.id: seat.tavern.health for seat in match.seats}
    ghost = next((seat.id for seat in match.seats if seat.is_dead), None)
    match.bouts = [
        Bout(pairing, match.seeds.below(_SEEDS), ghost if ghost in pairing else None)
        for pairing in pairings(match)
    ]
    for seat in fighters:
        seat.army = seat.tavern.army(seat.id)
    fights = fights_of_the_round(match)
    for bout, fought in zip(match.bouts, fights, strict=True):
        for player_id, opponent_id in (bout.pairing, bout.pairing[::-1]):
            if player_id != bout.ghost:
                _settle(match, match.seat(player_id), opponent_id, fought)
    for seat in reversed(_best_first([seat for seat in fighters if seat.tavern.health <= 0])):
        _kill(match, seat)

    playing_time = BEAT_SECONDS * max(fought.beats for fought in fights) + REPLAY_MARGIN_SECONDS
    seconds = min(playing_time, pace.replay_seconds) if _is_watched(match) else 0.0
    return [timer.begin(match, Phase.LOG_REPLAY, seconds, now), Fought(fights, health_before)]


def fights_of_the_round(match: Match) -> list[Fight]:
    """Run `match.bouts`. It changes nothing, and gives the same fights every time."""
    fights = []
    for bout in match.bouts:
        first, second = (
            attrs.evolve(match.seat(player_id).army, ghost=player_id == bout.ghost)
            for player_id in bout.pairing
        )
        fights.append(fight(first, second, bout.seed))
    return fights


def stop_watching(seat: Seat) -> list[Event]:
    was_watching, seat.watching = seat.watching, False
    return [Eliminated(seat.id)] if was_watching and seat.is_dead else []


def end_replay(match: Match, pace: Pace, now: float) -> list[Event]:
    eliminated = [event for seat in match.seats for event in stop_watching(seat)]
    if len(match.living) <= 1 or match.turn >= LAST_TURN:
        return _finish(match, now)
    return [*eliminated, *begin_turn(match, pace, now)]


def concede(match: Match, seat: Seat, now: float) -> list[Event]:
    if len(match.living) == 1:  # The last fight stands, and this player won it.
        return _finish(match, now)
    opponents = next_opponents(match)
    seat.tavern.health = 0
    seat.outlook = attrs.evolve(seat.outlook, health=0)
    seat.watching = False
    _kill(match, seat)
    if len(match.living) == 1:
        return _finish(match, now)
    for player_id, opponent_id in next_opponents(match).items():
        if opponent_id != opponents[player_id]:
            match.seat(player_id).version += 1
    return [SeatsChanged(), Eliminated(seat.id)]


def _open_shops(match: Match, seats: list[Seat]) -> None:
    for seat in seats:
        recruit.start_turn(seat.tavern, match.pool, match.turn)
        seat.outlook = Outlook.of(seat.tavern)
        seat.ready = is_long_gone(match, seat)
        seat.version += 1


def _settle(match: Match, seat: Seat, opponent_id: str, fought: Fight) -> None:
    result: Result = "win" if fought.winner == seat.id else "loss" if fought.winner else "tie"
    if result == "loss":
        seat.tavern.take_damage(fought.damage)
    recruit.after_fight(seat.tavern, match.pool, fought.aftermath[seat.id])
    seat.last_combat = Outcome(opponent_id, result, fought.damage)
    seat.outlook = Outlook.of(seat.tavern)
    seat.ready = False
    seat.watching = not seat.is_bot
    seat.version += 1


def _is_watched(match: Match) -> bool:
    return any(seat.watching and seat.connected for seat in match.seats)


def _best_first(seats: list[Seat]) -> list[Seat]:
    return sorted(seats, key=lambda seat: (-seat.tavern.health, seat.id))


def _kill(match: Match, seat: Seat) -> None:
    seat.place = len(match.living)
    seat.is_dead = True
    seat.ready = False
    seat.version += 1
    recruit.retire(seat.tavern, match.pool)


def _finish(match: Match, now: float) -> list[Event]:
    for place, seat in enumerate(_best_first(match.living), start=1):
        seat.place = place
        seat.version += 1
    match.bouts = []
    return [timer.begin(match, Phase.GAME_OVER, LINGER_SECONDS, now)]
