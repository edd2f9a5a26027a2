"""Gamehall with its database in memory and no writer thread, to show what durability adds."""

from unittest.mock import patch

from gamehall import hall
from gamehall.cli import main
from gamehall.store.sqlite import Sqlite
from gamehall.store.store import Store


def store_in_place(*arguments, threads):
    return Store(*arguments, threads=False)


with (
    patch.object(Sqlite, "open", lambda _folder: Sqlite.in_memory()),
    patch.object(hall, "Store", store_in_place),
):
    main()
