"""A fight as it is sent: a frame per message, or the log as one array."""

from typing import Any

import orjson

from gamehall import Packet, json_packet, packet
from maw.fights import combat_events, combat_result, combat_start
from maw.rules.combat import Fight
from maw.rules.match import Bout, Match
from maw.rules.referee import phase_for

_NAMING_A_SIDE = ("first_attacker", "winner")


class Burst:
    """Encodes each form once, however many get it.

    It lives as long as the replay, so it keeps a few long strings and not the events, nor what
    orjson made of each: those hold on to 4 KiB apiece.
    """

    def __init__(self, match: Match, bout: Bout, fight: Fight) -> None:
        _, turn = phase_for(match, None)
        start = orjson.dumps({**combat_start(match.id, fight), "turn": turn, "ghost": bout.ghost})
        events = [orjson.dumps(event) for event in combat_events(fight)]
        result = orjson.dumps(combat_result(match.id, fight))
        self.frames = b"".join(map(packet, (start, *events, result)))
        self.record = b'{"start":%s,"events":[%s],"result":%s}' % (start, b",".join(events), result)
        """The fight as a replay holds it."""
        self._pairing = bout.pairing
        self._arrays: dict[str, Packet] = {}

    def array(self, viewer_id: str | None) -> Packet:
        """To someone who only watches, the first of the pairing is `player`."""
        player, opponent = self._pairing[::-1] if viewer_id == self._pairing[1] else self._pairing
        if player not in self._arrays:
            fight, sides = orjson.loads(self.record), {player: "player", opponent: "opponent"}
            log = _as_array(fight["start"], fight["events"], sides)
            self._arrays[player] = json_packet(log) + json_packet(fight["result"])
        return self._arrays[player]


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
