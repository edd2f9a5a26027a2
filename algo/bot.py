"""The computer player. It works from a player's board and the wrong guesses, as a client could."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from algo.protocol.board import Board, CardView
from algo.rules.commands import Attack, ChooseAttacker, Move, Stay
from algo.rules.state import CARDS
from gamehall import Chance

PRESS_ON_ODDS = 0.5
"""After a right guess, it stays rather than attack at worse odds than these."""

type Misses = Mapping[str, Sequence[int]]
"""The wrong guesses at each card, by UUID."""

type Place = tuple[int, int]
"""A player, and an index in their hand."""

_DECK = 0, 0, None


def best_move(board: Board, misses: Misses) -> Move:
    if board["attacker_card"] is None:
        return ChooseAttacker(_worst_kept_secret(board, misses))
    deals, fits = count_deals(board, misses)
    place, guess = max(fits, key=fits.__getitem__)
    if board["can_stay"] and fits[place, guess] < deals * PRESS_ON_ODDS:
        return Stay()
    return Attack(*place, guess)


def casual_move(board: Board, chance: Chance) -> Move:
    """A legal move at next to no cost: any unseen value of the right colour, at any card."""
    me = board["your_player_index"]
    if board["attacker_card"] is None:
        return ChooseAttacker(chance.pick(_face_down(board["hands"][me - 1])))
    if board["can_stay"] and chance.below(2):
        return Stay()
    targets = [
        (player, index, hand[index - 1][0])
        for player, hand in enumerate(board["hands"], 1)
        if player != me
        for index in _face_down(hand)
    ]
    player, index, colour = chance.pick(targets)
    guess = chance.pick([value for value in _unseen(board) if value % 2 == colour])
    return Attack(player, index, guess)


def count_deals(board: Board, misses: Misses) -> tuple[int, dict[tuple[Place, int], int]]:
    """How many ways the others' face-down cards could be, and in how many a place has a value.

    Hands are sorted, so a deal is a walk up the unseen values that gives each to the next card of
    some hand, or leaves it in the deck. Walks that have filled the same cards go on alike and are
    counted together. That bounds the work: three hands of 22 cards in all stand in at most
    8 x 8 x 9 ways, and few of those can be reached at any one value.
    """
    unseen = _unseen(board)
    # One bit for each face-down card, hand by hand. A walk stands at the set of cards filled.
    takers: dict[int, list[tuple[int, int, Place | None]]] = {value: [_DECK] for value in unseen}
    due = dict.fromkeys(unseen, 0)  # the cards for which a value is the last chance
    bit = 1
    for player, hand in enumerate(board["hands"], 1):
        if player == board["your_player_index"]:
            continue
        previous = 0
        for index, values in _candidates(hand, unseen, misses).items():
            for value in values:
                takers[value].append((bit, previous, (player, index)))
            due[values[-1]] |= bit
            previous, bit = bit, bit * 2

    ways_to = {0: 1}
    trail: dict[int, list[tuple[int, int, int, Place | None]]] = defaultdict(list)
    for value in unseen:
        reached: dict[int, int] = defaultdict(int)
        for filled, ways in ways_to.items():
            for card, previous, place in takers[value]:
                after = filled | card
                if filled & (card | previous) == previous and after & due[value] == due[value]:
                    reached[after] += ways
                    trail[value].append((filled, ways, after, place))
        ways_to = reached

    # Back down the trail: the deals through a step are the ways to it times the ways on from it.
    fits: dict[tuple[Place, int], int] = defaultdict(int)
    ways_on = {bit - 1: 1}
    for value in reversed(unseen):
        earlier: dict[int, int] = defaultdict(int)
        for filled, ways, after, place in trail[value]:
            if after in ways_on:
                earlier[filled] += ways_on[after]
                if place:
                    fits[place, value] += ways * ways_on[after]
        ways_on = earlier
    return ways_on[0], dict(fits)


def _worst_kept_secret(board: Board, misses: Misses) -> int:
    """Which of our cards to risk: the one that the others could most easily guess anyway."""
    shown = _face_up_values(board)
    hidden = [value for value in range(CARDS) if value not in shown]
    candidates = _candidates(board["hands"][board["your_player_index"] - 1], hidden, misses)
    return min(candidates, key=lambda index: len(candidates[index]))


def _candidates(hand: list[CardView], values: list[int], misses: Misses) -> dict[int, list[int]]:
    """Which of `values` each face-down card could be, by its colour, place and misses."""
    options = [
        [value for value in values if value % 2 == face and value not in misses.get(uuid, ())]
        if face_down
        else [face]
        for face, face_down, uuid in hand
    ]
    for left in range(len(hand) - 1):
        options[left + 1] = [value for value in options[left + 1] if value > options[left][0]]
    for right in range(len(hand) - 1, 0, -1):
        options[right - 1] = [value for value in options[right - 1] if value < options[right][-1]]
    return {index: options[index - 1] for index in _face_down(hand)}


def _unseen(board: Board) -> list[int]:
    seen = {*_face_up_values(board), *board["your_hand"], board["your_attacker_card_from_deck"]}
    return [value for value in range(CARDS) if value not in seen]


def _face_up_values(board: Board) -> set[int]:
    return {face for hand in board["hands"] for face, face_down, _ in hand if not face_down}


def _face_down(hand: list[CardView]) -> list[int]:
    return [index for index, (_, face_down, _) in enumerate(hand, 1) if face_down]
