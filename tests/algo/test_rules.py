from collections import Counter

import pytest

from algo import Algo, AlgoSettings, rules
from algo.rules import seating
from algo.rules.commands import (
    Asked,
    Attack,
    Attacked,
    AttackerChosen,
    ChooseAttacker,
    ComputerMoved,
    Finished,
    Leave,
    Register,
    Registered,
    SeatComputer,
    Setup,
    Started,
    Stay,
    Stayed,
    TurnBegan,
)
from gamehall import Chance, Refusal
from tests.algo.tables import act, dealt, hand, positions, refused, tiny


@pytest.mark.parametrize(("num_players", "size"), [(2, 4), (3, 3), (4, 2)])
def test_the_deal_gives_sorted_hands_and_draws_for_player_one(num_players, size):
    state = dealt(num_players, seed=1)
    hands = [[state.values[card] for card in cards] for cards in state.hands]
    assert [len(values) for values in hands] == [size] * num_players
    assert all(values == sorted(values) for values in hands)
    assert sorted(state.values) == list(range(24))
    assert (state.turn, state.drawn_attacker) == (1, size * num_players)


def test_every_value_is_about_as_likely_to_be_drawn_first():
    drawn = Counter(dealt(2, seed).values[8] for seed in range(1200))
    assert len(drawn) == 24
    assert all(25 < count < 80 for count in drawn.values())


def test_the_last_seat_starts_the_game():
    state = rules.new_room(Setup(2), Chance.seeded(0))
    assert act(state, 1, Register()) == [Registered(1)]
    assert refused(state, 1, Register()) == "already_registered"
    assert refused(state, 1, Stay()) == "not_started"
    assert act(state, 2, Register()) == [Registered(2), Started(), TurnBegan(1)]
    assert refused(state, 3, Register()) == "room_full"
    assert refused(state, 1, SeatComputer()) == "room_full"


def test_a_right_guess_turns_the_card_up_and_keeps_the_turn():
    state = tiny([0], [2, 5], deck=[7, 8])
    assert act(state, 1, Attack(2, 2, 5)) == [Attacked(Attack(2, 2, 5), True)]
    assert (hand(state, 1), hand(state, 2)) == ("[0]", "[2] 5")
    assert (state.turn, state.can_stay) == (1, True)


def test_a_wrong_guess_puts_the_drawn_card_face_up_in_its_place():
    state = tiny([0, 9], [2, 5], deck=[7, 8])
    assert act(state, 1, Attack(2, 2, 3)) == [Attacked(Attack(2, 2, 3), False), TurnBegan(2)]
    assert (hand(state, 1), hand(state, 2)) == ("[0] 7 [9]", "[2] [5]")
    assert state.values[state.drawn_attacker] == 8


def test_a_guess_of_the_wrong_colour_is_only_a_wrong_guess():
    state = tiny([0], [5], deck=[7])
    assert act(state, 1, Attack(2, 1, 4))[0].result is False


def test_staying_hides_the_drawn_card_in_the_hand():
    state = tiny([0, 9], [2, 5], deck=[7, 8])
    assert refused(state, 1, Stay()) == "cannot_stay"
    act(state, 1, Attack(2, 1, 2))
    assert act(state, 1, Stay()) == [Stayed(), TurnBegan(2)]
    assert hand(state, 1) == "[0] [7] [9]"
    assert refused(state, 2, Stay()) == "cannot_stay"


def test_with_an_empty_deck_the_attacker_is_chosen_once_a_turn():
    state = tiny([0, 4, 9], [2, 5], face_up=[4])
    assert refused(state, 1, Attack(2, 1, 2)) == "attacker_not_chosen"
    assert refused(state, 1, ChooseAttacker(2)) == "card_face_up"
    assert refused(state, 1, ChooseAttacker(0)) == "no_such_card"
    assert refused(state, 1, ChooseAttacker(4)) == "no_such_card"
    assert act(state, 1, ChooseAttacker(3)) == [AttackerChosen(3)]
    act(state, 1, Attack(2, 1, 2))
    assert refused(state, 1, ChooseAttacker(1)) == "attacker_already_set"
    act(state, 1, Attack(2, 2, 7))
    assert (hand(state, 1), state.attacker) == ("[0] 4 9", None)


def test_staying_on_a_chosen_card_leaves_the_hand_as_it_was():
    state = tiny([0, 9], [2, 5])
    for move in ChooseAttacker(1), Attack(2, 1, 2), Stay():
        act(state, 1, move)
    assert (hand(state, 1), state.turn) == ("[0] [9]", 2)


def test_the_last_card_of_the_deck_is_drawn_and_not_chosen():
    assert refused(tiny([0], [2], deck=[7]), 1, ChooseAttacker(1)) == "attacker_already_set"


@pytest.mark.parametrize(
    ("player", "attack", "code"),
    [
        (2, Attack(1, 1, 0), "not_your_turn"),
        (3, Attack(1, 1, 0), "not_a_player"),
        (1, Attack(1, 1, 0), "bad_target"),
        (1, Attack(0, 1, 2), "bad_target"),
        (1, Attack(3, 1, 2), "bad_target"),
        (1, Attack(2, 0, 2), "no_such_card"),
        (1, Attack(2, -1, 2), "no_such_card"),
        (1, Attack(2, 3, 2), "no_such_card"),
        (1, Attack(2, 2, 5), "card_face_up"),
        (1, Attack(2, 1, -1), "bad_guess"),
        (1, Attack(2, 1, 24), "bad_guess"),
    ],
)
def test_an_illegal_attack_is_refused(player, attack, code):
    assert refused(tiny([0], [2, 5], deck=[7], face_up=[5]), player, attack) == code


def test_a_player_who_is_out_is_skipped():
    state = tiny([0], [2], [5], deck=[7, 8])
    act(state, 1, Attack(2, 1, 2))
    assert state.next_player() == 3
    assert act(state, 1, Stay())[-1] == TurnBegan(3)
    assert refused(state, 2, Attack(1, 1, 0)) == "not_your_turn"


def test_finding_the_last_card_wins_and_the_drawn_card_joins_the_hand():
    state = tiny([0], [2], deck=[7, 8])
    assert act(state, 1, Attack(2, 1, 2))[1:] == [Finished(1)]
    assert (hand(state, 1), state.can_stay, state.next_player()) == ("[0] [7]", False, None)
    assert refused(state, 1, Stay()) == refused(state, 2, Leave()) == "game_over"


def test_losing_your_own_last_card_hands_the_other_the_win():
    state = tiny([0], [2])
    act(state, 1, ChooseAttacker(1))
    assert act(state, 1, Attack(2, 1, 4))[1:] == [Finished(2)]


def test_losing_your_own_last_card_lets_two_others_play_on():
    state = tiny([0], [2], [5])
    act(state, 1, ChooseAttacker(1))
    assert act(state, 1, Attack(2, 1, 4))[1:] == [TurnBegan(2)]
    assert state.next_player() == 3


def test_a_request_with_no_session_is_not_taken_for_the_computer():
    state = tiny([0], [2], deck=[7])
    act(state, 1, Leave())
    with pytest.raises(Refusal, match="no seat"):
        rules.apply(state, Asked(None, Attack(2, 1, 2)), 0)


def test_the_computer_may_not_move_for_a_person_or_in_a_position_that_has_passed():
    state = tiny([0], [2, 5], deck=[7])
    with pytest.raises(Refusal, match="thinking"):
        rules.apply(state, ComputerMoved(Attack(2, 1, 2), state.history_length), 0)
    act(state, 1, Attack(2, 1, 2))
    act(state, 1, Leave())
    with pytest.raises(Refusal, match="thinking"):
        rules.apply(state, ComputerMoved(Stay(), state.history_length - 1), 0)


def test_coming_and_going_cannot_grow_a_room_without_end():
    state = rules.new_room(Setup(2), Chance.seeded(0))
    for _ in range(seating.MAX_SEAT_CHANGES // 2):
        act(state, 1, Register())
        act(state, 1, Leave())
    assert refused(state, 1, Register()) == "too_many_changes"


@pytest.mark.parametrize("num_players", [2, 3, 4])
def test_every_card_is_in_one_place_and_every_position_survives_the_store(num_players):
    game = Algo(AlgoSettings())
    for seed in range(15):
        for state in positions(num_players, seed):
            held = [card for cards in state.hands for card in cards]
            loose = [] if state.drawn_attacker is None else [state.drawn_attacker]
            assert sorted(held + loose) == list(range(state.drawn))
            for cards in state.hands:
                assert cards == sorted(cards, key=state.values.__getitem__)
            assert game.load(game.dump(state)) == state
