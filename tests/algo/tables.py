"""Tiny boards and seeded games, on the rules alone."""

import attrs
import orjson
import pytest

from algo import bot, rules
from algo.protocol.board import misses
from algo.protocol.views import Views
from algo.rules.commands import Asked, Register, Setup
from algo.rules.state import Seat, State
from gamehall import Chance, Refusal


def tiny(*hands, deck=(), face_up=()):
    """Player 1's turn, with the first of `deck` drawn. Cards are given by their values."""
    values = [value for hand in hands for value in hand]
    dealt = len(values)
    values += deck
    return State(
        len(hands),
        values,
        id_key=Chance.seeded(0).key,
        seats=[Seat(f"p{player}") for player in range(1, len(hands) + 1)],
        hands=[[values.index(value) for value in hand] for hand in hands],
        face_up=[values.index(value) for value in face_up],
        drawn=dealt + bool(deck),
        turn=1,
        attacker=dealt if deck else None,
    )


def dealt(num_players, seed):
    state = rules.new_room(Setup(num_players), Chance.seeded(seed))
    for player in range(1, num_players + 1):
        act(state, player, Register())
    return state


def act(state, player, action, now=0.0):
    return rules.apply(state, Asked(f"p{player}", action), now)


def refused(state, player, action):
    """The code of the refusal, which must have changed nothing."""
    before = attrs.asdict(state)
    with pytest.raises(Refusal) as caught:
        act(state, player, action)
    assert attrs.asdict(state) == before
    return caught.value.code


def hand(state, player):
    """Like "2 [5] 9", where 5 is face down."""
    return " ".join(
        f"{state.values[card]}" if card in state.face_up else f"[{state.values[card]}]"
        for card in state.hands[player - 1]
    )


def sight(state):
    """The board and the wrong guesses, as the player on turn sees them."""
    views = Views(state)
    return orjson.loads(views.board(state, state.turn)), misses(state, views.ids)


def positions(num_players, seed):
    """Every position of one casually played game, as the same changing state."""
    state, chance = dealt(num_players, seed), Chance.seeded(f"moves {seed}")
    while state.winner is None:
        yield state
        act(state, state.turn, bot.casual_move(sight(state)[0], chance))
