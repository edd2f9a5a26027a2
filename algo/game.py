"""Algo, as the core sees it."""

import re
from collections.abc import Collection, Iterable, Sequence

import attrs
import orjson

from algo import bot, rules, server
from algo.protocol import events as telling
from algo.protocol.board import Board, misses
from algo.protocol.views import AlgoScene, Views, connected
from algo.rules import clock
from algo.rules.commands import Command, ComputerMoved, Event, Setup
from algo.rules.state import State
from gamehall import BotMove, Chance, CoreCommand, Game, GameSettings, Route, port_setting, setting

UNSTARTED_SECONDS = 24 * 60 * 60


def _origin(_settings: object, _field: object, value: str) -> None:
    if not re.fullmatch(r"[a-z][a-z+.-]*://[^/*\s]+/?", value, re.IGNORECASE):
        raise ValueError(f"must each be like http://localhost:5173, which {value!r} is not")


@attrs.frozen(kw_only=True)
class AlgoSettings(GameSettings):
    port: int = port_setting(8080)
    origins: tuple[str, ...] = setting(
        (),
        "Other sites whose pages may play, such as http://localhost:5173.",
        validator=attrs.validators.deep_iterable(_origin),
    )
    bot_seconds: float = setting(
        1.2, "How long a computer player pauses before a move.", validator=attrs.validators.ge(0)
    )


class Algo(Game[State, Command, Event, Views]):
    name = "algo"
    summary = "Guess the hidden cards before yours are found out."
    settings_type = AlgoSettings
    state_type = State
    settings: AlgoSettings

    def create(self, setup: Setup, room_id: str, chance: Chance) -> State:
        return rules.new_room(setup, chance)

    def apply(self, state: State, command: Command | CoreCommand, now: float) -> Sequence[Event]:
        return rules.apply(state, command, now)

    def deadline(self, state: State) -> float:
        return clock.deadline(state)

    def keys(self, state: State) -> Iterable[str]:
        return (state.creation_receipt,) if state.creation_receipt else ()

    def keep_seconds(self, state: State) -> float | None:
        return None if state.started else UNSTARTED_SECONDS

    def tell(
        self, scene: AlgoScene, command: Command | CoreCommand, events: Sequence[Event]
    ) -> None:
        state = scene.state
        # Only the scene knows whether a seat just taken or left has a tab open.
        if state.clock and state.in_play:
            clock.attend(state.clock, any(connected(state, scene.viewers)), scene.now)
        telling.tell(scene, command, events)

    def memo(self, state: State) -> Views:
        return Views(state)

    def waiting_bots(self, state: State) -> Iterable[str]:
        return (f"computer {state.turn}",) if rules.computer_to_move(state) else ()

    def bot_view(self, scene: AlgoScene, who: str) -> tuple[Board, bot.Misses, int]:
        state, views = scene.state, scene.memo
        board = orjson.loads(views.board(state, state.turn))
        return board, misses(state, views.ids), state.history_length

    def think(self, who: str, view: tuple[Board, bot.Misses, int]) -> BotMove[Command]:
        board, wrong_guesses, history_length = view
        move = ComputerMoved(bot.best_move(board, wrong_guesses), history_length)
        return BotMove(move, self.settings.bot_seconds)

    def routes(self, rooms: server.AlgoRooms) -> Iterable[Route]:
        return server.Server(rooms).routes()

    def trusted_origins(self) -> Collection[str]:
        return self.settings.origins

    def dump(self, state: State) -> bytes:
        # The same JSON as the default's, without building a copy of the state first.
        return orjson.dumps(state, default=vars)
