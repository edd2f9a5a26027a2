"""The `gamehall` command."""

from collections.abc import Sequence
from pathlib import Path

import click

from gamehall.config import Config
from gamehall.plugins import installed_games
from gamehall.refusal import StartupError
from gamehall.serve import serve


def _serve_command() -> click.Command:
    installed = installed_games()
    config = Config({name: game.settings_type for name, game in installed.items()})

    @click.command("serve", params=list(config.flags()))
    @click.argument("games", nargs=-1, type=click.Choice(list(installed)))
    @click.option("--party", is_flag=True, help="Open to the local network, and show a QR code.")
    @click.option("--config", "file", type=Path, envvar="GAMEHALL_CONFIG", help="A TOML file.")
    def command(games: Sequence[str], party: bool, file: Path | None, **flags: str | None) -> None:
        """Serve every game, or those named.

        Each setting is also a variable (GAMEHALL_LIMITS_ROOMS) and a TOML key (limits.rooms).
        """
        try:
            settings = config.load(file, flags)
            chosen = [
                installed[name](getattr(settings, name))
                for name in dict.fromkeys(games or installed)
            ]
            serve(settings, chosen, party=party)
        except StartupError as error:
            raise click.ClickException(str(error)) from None

    return command


def serve_with(arguments: Sequence[str]) -> None:
    """Run `gamehall serve` from a game's own command."""
    _serve_command().main(list(arguments), "gamehall serve", standalone_mode=False)


class _Commands(click.Group):
    """Builds only the command that is asked for, which keeps the server quick to start."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        games = [name for name, game in installed_games().items() if list(game.commands())]
        return ["serve", "load", *games]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name == "serve":
            return _serve_command()
        if cmd_name == "load":
            from gamehall.load import load

            return load
        if (game := installed_games().get(cmd_name)) and (commands := list(game.commands())):
            return click.Group(cmd_name, commands, help=f"Tools for {cmd_name.title()}.")
        return None


@click.group(cls=_Commands)
@click.version_option(package_name="gamehall")
def main() -> None:
    """A multiplayer game server."""
