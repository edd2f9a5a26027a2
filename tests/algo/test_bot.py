from collections import Counter
from itertools import permutations

import attrs
import pytest

from algo import bot
from algo.rules.commands import Attack, ChooseAttacker, Stay
from gamehall import Chance
from tests.algo.tables import act, dealt, positions, sight, tiny


def count_one_by_one(board, misses):
    me = board["your_player_index"]
    cards = {
        (player, index): card
        for player, cards in enumerate(board["hands"], 1)
        for index, card in enumerate(cards, 1)
        if player != me
    }
    hidden = [place for place, (_, face_down, _) in cards.items() if face_down]
    shown = {place: value for place, (value, face_down, _) in cards.items() if not face_down}
    seen = {*shown.values(), *board["your_hand"], board["your_attacker_card_from_deck"]}
    deals, fits = 0, Counter()
    for values in permutations(set(range(24)) - seen, len(hidden)):
        guessed = dict(zip(hidden, values, strict=True))
        deal = shown | guessed
        if all(
            value % 2 == cards[place][0] and value not in misses.get(cards[place][2], ())
            for place, value in guessed.items()
        ) and all(value < deal.get((p, index + 1), 24) for (p, index), value in deal.items()):
            deals += 1
            fits.update(guessed.items())
    return deals, dict(fits)


@pytest.mark.parametrize("num_players", [2, 3, 4])
def test_the_count_is_that_of_trying_every_deal(num_players):
    compared = 0
    for seed in range(10):
        for state in positions(num_players, seed):
            if len(state.face_up) >= 13:
                assert bot.count_deals(*sight(state)) == count_one_by_one(*sight(state))
                compared += 1
    assert compared > 30


def test_it_finds_the_card_between_two_that_are_face_up():
    state = tiny([0], [4, 5, 6, 20], deck=[1], face_up=[4, 6])
    assert bot.best_move(*sight(state)) == Attack(2, 2, 5)


def test_it_learns_from_wrong_guesses():
    state = tiny([0], [4, 7, 8], deck=[1, 2, 3], face_up=[4, 8])
    assert bot.count_deals(*sight(state))[0] == 2
    act(state, 1, Attack(2, 2, 5))
    act(state, 2, Attack(1, 1, 22))
    assert bot.count_deals(*sight(state)) == (1, {((2, 3), 7): 1})


def test_it_goes_on_when_sure_and_stays_when_not():
    sure = tiny([0], [4, 5, 6], deck=[1], face_up=[4, 6])
    unsure = tiny([0], [4, 15], deck=[1], face_up=[4])
    assert bot.best_move(*sight(attrs.evolve(sure, can_stay=True))) == Attack(2, 2, 5)
    assert bot.best_move(*sight(attrs.evolve(unsure, can_stay=True))) == Stay()


def test_it_risks_the_card_that_is_as_good_as_known():
    state = tiny([2, 10, 11, 12, 20], [5], face_up=[10, 12])
    assert bot.best_move(*sight(state)) == ChooseAttacker(3)


@pytest.mark.parametrize("num_players", [2, 3, 4])
def test_computers_finish_a_game_with_legal_moves_and_never_rule_out_the_truth(num_players):
    for seed in range(10):
        state = dealt(num_players, seed)
        while state.winner is None:
            _, fits = bot.count_deals(*sight(state))
            for player, index in {place for place, _ in fits}:
                assert fits[(player, index), state.values[state.hands[player - 1][index - 1]]]
            act(state, state.turn, bot.best_move(*sight(state)))


@pytest.mark.parametrize("habit", ["stays", "presses on", "tosses a coin"])
def test_it_wins_nine_games_in_ten_against_any_unseen_value_of_the_right_colour(habit):
    def guesser(board, chance):
        if board["can_stay"] and habit == "stays":
            return Stay()
        return bot.casual_move(
            board | {"can_stay": False} if habit != "tosses a coin" else board, chance
        )

    wins = 0
    for seed in range(500):
        state, chance, seat = dealt(2, seed), Chance.seeded(seed), 1 + seed % 2
        while state.winner is None:
            board, misses = sight(state)
            move = bot.best_move(board, misses) if state.turn == seat else guesser(board, chance)
            act(state, state.turn, move)
        wins += state.winner == seat
    assert wins >= 450
