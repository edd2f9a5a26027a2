"""Algo's rules: a command changes the state and gives events, or is refused and changes nothing."""

from collections.abc import Sequence

from algo.rules import clock, seating, turns
from algo.rules.commands import (
    Action,
    Asked,
    Attacked,
    Command,
    ComputerMoved,
    Event,
    Leave,
    OfferRematch,
    Register,
    SeatComputer,
    Setup,
    TurnBegan,
)
from algo.rules.state import CARDS, Seat, State, TurnClock
from gamehall import Chance, CoreCommand, Refusal, Resumed, Timeout


def new_room(setup: Setup, chance: Chance) -> State:
    values = list(range(CARDS))
    chance.stream("deck").shuffle(values)
    return State(
        setup.num_players,
        values,
        id_key=chance.stream("ids").key,
        clock=None if setup.turn_seconds is None else TurnClock(setup.turn_seconds),
        creation_receipt=setup.receipt,
    )


def apply(state: State, command: Command | CoreCommand, now: float) -> list[Event]:
    events: list[Event] = []
    match command:
        case Asked(session, action, receipt) if receipt not in state.receipts:
            events = _act(state, session, action)
            if receipt is not None:
                state.receipts[receipt] = result_of(events)
            if events:
                clock.restart(state, now)
        case ComputerMoved(move, history_length):
            if history_length != state.history_length or not computer_to_move(state):
                raise Refusal("overtaken", "The player moved while the computer was thinking.")
            events = turns.play(state, state.turn, move)
            if isinstance(events[-1], TurnBegan):
                clock.restart(state, now)
        case Timeout():
            clock.time_out(state, now)
        case Resumed():
            clock.resume(state, now)
    state.history_length += sum(not isinstance(event, TurnBegan) for event in events)
    return events


def computer_to_move(state: State) -> bool:
    return state.in_play and (not state.awaits_person or clock.covering(state))


def result_of(events: Sequence[Event]) -> bool | None:
    """Whether the attack behind `events` was right. None if it was no attack."""
    return events[0].result if events and isinstance(events[0], Attacked) else None


def _act(state: State, session: str | None, action: Action) -> list[Event]:
    if isinstance(action, Register):
        return seating.take_seat(state, Seat(session, action.name))
    player = state.player_of(session)
    if player is None:
        raise Refusal("not_a_player", "You have no seat in this room.", 403)
    match action:
        case SeatComputer(replaced):
            if replaced is None:
                return seating.take_seat(state, Seat(None))
            return seating.replace(state, player, replaced)
        case Leave():
            return seating.leave(state, player)
        case OfferRematch(room_id):
            return seating.offer_rematch(state, room_id)
        case _:
            return turns.play(state, player, action)
