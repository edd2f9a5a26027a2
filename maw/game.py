"""Maw as the core sees it."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import attrs
from attrs.validators import ge, gt, in_, le

from gamehall import (
    BotMove,
    Chance,
    CoreCommand,
    Game,
    GameSettings,
    Refusal,
    Route,
    port_setting,
    setting,
)
from maw import server, stored
from maw.protocol import telling, views
from maw.protocol.requests import read_request
from maw.protocol.told import Told
from maw.rules import referee, rounds
from maw.rules.commands import Command
from maw.rules.events import Event
from maw.rules.match import Match, Pace, Phase

if TYPE_CHECKING:
    import click

_DAY = 24 * 3600.0
_SECONDS = [gt(0), le(_DAY)]
_SECONDS_OR_ZERO = [ge(0), le(_DAY)]


@attrs.frozen(kw_only=True)
class MawSettings(GameSettings):
    port: int = port_setting(8888)
    hero_seconds: float = setting(20.0, "Time to choose a hero.", validator=_SECONDS)
    recruit_seconds: float = setting(60.0, "Time to shop, each turn.", validator=_SECONDS)
    grace_seconds: float = setting(
        2.0, "How long after that an action still counts.", validator=_SECONDS_OR_ZERO
    )
    replay_seconds: float = setting(
        30.0, "The longest wait for a fight to be watched.", validator=_SECONDS_OR_ZERO
    )
    log: str = setting(
        "events",
        "How a fight is sent: events, a frame for each, or array, all in one.",
        validator=in_(("events", "array")),
    )
    seed: int | None = setting(
        None, "Deal every match from this seed, bots moving first. For development only."
    )
    practice: bool = setting(False, "Give three bots to whoever would join the public queue.")


class Maw(Game[Match, Command, Event, Told]):
    name = "maw"
    summary = "Recruit minions, then watch them fight. The last of four heroes wins."
    settings_type = MawSettings
    state_type = Match
    one_connection_each = True

    settings: MawSettings

    def __init__(self, settings: MawSettings) -> None:
        super().__init__(settings)
        self.pace = Pace(
            hero_seconds=settings.hero_seconds,
            recruit_seconds=settings.recruit_seconds,
            grace_seconds=settings.grace_seconds,
            replay_seconds=settings.replay_seconds,
            bots_first=settings.seed is not None,
        )

    def create(self, setup: server.Setup, room_id: str, chance: Chance) -> Match:
        secret = chance if self.settings.seed is None else Chance.seeded(self.settings.seed)
        return referee.new_match(room_id, setup.room, setup.is_public, secret)

    def apply(self, state: Match, command: Command | CoreCommand, now: float) -> Sequence[Event]:
        events = referee.apply(state, command, self.pace, now)
        for seat in referee.seats_touched(state, command, events):
            seat.stored_form = None
        return events

    def deadline(self, state: Match) -> float:
        return referee.deadline(state, self.pace)

    def paused(self, state: Match) -> bool:
        return rounds.is_unattended(state)

    def timeout_is_heavy(self, state: Match) -> bool:
        # Not only fights: any change of phase tells everyone everything. A tick is light.
        return state.next_tick_ms is None and state.phase not in (Phase.LOBBY, Phase.GAME_OVER)

    def keys(self, state: Match) -> Iterable[str]:
        keys = [server.token_key(seat.who) for seat in state.people]
        if state.is_public and state.phase is Phase.LOBBY:
            keys.append(server.QUEUE_KEY)
        if state.room is not None and state.phase is not Phase.GAME_OVER:
            keys.append(server.room_key(state.room))
        return keys

    def keep_seconds(self, state: Match) -> float | None:
        if state.phase is not Phase.LOBBY:
            return None
        return _DAY if state.seats else 600.0

    def memo(self, state: Match) -> Told:
        return Told(state)

    def tell(
        self, scene: telling.MatchScene, command: Command | CoreCommand, events: Sequence[Event]
    ) -> None:
        telling.tell(scene, command, events)

    def refuse(self, scene: telling.MatchScene, command: Command, refusal: Refusal) -> None:
        telling.refuse(scene, command, refusal)

    def waiting_bots(self, state: Match) -> Iterable[str]:
        return [seat.who for seat in referee.waiting_bots(state)]

    def bot_view(self, scene: telling.MatchScene, who: str) -> Any:
        seat = scene.state.seat_of(who)
        assert seat is not None
        was_refused = scene.memo.bots_asked_at.get(who) == seat.version
        scene.memo.bots_asked_at[who] = seat.version
        return views.full_state(scene.state, seat, scene.now), views.open_offer(seat), was_refused

    def think(self, who: str, view: Any) -> BotMove[Command]:
        from maw.bot import choose  # Not at start-up: many servers never seat a bot.

        request = read_request(choose(*view))
        # Nobody sees a bot shop. It pauses only to spread its work, so never while people wait.
        people_are_busy = view[0]["phase"] == "recruit" and any(
            not (player["is_bot"] or player["is_dead"] or player["flags"]["ready"])
            for player in view[0]["players"]
        )
        unhurried = people_are_busy and not self.pace.bots_first
        delay = min(0.1, self.pace.recruit_seconds / 200) if unhurried else 0.0
        return BotMove(request.act(who), delay)

    def routes(self, rooms: server.Matches) -> Iterable[Route]:
        array_log = self.settings.log == "array"
        return server.routes(rooms, array_log=array_log, practice=self.settings.practice)

    @classmethod
    def commands(cls) -> Iterable[click.Command]:
        from maw.cli import COMMANDS  # Serving needs neither, so it does not wait for them.
        from maw.practice import practice

        return [*COMMANDS, practice]

    def dump(self, state: Match) -> bytes:
        return stored.dump(state)

    def load(self, data: bytes) -> Match:
        return stored.load(data)
