"""The card game itself: the deal, and the three moves."""

from bisect import insort

from algo.rules.commands import (
    Attack,
    Attacked,
    AttackerChosen,
    ChooseAttacker,
    Event,
    Finished,
    Move,
    Started,
    Stay,
    Stayed,
    TurnBegan,
)
from algo.rules.state import CARDS, HAND_SIZES, Card, State
from gamehall import Refusal


def deal(state: State) -> list[Event]:
    size = HAND_SIZES[state.num_players]
    state.drawn = size * state.num_players
    state.hands = [
        sorted(range(first, first + size), key=state.values.__getitem__)
        for first in range(0, state.drawn, size)
    ]
    return [Started(), _begin_turn(state, 1)]


def require_play(state: State) -> None:
    if not state.started:
        raise Refusal("not_started", "The game has not started: there are still free seats.")
    if state.winner is not None:
        raise Refusal("game_over", "The game is over.")


def play(state: State, player: int, move: Move) -> list[Event]:
    require_play(state)
    if player != state.turn:
        raise Refusal("not_your_turn", f"It is player {state.turn}'s turn.")
    match move:
        case Attack():
            return _attack(state, move)
        case Stay():
            return _stay(state)
        case ChooseAttacker(hand_index):
            return _choose_attacker(state, hand_index)


def _attack(state: State, attack: Attack) -> list[Event]:
    if state.attacker is None:
        message = "The deck is empty, so first choose one of your face-down cards to attack with."
        raise Refusal("attacker_not_chosen", message)
    if not 1 <= attack.target_player <= state.num_players:
        raise Refusal("bad_target", f"target_player must be from 1 to {state.num_players}.")
    if attack.target_player == state.turn:
        raise Refusal("bad_target", "You cannot attack your own cards.")
    target = _face_down_card(state, attack.target_player, attack.target_hand_index)
    if not 0 <= attack.guess < CARDS:
        raise Refusal("bad_guess", f"guess must be from 0 to {CARDS - 1}.")

    if state.values[target] != attack.guess:
        state.misses.append((target, attack.guess))
        state.face_up.append(state.attacker)
        return [Attacked(attack, result=False), _end_turn(state)]
    state.face_up.append(target)
    if state.next_player() is None:
        return [Attacked(attack, result=True), _end_turn(state)]
    state.can_stay = True
    return [Attacked(attack, result=True)]


def _stay(state: State) -> list[Event]:
    if not state.can_stay:
        raise Refusal("cannot_stay", "You may stay only after a right guess this turn.")
    return [Stayed(), _end_turn(state)]


def _choose_attacker(state: State, hand_index: int) -> list[Event]:
    if state.attacker is not None:
        raise Refusal("attacker_already_set", "You already have an attacker card this turn.")
    state.attacker = _face_down_card(state, state.turn, hand_index)
    return [AttackerChosen(hand_index)]


def _face_down_card(state: State, player: int, hand_index: int) -> Card:
    hand = state.hands[player - 1]
    if not 1 <= hand_index <= len(hand):
        raise Refusal("no_such_card", f"Player {player}'s cards count from 1 to {len(hand)}.")
    if hand[hand_index - 1] in state.face_up:
        raise Refusal("card_face_up", "That card is already face up.")
    return hand[hand_index - 1]


def _end_turn(state: State) -> Event:
    hand = state.hands[state.turn - 1]
    if (drawn := state.drawn_attacker) is not None:
        insort(hand, drawn, key=state.values.__getitem__)
    state.attacker, state.can_stay = None, False

    # A wrong guess may have cost the player their last card, leaving one other to win.
    state.turn = state.next_player() or state.turn
    if state.next_player() is None:
        state.winner = state.turn
        return Finished(state.winner)
    return _begin_turn(state, state.turn)


def _begin_turn(state: State, player: int) -> Event:
    state.turn = player
    state.attacker = state.deck_top
    if state.attacker is not None:
        state.drawn += 1
    return TurnBegan(player)
