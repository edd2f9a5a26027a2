"""Bomb, as the core sees it."""

from collections.abc import Iterable

import attrs
from attrs.validators import ge, le

from bombserver import bot, protocol, rules
from bombserver.protocol import Screens
from bombserver.rules import Command, Event, Setup, Table
from bombserver.server import Server
from gamehall import (
    BotMove,
    Chance,
    Game,
    GameSettings,
    Refusal,
    Rooms,
    Route,
    Scene,
    port_setting,
    setting,
)


@attrs.frozen(kw_only=True)
class BombSettings(GameSettings):
    port: int = port_setting(4568)
    bombs: int = setting(3, "Bombs at a table.", validator=[ge(1), le(rules.MOST_BOMBS)])


class Bomb(Game[Table, Command, Event, Screens]):
    name = "bomb"
    summary = "Pass it on, fast."
    settings_type = BombSettings

    apply = staticmethod(rules.apply)
    deadline = staticmethod(rules.deadline)
    tell = staticmethod(protocol.tell)

    def create(self, setup: Setup, room_id: str, chance: Chance) -> Table:
        return rules.create(setup, chance)

    def keys(self, state: Table) -> Iterable[str]:
        return (state.setup.key,)

    def refuse(self, scene: Scene[Table, Screens], command: Command, refusal: Refusal) -> None:
        scene.dismiss(command.who, protocol.POLICY_VIOLATION, refusal.message)

    def memo(self, state: Table) -> Screens:
        return {}

    def waiting_bots(self, state: Table) -> Iterable[str]:
        return (rules.BOT,) if bot.is_waiting(state) else ()

    def bot_view(self, scene: Scene[Table, Screens], who: str) -> bot.View:
        return bot.View(scene.now, bot.arrivals(scene.state))

    def think(self, who: str, view: bot.View) -> BotMove[Command]:
        return bot.think(view)

    def routes(self, rooms: Rooms[Table, Command, Screens]) -> Iterable[Route]:
        return Server(rooms, self.settings.bombs).routes()
