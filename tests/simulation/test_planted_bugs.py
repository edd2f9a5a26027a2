"""The simulation can fail: each of these bugs, planted alone, breaks the promise that it should."""

import pytest

from bombserver import rules as bomb_rules
from gamehall import Departed
from gamehall.rooms.game_task import GameTask
from gamehall.rooms.ledger import Ledger
from maw.rules import recruit, referee
from tests.simulation.run import report, simulate


def tell_before_storing(patch):
    commit = GameTask._commit

    async def publish_and_commit(task, letters, now):
        history = task.stage.history
        task.stage.publish()
        task.stage.history = history
        await commit(task, letters, now)

    patch(GameTask, "_commit", publish_and_commit)


def take_an_unknown_outcome_for_a_failure(patch):
    async def never_stored(ledger):
        return ledger.seq

    patch(Ledger, "_settled_seq", never_stored)


def forget_requests_in_a_restart(patch):
    resume = referee._resume

    def forget_and_resume(match, now):
        for seat in match.seats:
            seat.applied.clear()
        resume(match, now)

    patch(referee, "_resume", forget_and_resume)


def let_a_leaver_keep_a_bomb(patch):
    apply = bomb_rules.apply

    def apply_and_hand_back(table, command, now):
        holders = [bomb.holder for bomb in table.bombs]
        events = apply(table, command, now)
        if isinstance(command, Departed) and len(table.ring) > 1:
            for bomb, holder in zip(table.bombs, holders, strict=True):
                bomb.holder = holder
        return events

    patch("bombserver.game.Bomb.apply", staticmethod(apply_and_hand_back))


def keep_a_sold_card_from_the_pool(patch):
    patch(recruit, "put_back", lambda pool, minion: None)


@pytest.mark.parametrize(
    ("plant", "promise"),
    [
        (tell_before_storing, "what is told is stored"),
        (take_an_unknown_outcome_for_a_failure, "a refused request changes nothing"),
        (forget_requests_in_a_restart, "a resent request gets the same answer"),
        (let_a_leaver_keep_a_bomb, "each bomb has one holder"),
        (keep_a_sold_card_from_the_pool, "the cards add up"),
    ],
)
def test_it_is_caught_and_the_report_names_the_seed(plant, promise, monkeypatch):
    plant(monkeypatch.setattr)
    worlds = map(simulate, range(40))
    failed = next((world for world in worlds if promise in str(world.failure)), None)
    assert failed, "no seed caught it"
    assert f"make simulate ARGS='--seed {failed.seed} --trace'" in report(failed)
