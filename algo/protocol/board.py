"""The board. `public_table` and `private_part` are the only readers of the cards' values."""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict
from uuid import UUID

from algo.rules.state import CARDS, Card, State
from gamehall import Chance

type CardView = tuple[int, bool, str]
"""The value, or only the colour if face down; whether it is face down; the UUID."""


class Board(TypedDict):
    """As clients get it. JSON turns each tuple into a list."""

    can_stay: bool
    current_turn: int
    num_players: int
    next_turn: int | None
    winner: int | None
    hands: list[list[CardView]]
    deck_top: CardView | None
    attacker_card: tuple[Literal[1], CardView] | tuple[Literal[2], int] | None
    your_player_index: NotRequired[int]
    your_hand: NotRequired[list[int]]
    your_attacker_card_from_deck: NotRequired[int | None]


class PrivatePart(TypedDict):
    your_player_index: int
    your_hand: list[int]
    your_attacker_card_from_deck: int | None


type Seen = tuple[Card, int]
"""A card and its face: the value, or -2 for a black back and -1 for a white one."""

type Table = tuple[
    bool, int, int | None, int | None, list[list[Seen]], Seen | None, Seen | int | None
]
"""A spectator's board as the history stores it, a sixth of the size: without names or UUIDs."""


def card_ids(id_key: str) -> list[str]:
    """They go by place in the shuffled deck, so they cannot tell of values."""
    chance = Chance(id_key)
    return [UUID(bytes=chance.take(16), version=4).hex for _ in range(CARDS)]


def public_table(state: State) -> Table:
    faces = [value % 2 - 2 for value in state.values]
    for card in state.face_up:
        faces[card] = state.values[card]

    attacker: Seen | int | None = None
    if (drawn := state.drawn_attacker) is not None:
        attacker = drawn, faces[drawn]
    elif state.attacker is not None:
        attacker = state.hands[state.turn - 1].index(state.attacker) + 1
    top = state.deck_top
    return (
        state.can_stay,
        state.turn,
        state.next_player(),
        state.winner,
        [[(card, faces[card]) for card in hand] for hand in state.hands],
        None if top is None else (top, faces[top]),
        attacker,
    )


def private_part(state: State, player: int) -> PrivatePart:
    drawn = state.drawn_attacker if player == state.turn else None
    return {
        "your_player_index": player,
        "your_hand": [state.values[card] for card in state.hands[player - 1]],
        "your_attacker_card_from_deck": None if drawn is None else state.values[drawn],
    }


def spectator_board(table: Table, ids: Sequence[str]) -> Board:
    def views(cards: list[Seen]) -> list[CardView]:
        return [
            (face + 2, True, ids[card]) if face < 0 else (face, False, ids[card])
            for card, face in cards
        ]

    can_stay, turn, next_turn, winner, hands, top, attacker = table
    board: Board = {
        "can_stay": can_stay,
        "current_turn": turn,
        "num_players": len(hands),
        "next_turn": next_turn,
        "winner": winner,
        "hands": [views(hand) for hand in hands],
        "deck_top": None if top is None else views([top])[0],
        "attacker_card": None,
    }
    if isinstance(attacker, int):
        board["attacker_card"] = 2, attacker
    elif attacker is not None:
        board["attacker_card"] = 1, views([attacker])[0]
    return board


def misses(state: State, ids: Sequence[str]) -> dict[str, list[int]]:
    """The wrong guesses at each card that is still face down."""
    found: dict[str, list[int]] = {}
    for card, guess in state.misses:
        if card not in state.face_up:
            found.setdefault(ids[card], []).append(guess)
    return found
