"""`python -m tests.crash.planted BUG serve`: the server with a bug that the checks must catch."""

import sys

from algo import Algo
from gamehall import Chance
from gamehall.cli import main
from gamehall.store.sqlite import Sqlite
from maw import Maw


def tell_before_storing():
    """Every write is acknowledged, and reaches the disk ten groups later."""
    write, waiting = Sqlite.write, []

    def write_behind(backend, writes):
        if all(each.seq == 1 for each in writes):
            return write(backend, writes)
        waiting.append(writes)
        if len(waiting) > 10:
            write(backend, waiting.pop(0))
        return {each.room_id for each in writes}

    Sqlite.write = write_behind


def forget_requests():
    def forget(state):
        for seat in state.seats:
            seat.applied.clear()

    _on_loading(Algo, lambda state: state.receipts.clear())
    _on_loading(Maw, forget)


def roll_again():
    """Only what nobody has been shown in full changes."""

    def shuffle_the_deck(state):
        state.values[state.drawn :] = reversed(state.values[state.drawn :])

    def seed_the_fights(state):
        state.seeds = Chance.seeded("again")

    _on_loading(Algo, shuffle_the_deck)
    _on_loading(Maw, seed_the_fights)


def _on_loading(game, spoil):
    load = game.load

    def load_and_spoil(self, data):
        spoil(state := load(self, data))
        return state

    game.load = load_and_spoil


if __name__ == "__main__":
    globals()[sys.argv.pop(1)]()
    main()
