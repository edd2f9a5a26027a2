"""Who sits where: registering, leaving, computer players and the next game."""

from algo.rules import turns
from algo.rules.clock import PATIENCE_SECONDS, replaceable
from algo.rules.commands import Event, Registered
from algo.rules.state import Seat, State
from gamehall import Refusal

MAX_SEAT_CHANGES = 200
"""Before the start. Nothing else could make a room's history and receipts grow without end."""


def take_seat(state: State, seat: Seat) -> list[Event]:
    if state.player_of(seat.session):
        raise Refusal("already_registered", "You already have a seat in this room.")
    if state.started:
        raise Refusal("room_full", "Every seat in this room is taken.")
    if state.history_length >= MAX_SEAT_CHANGES:
        raise Refusal("too_many_changes", "Too many have come and gone here. Make a new room.")
    state.seats.append(seat)
    registered = Registered(len(state.seats))
    if len(state.seats) < state.num_players:
        return [registered]
    return [registered, *turns.deal(state)]


def leave(state: State, player: int) -> list[Event]:
    if not state.started:
        del state.seats[player - 1]
        return [Registered(len(state.seats))]
    turns.require_play(state)
    state.seats[player - 1].session = None
    return []


def replace(state: State, asker: int, player: int) -> list[Event]:
    turns.require_play(state)
    if player == asker or not 1 <= player <= state.num_players:
        raise Refusal("bad_target", "player must be another player in this room.")
    if player != replaceable(state):
        message = f"Player {player} has not held up the game for {PATIENCE_SECONDS:g} seconds."
        raise Refusal("not_holding_up", message)
    return leave(state, player)


def offer_rematch(state: State, room_id: str) -> list[Event]:
    if state.winner is None:
        raise Refusal("not_over", "A rematch can be offered once this game is over.")
    state.rematch = state.rematch or room_id
    return []
