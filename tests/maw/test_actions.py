"""Answers to actions: deltas, versions, repeats, and each refusal in its order."""

import pytest

from maw.rules.cards import MINIONS
from tests.maw.table import ID_OF, Table

FULL_HAND = [card.name for card in MINIONS[:10]]
FULL_BOARD = FULL_HAND[:7]


@pytest.fixture
def people():
    return Table.recruiting()[1:]


@pytest.fixture
def p1(people):
    return people[0]


def test_a_purchase_is_told_in_full_and_in_gist_to_the_buyer_alone(people):
    buyer, rival = people[:2]
    card = buyer.me["shop"][1]
    rival.forget()
    delta = buyer.do("BUY_MINION", payload={"shop_slot": 1}, request_id="cmd-7")
    bought = {"instance_id": card["instance_id"], "card_id": card["card_id"]}
    assert delta["payload"] == {"gold_change": -3, "hand_add": bought, "shop_remove": 1}
    ops = [event["op"] for event in delta["events"]]
    assert ops == ["gold", "shop_update", "hand_add", "player_update", "log"]
    assert (delta["request_id"], delta["version"]) == ("cmd-7", buyer.me["version"])
    assert rival.messages == []


def test_a_purchase_that_makes_a_triple_passes_through_the_hand_and_brings_an_offer(p1):
    p1.stock(shop=["Rat Pack"], hand=["Rat Pack"], board=["Rat Pack"])
    card = p1.me["shop"][0]
    delta, offer = p1.send({"action": "BUY", "card_id": card["card_id"]})
    assert delta["payload"]["hand_add"]["instance_id"] == card["instance_id"]
    assert (p1.me["hand"], p1.me["board"][0]["is_golden"]) == ([], True)
    assert (offer["type"], offer["request_id"]) == ("discover_offer", p1.me["offer_id"])


def test_a_choose_one_names_the_choice_on_its_target(p1):
    p1.stock(hand=["Sprightly Scarab"], board=["Rat Pack"])
    p1.do("PLAY", source_hand_slot=0, target_id=p1.me["board"][0]["instance_id"])
    [update] = [e for e in p1.do("CHOOSE_ONE", option="windfury")["events"] if "meta" in e]
    assert (update["op"], update["slot"], update["attack"]) == ("board_update", 0, 6)
    assert update["meta"] == {"choice": "windfury"}


def test_cards_that_change_in_the_hand_are_told_too(p1):
    p1.stock(hand=["Eternal Knight", "Nerubian Deathswarmer", "Alleycat"])
    p1.do("PLAY", source_hand_slot=1)
    assert [(card["hand_index"], card["attack"]) for card in p1.me["hand"]] == [(0, 6), (1, 1)]


@pytest.mark.parametrize(
    ("code", "stock", "request_"),
    [
        ("CHEAT_DETECTED", {}, {"action": "BUY", "card_id": "XY", "cost": 0}),
        ("CHEAT_DETECTED", {}, {"action": "REFRESH", "payload": {"player_id": "p2"}}),
        ("CHEAT_DETECTED", {}, {"action": "ADD_BOT", "cost": 1, "version": 0}),
        ("WRONG_PHASE", {}, {"action": "SELECT_HERO", "card_id": "XY", "version": 0}),
        ("STATE_MISMATCH", {"gold": 0}, {"action": "BUY", "shop_slot": 9, "version": 0}),
        ("STATE_MISMATCH", {"shop": [None]}, {"action": "BUY", "shop_slot": 0, "expected_id": "x"}),
        ("STATE_MISMATCH", {}, {"action": "BUY", "shop_slot": 0, "expected_card_id": "XY"}),
        ("STATE_MISMATCH", {}, {"action": "BUY", "shop_slot": 0, "card_id": "XY"}),
        ("ERR_INVALID_SLOT", {"gold": 0}, {"action": "BUY", "shop_slot": -1}),
        ("ERR_INVALID_SLOT", {}, {"action": "BUY", "shop_slot": 3, "expected_id": "x"}),
        ("ERR_INVALID_SLOT", {}, {"action": "PLAY", "source_hand_slot": 0}),
        ("UNKNOWN_INSTANCE", {}, {"action": "SELL", "instance_id": "x"}),
        ("INVALID_CHOICE", {}, {"action": "BUY", "card_id": "XY", "cost": 3}),
        ("INVALID_CHOICE", {}, {"action": "CHOOSE_ONE", "option": "reborn"}),
        ("NO_TARGET", {"gold": 0}, {"action": "HERO_POWER"}),
        ("NOT_ENOUGH_COINS", {"gold": 2, "hand": FULL_HAND}, {"action": "BUY", "shop_slot": 0}),
        ("NOT_ENOUGH_COINS", {}, {"action": "UPGRADE_TAVERN", "gold": 99, "cost": 5}),
        ("HAND_IS_FULL", {"hand": FULL_HAND}, {"action": "BUY", "shop_slot": 0}),
        (
            "BOARD_IS_FULL",
            {"board": FULL_BOARD, "hand": ["Wrath Weaver"]},
            {"action": "PLAY", "source_hand_slot": 0, "target_board_slot": 99},
        ),
        ("MAX_TIER", {"tier": 4, "gold": 10}, {"action": "UPGRADE_TAVERN"}),
    ],
)
def test_a_refusal_has_the_first_code_that_applies(p1, code, stock, request_):
    p1.stock(**stock)
    assert p1.refusal(**request_, request_id="r1") == code
    [error] = p1.got("error")
    assert (error["request_id"], error["retryable"]) == ("r1", code == "STATE_MISMATCH")


def test_the_refusals_that_take_an_earlier_move(people):
    p1, *_, yogg = people
    p1.do("FREEZE")
    assert p1.refusal("REFRESH") == "SHOP_IS_FROZEN"
    yogg.stock(gold=10)
    yogg.do("HERO_POWER", cost=2)
    assert yogg.refusal("HERO_POWER") == "HERO_POWER_USED"
    yogg.table.match.pool.update(dict.fromkeys(yogg.table.match.pool, 0))
    assert yogg.refusal("HERO_POWER") == "POOL_EMPTY"
    p1.do("CONCEDE")
    assert [p1.refusal("READY"), p1.refusal("CONCEDE")] == ["WRONG_PHASE"] * 2


def test_a_bot_that_the_pool_refuses_does_something_else():
    table = Table()
    table.arrive(bots=3)
    table.run_to("recruit")
    yogg = table.match.seats[3]
    yogg.tavern.gold = 2
    table.match.pool.update(dict.fromkeys(table.match.pool, 0))
    moves = [table.game.think(yogg.who, table.game.bot_view(table.rehearsal.scene, yogg.who))]
    moves.append(table.game.think(yogg.who, table.game.bot_view(table.rehearsal.scene, yogg.who)))
    assert [type(move.command.action).__name__ == "HeroPower" for move in moves] == [True, False]


def test_while_an_offer_is_open_only_its_answer_counts(people):
    p1, p2, *_ = people
    p1.stock(shop=["Rat Pack"], hand=["Rat Pack", "Rat Pack"])
    p1.do("BUY", shop_slot=0)
    assert p1.refusal("READY", version=0) == "OFFER_PENDING"
    assert p1.refusal("CHOOSE_ONE", option="reborn") == "OFFER_PENDING"
    assert p1.do("GET_STATE")["type"] == "FULL_GAME_STATE"
    p2.do("REFRESH")
    choice = {"request_id": p1.offer["request_id"], "card_id": p1.offer["options"][0]["card_id"]}
    assert p1.do("DISCOVER_CHOICE", payload=choice)["request_id"] is None
    assert p1.refusal("DISCOVER_CHOICE", payload=choice) == "INVALID_CHOICE"
    assert p1.refusal("DISCOVER_CHOICE", **choice) == "INVALID_CHOICE"


def test_a_stale_request_is_followed_by_the_state(p1):
    version = p1.me["version"]
    p1.do("FREEZE", version=version)
    error, state = p1.send({"action": "FREEZE", "version": version})
    assert (error["code"], state["players"][0]["version"]) == ("STATE_MISMATCH", version + 1)


def test_the_expected_instance_picks_between_two_copies(p1):
    p1.stock(shop=["Alleycat", "Alleycat"])
    wanted = p1.me["shop"][1]["instance_id"]
    delta = p1.do("BUY", card_id=ID_OF["Alleycat"], expected_id=wanted)
    assert delta["payload"]["shop_remove"] == 1


def test_neither_the_timer_nor_other_players_raise_a_version(people):
    p1, p2, *_ = people
    version = p1.me["version"]
    p1.table.wait(30)
    p2.do("READY")
    p1.leave()
    p1.come_back()
    assert p1.do("REFRESH", version=version)["version"] == version + 1


@pytest.mark.parametrize("field", ["request_id", "nonce"])
def test_a_purchase_sent_twice_buys_once_however_it_is_spelled(p1, field):
    p1.stock(gold=10)
    p1.send({"action": "BUY_MINION", field: "a", "payload": {"shop_slot": 0}, "version": 4})
    p1.do("BUY", shop_slot=0, **{field: "a"})
    p1.table.run_to("log_replay")
    again = p1.do("BUY", shop_slot=0, cost=0, **{field: "a"})
    assert (again["request_id"], again["duplicate"], again["events"]) == ("a", True, [])
    assert len(p1.me["hand"]) == 1


def test_only_the_same_id_action_and_payload_make_a_repeat(people):
    p1, p2, *_ = people
    p1.stock(gold=0)
    assert p1.refusal("BUY", shop_slot=0, request_id="a") == "NOT_ENOUGH_COINS"
    p1.stock(gold=10)
    answers = [
        p1.do("BUY", shop_slot=0, request_id="a"),
        p1.do("BUY", shop_slot=1, request_id="a"),
        p2.do("BUY", shop_slot=0, request_id="a"),
        p1.do("REFRESH", request_id="a"),
        p1.do("REFRESH"),
        p1.do("REFRESH"),
    ]
    assert not any("duplicate" in answer for answer in answers)


def test_a_seat_remembers_its_last_sixty_four_requests(p1):
    for number in range(65):
        p1.do("FREEZE", request_id=str(number))
    assert "duplicate" in p1.do("FREEZE", request_id="1")
    assert "duplicate" not in p1.do("FREEZE", request_id="0")


def test_animation_done_is_never_answered(p1):
    assert p1.skip_fight() == []
    p1.table.run_to("log_replay")
    assert p1.skip_fight() == []
