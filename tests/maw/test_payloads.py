"""Display clients were written against sample messages. Ours must have all of their fields."""

import orjson
import pytest

from tests.maw.conformance import check_message, is_request
from tests.maw.table import Table

TAGS = ("type", "op", "kind")


@pytest.fixture(scope="module")
def ours():
    """The messages of a match that is arranged so that everything in the samples happens."""
    table = Table()
    p1, p2, p3, _ = [table.arrive(array_log=seat == 2) for seat in range(4)]
    table.run_to("recruit")
    p1.stock(
        shop=["Rat Pack", "Alleycat"], hand=["Rat Pack", "Rat Pack", "Sprightly Scarab"], gold=9
    )
    p3.stock(board=["Bronze Warden", "Alleycat"])
    p1.do("BUY", shop_slot=0, request_id="a")
    choice = {"request_id": p1.offer["request_id"], "card_id": p1.offer["options"][0]["card_id"]}
    p1.do("DISCOVER_CHOICE", payload=choice, request_id="b")
    p1.do("PLAY", source_hand_slot=0, request_id="c")
    p1.do("CHOOSE_ONE", option="windfury", request_id="d")
    p1.refusal("BUY", shop_slot=0, request_id="e")
    p1.do("GET_STATE")
    p1.do("FREEZE", request_id="f")
    table.run_to("recruit")
    p1.do("BUY", shop_slot=1, request_id="g")
    p1.do("REFRESH", request_id="h")
    p1.do("GET_STATE")
    return p1.messages + p2.messages + p3.messages


def paths(value, path=()):
    """Every field, by the names and tags that lead to it, with its type."""
    if isinstance(value, dict):
        path += tuple(value[tag] for tag in TAGS if tag in value)
        for key, item in value.items():
            yield from paths(item, (*path, "any id" if key in ("p1", "p2", "p3", "p4") else key))
    elif isinstance(value, list):
        for item in value:
            yield from paths(item, (*path, "[]"))
    yield path, type(value)


@pytest.mark.parametrize(
    "name",
    [
        "choose_one_resolve",
        "combat_event_attack",
        "combat_event_deathrattle",
        "combat_log_advanced",
        "combat_result",
        "combat_start",
        "discover_offer",
        "error",
        "error_board_full",
        "error_not_enough_coins",
        "lobby_wait",
        "recruit_state_advanced",
        "state",
        "state_delta",
    ],
)
def test_each_field_of_a_sample_keeps_its_name_place_and_type(name, ours, shared):
    sample = orjson.loads((shared / "maw-payloads" / f"{name}.json").read_bytes())
    if "players" in sample:
        sample["type"] = "FULL_GAME_STATE"
    if name == "state":
        for player in sample["players"]:
            player["hero"] = {}
    assert set(paths(sample)) - {path for message in ours for path in paths(message)} == set()


def test_all_of_them_fit_the_schema_so_that_no_field_is_there_only_at_times(ours):
    for message in ours:
        check_message(message)


def test_the_sample_request_is_understood(shared):
    sample = orjson.loads((shared / "maw-payloads" / "discover_choice.json").read_bytes())
    _, p1, *_ = Table.recruiting()
    assert is_request(sample)
    assert p1.send(sample)[0]["code"] == "INVALID_CHOICE"


def test_the_array_form_tells_the_same_fight_from_each_viewers_side():
    table = Table()
    p1, _, p3, _ = [table.arrive(array_log=seat == 2) for seat in range(4)]
    table.run_to("recruit")
    p3.stock(board=["Mama Bear"])
    p1.stock(board=["Rat Pack", "Alleycat"])
    table.run_to("log_replay")
    (start, *events), result, _ = p3.messages[-3:]
    assert [minion["name"] for minion in start["boards"]["player"]] == ["Mama Bear"]
    assert (start["first_attacker"], start["you"]) == ("opponent", "p3")
    assert events[0]["payload"] == {**p1.got("combat_event")[0]["payload"], "player": "opponent"}
    assert events[-1]["payload"]["winner"] == "player"
    assert len(events) == len(p1.got("combat_event"))
    assert [result] == p1.got("combat_result")
