"""Gamehall with its database in memory and no writer thread, to show what durability adds."""

from unittest.mock import patch

from gamehall import hall
from gamehall.cli import main
from gamehall.metrics import Durations
from gamehall.store.backend import Backend
from gamehall.store.sqlite import Sqlite
from gamehall.store.store import Store


def store_in_place(backend: Backend, commit_times: Durations, *, threads: bool) -> Store:
    return Store(backend, commit_times, threads=False)


with (
    patch.object(Sqlite, "open", lambda _folder: Sqlite.in_memory()),
    patch.object(hall, "Store", store_in_place),
):
    main()
