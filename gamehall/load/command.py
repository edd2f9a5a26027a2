"""The command: its options, its progress bar and its report."""

import importlib.metadata
import math
import resource
import signal
import sys
from contextlib import suppress
from typing import Any

import click
import orjson
import trio
from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Column, Table

from gamehall.client import Endpoint
from gamehall.load.run import PERCENTILES, PlayRoom, Run, causes
from gamehall.settings import Settings
from gamehall.timing import until

DAY_SECONDS = 86_400
BUSY_SHARE = 0.8
FIRST_ANSWER_SECONDS = 10.0


def _a_number(_context: object, _option: object, value: float) -> float:
    if math.isnan(value):  # It passes every range.
        raise click.BadParameter("nan is not a number.")
    return value


@click.command()
@click.argument("game")
@click.option("--url", help="The game's address.  [default: GAME on this machine's port 8800]")
@click.option(
    "--rooms",
    type=click.IntRange(1, 20_000),
    default=10,
    show_default=True,
    help="How many rooms to keep in play.",
)
@click.option(
    "--seconds",
    type=click.FloatRange(0, DAY_SECONDS, min_open=True),
    callback=_a_number,
    default=10,
    show_default=True,
    help="How long to play. Ctrl-C ends it sooner.",
)
@click.option(
    "--pace",
    type=click.FloatRange(0, 60),
    callback=_a_number,
    default=1,
    show_default=True,
    help="Seconds that a player takes over a move, on average; 0 is flat out.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def load(
    game: str, url: str | None, rooms: int, seconds: float, pace: float, as_json: bool
) -> None:
    """Play GAME on a server of yours, and report rates, latencies and errors.

    Exits with 1 if there was any error. The games are real, and the server stores them.
    """
    play_room, defaults = _players_of(game), Settings()
    url = url or f"http://{defaults.host}:{defaults.port}/{game}"
    url = trio.run(_root_of, game, url)
    _allow_many_sockets()
    run = Run(play_room, url, rooms, seconds, pace)
    trio.run(_play_with_progress, run)
    summary = run.summary()
    if as_json:
        click.echo(orjson.dumps(summary, option=orjson.OPT_INDENT_2))
    else:
        _report(summary)
    sys.exit(1 if summary["errors"] else 0)


def _players_of(game: str) -> PlayRoom:
    games = importlib.metadata.entry_points(group="gamehall.games")
    if game not in games.names:
        known = ", ".join(sorted(games.names))
        raise click.BadParameter(f"{game!r} is not one of {known}.", param_hint="GAME")
    module = f"{games[game].module.partition('.')[0]}.load"
    try:
        play_room: PlayRoom = importlib.import_module(module).play_room
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        raise click.ClickException(f"{game} has no load players. They go in {module}.") from None
    return play_room


async def _root_of(game: str, url: str) -> str:
    """The game's own address, also when given the home page's. Nothing else is sent any load."""
    try:
        with trio.fail_after(FIRST_ANSWER_SECONDS):
            async with Endpoint(url) as endpoint:
                for prefix in (f"/{game}", ""):
                    if game in await _games_at(endpoint, prefix):
                        return endpoint.url + prefix
    except ValueError as error:
        raise click.BadParameter(f"{error}.", param_hint="--url") from None
    except trio.TooSlowError:
        raise click.ClickException(f"{url} does not answer.") from None
    except OSError as error:
        raise click.ClickException(f"Cannot reach {url}: {next(causes(error))}") from None
    raise click.ClickException(f"{url} is no Gamehall server with {game} on it.")


async def _games_at(endpoint: Endpoint, prefix: str) -> list[str]:
    reply = await endpoint.request("GET", f"{prefix}/api/hall")
    try:
        return [game["name"] for game in reply.json()["games"]]
    except ValueError, LookupError, TypeError:
        return []


def _allow_many_sockets() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):  # macOS names a limit that it will not grant.
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


async def _play_with_progress(run: Run) -> None:
    async with trio.open_nursery() as nursery:
        nursery.start_soon(_show_progress, run)
        nursery.start_soon(_stop_on_signal, nursery.cancel_scope)
        await run.play()
        nursery.cancel_scope.cancel()


async def _stop_on_signal(scope: trio.CancelScope) -> None:
    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
        await anext(signals)
    scope.cancel()


async def _show_progress(run: Run) -> None:
    """A bar on a terminal; elsewhere, a line every ten seconds."""
    console, meter = Console(stderr=True), run.meter
    interval = 0.5 if console.is_terminal else 10.0
    columns = BarColumn(), TimeRemainingColumn(), TextColumn("{task.description}")
    with Progress(
        *columns,
        console=console,
        auto_refresh=False,
        transient=True,
        disable=not console.is_terminal,
    ) as progress:
        bar, answers = progress.add_task("", total=run.seconds), 0
        while True:
            await until(trio.current_time() + interval)
            earlier, answers = answers, sum(map(len, meter.latencies.values()))
            rate, errors = (answers - earlier) / interval, meter.errors.total()
            state = f"{meter.players:,} players, {rate:,.0f} answers a second, {errors:,} errors"
            progress.update(bar, completed=run.elapsed, description=state, refresh=True)
            if not console.is_terminal:
                console.print(f"{run.elapsed:.0f} s: {state}")


def _report(summary: dict[str, Any]) -> None:
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    console.print(
        "Seconds: {seconds:g}. Rooms: {rooms:,}. Players: {players:,}. "
        "Games finished: {games_finished:,}.".format_map(summary)
    )
    headings = "count", "per second", *(f"{name} ms" for name in PERCENTILES)
    table = Table(
        "action",
        *(Column(name, justify="right") for name in headings),
        box=box.SIMPLE_HEAD,
        show_edge=False,
    )
    for action, figures in summary["actions"].items():
        table.add_row(action, *(f"{figure:,}" for figure in figures.values()))
    if table.rows:
        console.print(table)
    console.print(f"Errors: {sum(summary['errors'].values()):,}")
    for cause, count in summary["errors"].items():
        printable = "".join(letter if letter.isprintable() else " " for letter in cause)
        console.print(f"{count:>8,}  {printable}")
    if summary["own_cpu_share"] > BUSY_SHARE:
        console.print(
            "This command had a core nearly full, so much of that latency is its own. "
            "Share the rooms among several of it."
        )
