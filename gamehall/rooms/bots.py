"""A computer player: a player task that gets views in place of packets."""

from collections.abc import Awaitable, Callable
from typing import Any

import trio

from gamehall.game import Game
from gamehall.log import log
from gamehall.refusal import internal
from gamehall.rooms.letters import Act
from gamehall.timing import backoff, until


class Bot:
    def __init__(self, who: str) -> None:
        self.who = who
        self.busy = False
        """From being sent a view until the game task has dealt with the move."""
        self.refusals = 0
        self.scope = trio.CancelScope()
        self._views_in, self._views = trio.open_memory_channel[tuple[Any, float]](1)

    def prompt(self, view: Any) -> None:
        self.busy = True
        self._views_in.send_nowait((view, backoff(self.refusals, longest=10.0)))

    def hear(self, *, refused: bool) -> None:
        self.busy, self.refusals = False, self.refusals + 1 if refused else 0

    async def player_task(
        self,
        game: Game[Any, Any, Any, Any],
        heavy: trio.CapacityLimiter,
        post: Callable[[Act], Awaitable[None]],
    ) -> None:
        with self.scope:
            async for view, penalty in self._views:
                asked = trio.current_time()
                try:
                    async with heavy:
                        move = game.think(self.who, view)
                except Exception:
                    log().exception("a bot failed", game=game.name)
                    await until(asked + penalty)
                    letter = Act(None, bot=self)
                    letter.doomed = internal()
                else:
                    await until(asked + max(move.delay, penalty))
                    letter = Act(move.command, bot=self)
                await post(letter)
