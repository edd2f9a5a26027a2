"""The file that `gamehall maw fight` takes."""

from collections.abc import Iterator
from typing import Any

import attrs

from maw.calculator.armies import read_army
from maw.calculator.reading import BadFile, expect, inside, required, shown, whole_number
from maw.rules.army import Army

MOST_SEED = 2**64 - 1


@attrs.frozen
class SavedFight:
    match_id: str
    a: Army
    b: Army
    seed: int
    first_attacker: str | None


def read_saved_fights(values: list[Any]) -> list[SavedFight]:
    """Each `combat_start` in these JSON values, which may be a recording of other messages too."""
    starts = list(_starts(values))
    if not starts:
        raise BadFile("it holds no combat_start message")
    fights = []
    for number, start in enumerate(starts, 1):
        with inside("combat_start" if len(starts) == 1 else f"combat_start {number}"):
            fights.append(_read_start(start))
    return fights


def _starts(values: list[Any]) -> Iterator[dict[str, Any]]:
    """In order, and at any depth, as in the array form of a log or in a match's replay."""
    pending = values[::-1]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            if value.get("type") == "combat_start" or "boards" in value:
                yield value
            else:
                pending += reversed(value.values())


def _read_start(start: dict[str, Any]) -> SavedFight:
    boards = expect(required(start, "boards"), dict, "boards")
    seed = whole_number(required(start, "combat_seed"), "combat_seed", 0, MOST_SEED)
    players = expect(start.get("players", {}), dict, "players")
    pairing = expect(start.get("pairing", list(boards)), list, "pairing")
    ids = [expect(player_id, str, "a player's id") for player_id in pairing]
    if len(ids) != 2 or ids[0] == ids[1]:
        raise BadFile("a fight needs two different players")

    # The array form says "player" and "opponent" in some places, and `you` says who is which.
    keys = {player_id: player_id for player_id in ids}
    if "player" in boards and "player" not in ids:
        you = required(start, "you")
        keys = {player_id: "player" if player_id == you else "opponent" for player_id in ids}
    if len(boards) != 2 or set(boards) != set(keys.values()):
        raise BadFile("boards must hold one board for each of the two players of the pairing")
    first = start.get("first_attacker")
    first_id = next((player_id for player_id, key in keys.items() if key == first), None)
    if first is not None and first_id is None:
        raise BadFile(f"first_attacker is {shown(first)}, who is not in this fight")

    armies = []
    for player_id, key in keys.items():
        with inside(f"player {shown(player_id)}"):
            player = expect(players.get(player_id, players.get(key, {})), dict, "its entry")
            armies.append(read_army(player_id, boards[key], player))
    match_id = expect(start.get("match_id", ""), str, "match_id")
    return SavedFight(match_id, armies[0], armies[1], seed, first_id)
