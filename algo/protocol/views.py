"""A room as one viewer sees it, encoded once per change."""

from collections.abc import Container
from functools import cached_property
from typing import Any

import orjson

from algo.protocol.board import Table, card_ids, misses, private_part, public_table, spectator_board
from algo.rules import clock
from algo.rules.state import State
from gamehall import Scene

ANONYMOUS = "anonymous"
DETAILS = "+details"
"""Ends the `who` of a connection that asked for details. A session's tabs may differ in that."""


class Views:
    """The memo. Players are given by their index, and a spectator as None."""

    def __init__(self, state: State) -> None:
        self._id_key = state.id_key
        self._public: tuple[Table, bytes] | None = None
        self._rooms: dict[int | None, bytes] = {}

    def forget(self) -> None:
        self._public = None
        self._rooms.clear()

    @cached_property
    def ids(self) -> list[str]:
        return card_ids(self._id_key)

    def public(self, state: State) -> tuple[Table, bytes]:
        if self._public is None:
            table = public_table(state)
            self._public = table, orjson.dumps(spectator_board(table, self.ids))
        return self._public

    def board(self, state: State, player: int | None) -> bytes:
        _, public = self.public(state)
        return public if player is None else _merge(public, private_part(state, player))

    def room(self, state: State, player: int | None) -> bytes:
        if player not in self._rooms:
            room = self._without_names(state, player)
            # Rooms where nobody gave a name look as they do to clients that know of none.
            if any(names := [seat.name for seat in state.seats]):
                room["names"] = names
            self._rooms[player] = orjson.dumps(room)
        return self._rooms[player]

    def detailed_room(
        self, state: State, player: int | None, viewers: Container[str], now: float
    ) -> bytes:
        left = clock.seconds_left(state, now)
        turn_clock = state.clock
        details = {
            "num_players": state.num_players,
            "your_index": player,
            "names": [seat.name for seat in state.seats],
            "computers": [seat.session is None for seat in state.seats],
            "connected": connected(state, viewers),
            "turn_seconds": turn_clock and turn_clock.seconds,
            "seconds_left": left and round(left, 1),
            "clock_running": bool(turn_clock and turn_clock.stopped_at is None and left),
            "covering": clock.covering(state),
            "replaceable": clock.replaceable(state),
            "misses": misses(state, self.ids),
            "history_length": state.history_length,
            "rematch": state.rematch,
        }
        return orjson.dumps(self._without_names(state, player) | details)

    def _without_names(self, state: State, player: int | None) -> dict[str, Any]:
        if state.started:
            return {"status": "playing", "board": orjson.Fragment(self.board(state, player))}
        return {
            "status": "not_started",
            "registered": len(state.seats),
            "nplayers": state.num_players,
            "num_players": state.num_players,
            "your_index": player,
        }


type AlgoScene = Scene[State, Views]


def room_for(session: str | None, details: bool, scene: AlgoScene) -> bytes:
    state = scene.state
    player = state.player_of(session)
    if details:
        return scene.memo.detailed_room(state, player, scene.viewers, scene.now)
    return scene.memo.room(state, player)


def viewer(session: str | None, details: bool) -> str:
    return (session or ANONYMOUS) + (DETAILS if details else "")


def connections(session: str | None, viewers: Container[str]) -> list[str]:
    if session is None:
        return []
    return [who for who in (session, session + DETAILS) if who in viewers]


def connected(state: State, viewers: Container[str]) -> list[bool]:
    return [bool(connections(seat.session, viewers)) for seat in state.seats]


def _merge(encoded: bytes, more: object) -> bytes:
    """Add fields to an encoded JSON object without encoding it again."""
    return b"%b,%b" % (encoded[:-1], orjson.dumps(more)[1:])
