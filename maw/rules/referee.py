"""Takes every command of a match, and knows what ends each phase."""

from collections.abc import Sequence
from math import ceil

from gamehall import Chance, CoreCommand, Departed, Refusal, Resumed, Timeout
from maw.rules import actions, lobby, rounds, timer
from maw.rules.commands import (
    Act,
    Action,
    AddBot,
    AnimationDone,
    Arrive,
    ChooseOne,
    Command,
    Concede,
    DiscoverChoice,
    GetState,
    Leave,
    Ready,
    Return,
    SelectHero,
    Watch,
)
from maw.rules.events import Acted, Closed, Event, Repeated, SeatsChanged, Ticked
from maw.rules.match import Match, Pace, Phase, Seat

REMEMBERED_REQUESTS = 64
CODE_HOLD_SECONDS = 24 * 3600.0
_ANSWERS = {"discover": DiscoverChoice, "choose_one": ChooseOne}


def new_match(match_id: str, room: str | None, is_public: bool, secret: Chance) -> Match:
    seeds = secret.stream("combat")
    return Match(id=match_id, room=room, is_public=is_public, secret=secret, seeds=seeds)


def apply(match: Match, command: Command | CoreCommand, pace: Pace, now: float) -> list[Event]:
    match command:
        case Act():
            return _act(match, command, pace, now)
        case Timeout():
            return _time_out(match, pace, now)
        case Arrive(who) if match.seat_of(who) is None:
            return lobby.arrive(match, command, pace, now)
        case Return(who, formerly=formerly) | Arrive(who, formerly=formerly):
            return _return(match, _seat_of(match, who), formerly, pace, now)
        case Watch():
            _linger(match, now)
            return []
        case Leave(who):
            return lobby.unseat(match, who) if match.phase is Phase.LOBBY else []
        case Departed(who):
            return _depart(match, who, pace, now)
        case Resumed(away):
            _resume(match, now)
            _count_neglect(match, away)
            return []


def seats_touched(
    match: Match, command: Command | CoreCommand, events: Sequence[Event]
) -> list[Seat]:
    """Those that the command may have changed. Views and the store pass over the others."""
    match command, events:
        case Act(who), [Acted()]:
            return [seat for seat in match.seats if seat.who == who]
        case _, [Ticked()]:
            return []
    return match.seats


def deadline(match: Match, pace: Pace) -> float:
    return lobby.first_hold_ends(match) if match.phase is Phase.LOBBY else timer.due(match, pace)


def waiting_bots(match: Match) -> list[Seat]:
    """Bots choose heroes last and one by one, so that people get the pick."""
    match match.phase:
        case Phase.RECRUIT:
            return [
                seat for seat in match.seats if seat.is_bot and not (seat.ready or seat.is_dead)
            ]
        case Phase.BOTS_FIRST:
            return [seat for seat in match.living if seat.is_bot and not seat.ready][:1]
        case Phase.HERO_SELECT:
            choosing = [seat for seat in match.living if not seat.hero_chosen]
            return choosing[:1] if all(seat.is_bot for seat in choosing) else []
    return []


def phase_for(match: Match, seat: Seat | None) -> tuple[Phase, int]:
    """The phase and the turn, as they are for this player or spectator."""
    if match.phase is not Phase.BOTS_FIRST:
        return match.phase, match.turn
    if seat is not None and seat.is_bot:
        return Phase.RECRUIT, match.turn
    return Phase.LOG_REPLAY if match.turn > 1 else Phase.HERO_SELECT, match.turn - 1


def _time_out(match: Match, pace: Pace, now: float) -> list[Event]:
    if match.next_tick_ms is not None:
        return [timer.tick(match, match.next_tick_ms)]
    match match.phase:
        case Phase.LOBBY:
            return lobby.end_holds(match, now)
        case Phase.HERO_SELECT:
            return rounds.begin_turn(match, pace, now)
        case Phase.BOTS_FIRST:
            return rounds.begin_recruit(match, pace, now)
        case Phase.RECRUIT:
            return rounds.end_recruit(match, now)
        case Phase.COMBAT_CALC:
            return rounds.hold_fights(match, pace, now)
        case Phase.LOG_REPLAY:
            return rounds.end_replay(match, pace, now)
        case Phase.GAME_OVER:
            match.ends_at = None
            return [Closed()]


# Requests


def _act(match: Match, act: Act, pace: Pace, now: float) -> list[Event]:
    """The checks come in the order that the protocol promises."""
    action = act.action
    if type(action) is GetState and act.player_id is None:  # Spectators may ask too.
        return []
    seat = _seat_of(match, act.who)
    if act.mark is not None and act.mark in seat.applied:
        return [Repeated()]
    _check_claims(seat, act)
    if isinstance(action, GetState):
        return []
    if isinstance(action, AnimationDone):
        if match.phase is not Phase.LOG_REPLAY:
            return []
        return [*rounds.stop_watching(seat), *rounds.move_on_if_done(match, pace, now)]
    _check_phase(match, seat, action, now)
    if act.version is not None and act.version != seat.version:
        raise Refusal(
            "STATE_MISMATCH",
            f"Your state is at version {seat.version}. Choose again from the new state.",
        )

    events: list[Event]
    match action:
        case AddBot():
            events = lobby.add_bot(match, pace, now)
        case Concede() if match.phase is Phase.LOBBY:
            events = [Acted("Left the lobby"), *lobby.unseat(match, seat.who)]
        case Concede():
            events = [Acted("Conceded"), *rounds.concede(match, seat, now)]
        case SelectHero(card_id):
            events = [lobby.select_hero(match, seat, card_id)]
        case Ready(ready):
            seat.ready = ready is not False
            seat.version += 1
            events = [Acted("Ready" if seat.ready else "Not ready")]
        case _:
            events = [actions.perform(seat.tavern, match.pool, action)]
            seat.ready &= seat.tavern.offer is None
            seat.version += 1
    if act.mark is not None:
        seat.applied.append(act.mark)
        del seat.applied[:-REMEMBERED_REQUESTS]
    return events + rounds.move_on_if_done(match, pace, now)


def _seat_of(match: Match, who: str) -> Seat:
    if seat := match.seat_of(who):
        return seat
    raise no_seat()


def no_seat() -> Refusal:
    return Refusal("AUTH_FAILED", "You have no seat. Send JOIN, or RECONNECT with your token.")


def _check_claims(seat: Seat, act: Act) -> None:
    if act.player_id not in (None, seat.id):
        raise Refusal("CHEAT_DETECTED", f"You are {seat.id}, and can act for nobody else.")
    if act.cost is not None and act.cost != (cost := actions.real_cost(seat.tavern, act.action)):
        raise Refusal("CHEAT_DETECTED", f"That costs {cost}. The server sets the prices.")


def _check_phase(match: Match, seat: Seat, action: Action, now: float) -> None:
    if match.phase is Phase.GAME_OVER:
        raise Refusal("WRONG_PHASE", "The match is over. Send JOIN to play another.")
    if seat.is_dead:
        raise Refusal("WRONG_PHASE", "You are out of this match. Watch it, or JOIN another.")
    if isinstance(action, Concede):
        return
    phase, _ = phase_for(match, seat)
    needed = {AddBot: Phase.LOBBY, SelectHero: Phase.HERO_SELECT}.get(type(action), Phase.RECRUIT)
    if phase is not needed:
        raise Refusal("WRONG_PHASE", f"That can be done only in {needed}, and this is {phase}.")
    if match.phase is Phase.BOTS_FIRST and not seat.is_bot:
        raise Refusal("WRONG_PHASE", "The heroes are settled. Your shop is about to open.")
    if needed is Phase.LOBBY and (wait := lobby.bot_wait(match, seat, now)):
        raise Refusal("WRONG_PHASE", f"People may yet come. You can add bots in {ceil(wait)} s.")
    offer = seat.tavern.offer
    if offer is not None and type(action) is not _ANSWERS[offer.kind]:
        raise Refusal("OFFER_PENDING", f"Answer the open {offer.kind}_offer first.")


# Coming and going


def _return(match: Match, seat: Seat, formerly: str | None, pace: Pace, now: float) -> list[Event]:
    if match.phase is Phase.RECRUIT and rounds.is_long_gone(match, seat):
        seat.ready = False
        seat.version += 1
    seat.away_from_turn = seat.held_until = None
    match.neglected_seconds = 0.0
    _linger(match, now)
    if match.phase is not Phase.LOBBY:
        return [SeatsChanged()]
    if formerly != seat.who:
        lobby.unseat(match, formerly)
    return [SeatsChanged(), *lobby.start_if_full(match, pace, now)]


def _depart(match: Match, who: str, pace: Pace, now: float) -> list[Event]:
    seat = match.seat_of(who)
    if seat is None or not seat.connected:
        return []
    if match.phase is Phase.LOBBY and match.is_public:
        return lobby.unseat(match, who)
    _mark_away(match, seat, now)
    return [SeatsChanged(), *rounds.move_on_if_done(match, pace, now)]


def _mark_away(match: Match, seat: Seat, now: float) -> None:
    seat.away_from_turn = match.turn + 1
    if match.phase is Phase.LOBBY:
        lobby.hold(match, seat, now)


def _resume(match: Match, now: float) -> None:
    for seat in match.people:
        if seat.connected or match.phase is Phase.LOBBY:
            _mark_away(match, seat, now)
    if match.phase is Phase.GAME_OVER:
        match.ends_at = None
    timer.resume(match, now)


def _count_neglect(match: Match, seconds: float) -> None:
    """Else one abandoned match would keep a code such as `friday` for ever."""
    if match.phase not in (Phase.LOBBY, Phase.GAME_OVER):
        match.neglected_seconds += seconds
        if match.neglected_seconds >= CODE_HOLD_SECONDS:
            match.room = None


def _linger(match: Match, now: float) -> None:
    if match.phase is Phase.GAME_OVER:
        timer.begin(match, Phase.GAME_OVER, rounds.LINGER_SECONDS, now)
