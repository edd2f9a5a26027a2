"""Computer players: player tasks that get views in place of packets."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import attrs
import trio

from gamehall.game import Game
from gamehall.log import log
from gamehall.refusal import internal
from gamehall.rooms.heavy import HeavySteps
from gamehall.rooms.letters import Act
from gamehall.rooms.scene import Scene
from gamehall.timing import backoff, until


class Bot:
    def __init__(self, who: str) -> None:
        self.who = who
        self.busy = False
        """From being sent a view until the game task has dealt with the move."""
        self.refusals = 0
        self.scope = trio.CancelScope()
        self.prompts, self.views = trio.open_memory_channel[Any](1)

    def hear(self, *, refused: bool) -> None:
        self.busy, self.refusals = False, self.refusals + 1 if refused else 0


@attrs.define
class Bots:
    """One room's. Each starts when it is first waited for."""

    _game: Game[Any, Any, Any, Any]
    _heavy: HeavySteps
    _start: Callable[[Callable[[], Awaitable[None]]], object]
    _post: Callable[[Act], Awaitable[None]]
    _bots: dict[str, Bot] = attrs.Factory(dict)

    def prompt(self, who: str, scene: Scene[Any, Any]) -> None:
        if (bot := self._bots.get(who)) is None:
            bot = self._bots[who] = Bot(who)
            self._start(partial(self._player_task, bot))
        if not bot.busy:
            bot.busy = True
            bot.prompts.send_nowait(self._game.bot_view(scene, who))

    def stop(self) -> None:
        for bot in self._bots.values():
            bot.scope.cancel()

    async def _player_task(self, bot: Bot) -> None:
        with bot.scope:
            async for view in bot.views:
                asked, letter, delay = trio.current_time(), Act(None, bot=bot), 0.0
                try:
                    async with self._heavy:
                        move = self._game.think(bot.who, view)
                    letter.command, delay = move.command, move.delay
                except Exception:
                    log().exception("a bot failed", game=self._game.name)
                    letter.doomed = internal()
                await until(asked + max(delay, backoff(bot.refusals, longest=10.0)))
                letter.stamp = trio.current_time()
                await self._post(letter)
