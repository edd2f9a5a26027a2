"""A fight as it is sent: a frame per message, or the log as one array."""

from functools import cached_property
from typing import Any

import orjson

from gamehall import Packet, json_packet, packet
from maw.fights import combat_events, combat_result, combat_start
from maw.rules.combat import Fight
from maw.rules.match import Bout, Match
from maw.rules.referee import phase_for

_NAMING_A_SIDE = ("first_attacker", "winner")


class Burst:
    """Encodes each form once, however many get it."""

    def __init__(self, match: Match, bout: Bout, fight: Fight) -> None:
        self.pairing = bout.pairing
        _, turn = phase_for(match, None)
        self._start = {**combat_start(match.id, fight), "turn": turn, "ghost": bout.ghost}
        self._events = combat_events(fight)
        self._encoded_events = [orjson.dumps(event) for event in self._events]
        self._result = orjson.dumps(combat_result(match.id, fight))
        self._arrays: dict[str, Packet] = {}

    @cached_property
    def frames(self) -> Packet:
        texts = (orjson.dumps(self._start), *self._encoded_events, self._result)
        return b"".join(map(packet, texts))

    def array(self, viewer_id: str | None) -> Packet:
        """To someone who only watches, the first of the pairing is `player`."""
        player, opponent = self.pairing[::-1] if viewer_id == self.pairing[1] else self.pairing
        if player not in self._arrays:
            log = _as_array(self._start, self._events, {player: "player", opponent: "opponent"})
            self._arrays[player] = json_packet(log) + packet(self._result)
        return self._arrays[player]

    def for_replay(self) -> dict[str, object]:
        return {
            "start": self._start,
            "events": orjson.Fragment(b"[%s]" % b",".join(self._encoded_events)),
            "result": orjson.Fragment(self._result),
        }


def _as_array(start: dict[str, Any], events: list[Any], sides: dict[str, str]) -> list[Any]:
    start = _with_sides(start, sides)
    start["boards"] = {sides[player_id]: board for player_id, board in start["boards"].items()}
    start["you"] = next(iter(sides))
    return [start, *_with_sides(events, sides)]


def _with_sides(value: Any, sides: dict[str, str]) -> Any:
    if type(value) is list:
        return [_with_sides(item, sides) for item in value]
    if type(value) is not dict:
        return value
    renamed: dict[str, Any] = {}
    for key, item in value.items():
        if key == "player_id":
            renamed["player"] = sides[item]
        renamed[key] = sides.get(item) if key in _NAMING_A_SIDE else _with_sides(item, sides)
    return renamed
