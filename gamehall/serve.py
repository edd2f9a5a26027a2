"""`gamehall serve`: the hall as a process, with its ports, files and signals."""

import io
import resource
import signal
import socket
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress

import attrs
import click
import platformdirs
import trio

from gamehall.collector import pace_collections
from gamehall.hall import AnyGame, Hall, open_hall
from gamehall.log import log
from gamehall.net.front import SPARE_FILES, listen
from gamehall.refusal import StartupError
from gamehall.settings import EVERY_NETWORK, Settings, http_url
from gamehall.sites import HOME
from gamehall.store.backend import Backend
from gamehall.store.sqlite import Sqlite
from gamehall.timing import until


def serve(settings: Settings, games: Sequence[AnyGame], *, party: bool) -> None:
    """Until SIGINT or SIGTERM. Raises `StartupError`."""
    # With no buffer, a line that could not be written cannot fail again and spoil the exit.
    sys.stderr = io.TextIOWrapper(
        io.FileIO(2, "w", closefd=False), errors="backslashreplace", write_through=True
    )
    if party and settings.host == Settings().host:
        settings = attrs.evolve(settings, host=EVERY_NETWORK[0])
    with ExitStack() as held:
        listeners = {HOME: held.enter_context(listen(settings.host, settings.port, "port"))}
        for game in games:
            listener = listen(settings.host, game.settings.port, f"{game.name}.port")
            listeners[game.name] = held.enter_context(listener)
        settings = attrs.evolve(settings, port=listeners[HOME].getsockname()[1])
        if party and not settings.public_url:
            settings = attrs.evolve(settings, public_url=http_url(_lan_address(), settings.port))
        settings = _within_the_file_limit(settings)
        trio.run(_run, settings, games, listeners, party)


async def _run(
    settings: Settings, games: Sequence[AnyGame], listeners: dict[str, socket.socket], party: bool
) -> None:
    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
        async with (
            open_hall(settings, games, backend := open_backend(settings)) as hall,
            trio.open_nursery() as serving,
        ):
            if backend.shared:
                from gamehall.cluster.lease import run_node

                await serving.start(run_node, hall, backend)
            serving.start_soon(hall.listen, listeners)
            serving.start_soon(hall.metrics.watch_loop_lag)
            serving.start_soon(pace_collections, hall.metrics)
            _announce(hall, listeners, party)
            serving.start_soon(_open_the_log)
            await anext(signals)
            serving.cancel_scope.cancel()
        # Closing the receiver would deliver an impatient second Ctrl-C as a traceback.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        with trio.move_on_after(0.01):
            async for _ in signals:
                pass


async def _open_the_log() -> None:
    """After the first answers, but before the first fault, which may be a want of files."""
    await until(trio.current_time() + 1)
    log()


def open_backend(settings: Settings) -> Backend:
    if not settings.database:
        return Sqlite.open(settings.data or platformdirs.user_data_path("gamehall"))
    try:
        from gamehall.store.postgres import Postgres
    except ImportError:
        raise StartupError("PostgreSQL needs the extra: pip install '.[postgres]'") from None
    return Postgres.open(settings)


def _within_the_file_limit(settings: Settings) -> Settings:
    # A relayed connection takes two files.
    each = 2 if settings.database else 1
    wanted = settings.limits.connections * each + SPARE_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (min(wanted, hard) if hard > 0 else wanted, hard)
            )
        soft = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        most = min(max(soft - SPARE_FILES, soft // 2) // each, settings.limits.connections)
        return attrs.evolve(settings, limits=attrs.evolve(settings.limits, connections=most))
    return settings


def _lan_address() -> str:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            # This sends nothing. It asks which of our addresses the default route would use.
            probe.connect(("192.0.2.1", 9))
        except OSError:
            raise StartupError("Cannot find this machine's address. Set public_url.") from None
        return str(probe.getsockname()[0])


def _announce(hall: Hall, listeners: dict[str, socket.socket], party: bool) -> None:
    settings = hall.settings
    host = "127.0.0.1" if settings.host in EVERY_NETWORK else settings.host
    lines = ["Gamehall is open. Ctrl-C closes it.", ""]
    for name, listener in listeners.items():
        url = click.style(http_url(host, listener.getsockname()[1]), bold=name == HOME)
        lines.append(f"  {name:<8}{url}")
    if settings.public_url:
        lines += ["", f"  Invite friends to {click.style(settings.public_url, bold=True)}"]
    click.echo("\n".join([*lines, ""]))
    if party and settings.public_url:
        import segno

        segno.make_qr(settings.public_url).terminal(compact=True)
        click.echo()
