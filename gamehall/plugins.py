"""Finding the installed games."""

from functools import cache
from importlib.metadata import entry_points
from typing import TYPE_CHECKING, Any

from gamehall.log import log

if TYPE_CHECKING:
    from gamehall.game import Game


@cache
def installed_games() -> dict[str, type[Game[Any, Any, Any, Any]]]:
    """By name. One that fails to import is reported and left out, so that the others can run."""
    games = {}
    for entry in entry_points(group="gamehall.games"):
        try:
            game = entry.load()
            games[game.name] = game
        except Exception:
            log().exception("a game cannot be loaded", game=entry.name)
    return dict(sorted(games.items(), key=lambda item: item[1].settings_type().port))
