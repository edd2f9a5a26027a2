"""`gamehall maw odds` and `gamehall maw fight`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import attrs
import click
import orjson

from maw import fights
from maw.calculator.matchups import Matchup, read_matchups
from maw.calculator.odds import Odds, odds
from maw.calculator.reading import BadFile, read_json_values
from maw.calculator.saved_fight import MOST_SEED, read_saved_fights
from maw.rules.combat import fight


@click.command("odds")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--fights",
    "count",
    type=click.IntRange(min=1),
    default=20_000,
    show_default=True,
    metavar="N",
    help="Fights for each match-up.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, MOST_SEED),
    default=0,
    show_default=True,
    metavar="S",
    help="The same seed gives the same figures.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def odds_command(file: BinaryIO, count: int, seed: int, as_json: bool) -> None:
    """Work out how often one board beats another.

    FILE (- for standard input) holds a match-up, or a list of them:

    \b
      {"a": ["Rat Pack", {"name": "Mama Bear", "golden": true}],
       "b": [{"attack": 20, "health": 30, "keywords": ["Taunt"]}]}
    """
    with _reading(file) as values:
        matchups = read_matchups(values[0] if len(values) == 1 else values)
    with _progress_bar(count * len(matchups)) as advance:
        results = [(each, odds(each.a, each.b, count, seed, advance)) for each in matchups]
    if as_json:
        rows = [{"name": matchup.name, **attrs.asdict(result)} for matchup, result in results]
        click.echo(orjson.dumps(rows, option=orjson.OPT_INDENT_2))
    else:
        _print_table(results, count)


@click.command("fight")
@click.argument("file", type=click.File("rb"))
def fight_command(file: BinaryIO) -> None:
    """Run a saved fight again, and print its log and digest.

    FILE (- for standard input) holds a combat_start message, or any JSON with some in it, such as
    a match's replay. Each combat_event and the combat_result are printed as the server sent them,
    one a line.
    """
    with _reading(file) as values:
        saved_fights = read_saved_fights(values)
    for saved in saved_fights:
        fought = fight(saved.a, saved.b, saved.seed, coin_winner=saved.first_attacker)
        if saved.first_attacker not in (None, fought.first_attacker):
            click.echo("Ignoring first_attacker: the side with more minions goes first.", err=True)
        messages = *fights.combat_events(fought), fights.combat_result(saved.match_id, fought)
        click.echo(b"\n".join(map(orjson.dumps, messages)))


COMMANDS: list[click.Command] = [odds_command, fight_command]


@contextmanager
def _reading(file: BinaryIO) -> Iterator[list[Any]]:
    try:
        yield read_json_values(file)
    except BadFile as error:
        raise click.ClickException(f"{click.format_filename(file.name)}: {error}") from None


# rich is slow to import, and `fight` and `--help` do not need it.


@contextmanager
def _progress_bar(total: int) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Fighting", total=total)
        yield lambda done: progress.advance(task, done)


def _print_table(results: list[tuple[Matchup, Odds]], count: int) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    headings = ("win", "tie", "loss", "dealt", "taken")
    table = Table(
        Column("match-up", overflow="fold"),
        *(Column(heading, justify="right", no_wrap=True) for heading in headings),
        box=None,
        pad_edge=False,
    )
    for matchup, result in results:
        table.add_row(
            Text("".join(char if char.isprintable() else " " for char in matchup.name)),
            *(f"{rate:.1f}%" for rate in (result.win, result.tie, result.loss)),
            *(
                f"{mean:.1f}" if mean else "-"
                for mean in (result.damage_dealt, result.damage_taken)
            ),
        )
    console = Console(highlight=False)
    with console.capture() as drawn:  # click can print any name, even in an ASCII locale.
        console.print(table)
    click.echo(drawn.get(), nl=False)
    click.echo(f"For side a, over {count:,} fights. Damage is the mean of a win and of a loss.")
