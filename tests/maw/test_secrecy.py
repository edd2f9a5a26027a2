"""Change only what a viewer may not know, and they are sent the same bytes."""

import random

import orjson
import pytest

from gamehall import Chance
from maw.protocol import views
from tests.maw.random_play import random_request
from tests.maw.table import Table

PUBLIC_ACTIONS = ("READY", "END_TURN", "SELECT_HERO")


def at_turn(secret, turn):
    table, *people = Table.recruiting(secret=secret)
    while table.match.turn < turn:
        for person in people:
            person.play_turn()
        table.run_to("recruit")
    return table, people, table.watch()


def all_that_can_be_learned(table, viewer, watcher):
    """By waiting, asking, being refused, coming back and watching, short of a draw or a fight."""
    table.wait(12)
    viewer.do("GET_STATE")
    viewer.do("FREEZE", request_id="f")
    viewer.do("READY")
    for probe in ("SELL", "PLAY", "HERO_POWER"):
        for rival in table.match.seats[1:]:
            secret = next(rival.tavern.everything(), None)
            instance_id = secret.id if secret else "nothing"
            viewer.refusal(probe, instance_id=instance_id, target_id=instance_id, version=0)
            if probe != "HERO_POWER":
                viewer.refusal(probe, instance_id=instance_id)
    heard = viewer.texts
    viewer.leave()
    viewer.come_back()
    totals = orjson.dumps(views.audit_totals(table.match))
    return heard, viewer.texts, watcher.texts, table.watch().texts, totals, table.rehearsal.history


def act_in_secret(rivals, rng):
    for _ in range(60):
        rival = rng.choice(rivals)
        if (request := random_request(rival, rng))["action"] not in PUBLIC_ACTIONS:
            rival.send(request)


def change_the_secrets(match):
    match.secret, match.seeds = Chance.seeded("other"), Chance.seeded("other seeds")
    for seat in match.seats:
        seat.tavern.draws, seat.tavern.ids = Chance.seeded(seat.id), Chance.seeded(seat.who)


@pytest.mark.parametrize(("secret", "turn"), [(0, 1), (1, 3), (2, 5), (3, 6), (4, 7), (5, 8)])
def test_neither_rivals_moves_nor_the_secret_show_in_anything_that_is_sent(secret, turn):
    learned, hidden = [], []
    for world in range(3):
        table, (viewer, *rivals), watcher = at_turn(secret, turn)
        if world:
            if world == 2:
                change_the_secrets(table.match)
            act_in_secret(rivals, random.Random(world))
        hidden.append(table.dump())
        learned.append(all_that_can_be_learned(table, viewer, watcher))
    assert len(set(hidden)) == 3
    assert learned[0] == learned[1] == learned[2]


def test_a_player_who_has_conceded_learns_no_more_than_a_spectator():
    endings = []
    for acts in (False, True):
        _, (viewer, *rivals), _ = at_turn(7, 6)
        if acts:
            act_in_secret(rivals, random.Random(0))
        viewer.do("CONCEDE")
        endings.append(viewer.texts)
    assert endings[0] == endings[1]


def test_a_players_instance_ids_do_not_count_what_rivals_have_seen():
    shops = []
    for refreshes in (0, 3):
        _, viewer, rival, *_ = Table.recruiting()
        for _ in range(refreshes):
            rival.do("REFRESH")
        viewer.do("REFRESH")
        shops.append([card["instance_id"] for card in viewer.me["shop"]])
    assert shops[0] == shops[1]


def test_rivals_are_shown_as_they_last_fought_and_as_the_turn_began():
    table, viewer, rival, *_ = Table.recruiting()
    rival.stock(board=["Alleycat"])
    table.run_to("recruit")
    rival.do("SELL", instance_id=rival.me["board"][0]["instance_id"])
    rival.do("UPGRADE_TAVERN")
    seen = viewer.do("GET_STATE")["players"][1]
    assert [card["name"] for card in seen["board"]] == ["Alleycat"]
    assert (seen["gold"], seen["tavern_tier"], seen["version"]) == (4, 1, 0)
    assert seen["shop"] == seen["hand"] == []
