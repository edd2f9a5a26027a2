"""`gamehall maw practice`: a server for people who are writing a display client."""

from tempfile import TemporaryDirectory

import click


@click.command()
@click.option("--seed", default=1, show_default=True, help="Another seed gives another match.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8888,
    show_default=True,
    help="0 picks a free one.",
)
@click.option(
    "--seconds",
    type=click.FloatRange(0, 3600, min_open=True),
    default=15.0,
    show_default=True,
    help="The longest that any phase lasts.",
)
@click.option(
    "--log",
    type=click.Choice(["events", "array"]),
    default="events",
    show_default=True,
    help="How fights are sent.",
)
def practice(seed: int, port: int, seconds: float, log: str) -> None:
    """Serve repeatable matches against three bots, with short timers.

    Every client that connects gets a match of its own, and the same moves give the same match.
    Nothing is kept afterwards.
    """
    from gamehall.cli import serve_with

    with TemporaryDirectory(prefix="maw-practice-") as data:
        settings = {
            "data": data,
            "port": 0,
            "maw-port": port,
            "maw-seed": seed,
            "maw-log": log,
            "maw-hero-seconds": seconds,
            "maw-recruit-seconds": seconds,
            "maw-replay-seconds": seconds,
        }
        serve_with(["maw", "--maw-practice", *(f"--{k}={v}" for k, v in settings.items())])
