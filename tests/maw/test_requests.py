"""Whatever a client sends, it gets a clear answer, and the match goes on."""

import orjson
import pytest
import trio
import trio.testing
from hypothesis import given, settings
from hypothesis import strategies as st

from gamehall import Refusal
from maw.protocol.requests import ACTIONS, read_request
from maw.protocol.schema import schema
from maw.rules.commands import Buy
from tests.maw.conformance import check_message, is_request
from tests.maw.table import Table
from tests.maw.wire import maw_hall

DEFINITIONS = schema()["$defs"]
ENVELOPE = [name for name in DEFINITIONS["BuyRequest"]["properties"] if name != "action"]

scalars = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-1, 7),
    st.sampled_from([2**31, 2**63, -(2**63), 1.0, 1e308, "", "\0", "1", "p1", "x" * 5000]),
    st.text(st.characters(codec="utf-8")),
)
values = scalars | st.lists(scalars, max_size=2) | st.dictionaries(st.just("a"), scalars)


def payload_of(action):
    return DEFINITIONS[f"{ACTIONS[action].__name__}Payload"]["properties"]


@st.composite
def requests(draw, actions=tuple(ACTIONS)):
    action = draw(st.sampled_from(actions))
    payload = draw(st.fixed_dictionaries({}, optional=dict.fromkeys(payload_of(action), values)))
    envelope = draw(st.dictionaries(st.sampled_from([*ENVELOPE, "payload"]), values, max_size=1))
    return {
        "action": action,
        **({"payload": payload} if draw(st.booleans()) else payload),
        **envelope,
    }


@settings(max_examples=600)
@given(requests([action for action in ACTIONS if action not in ("JOIN", "RECONNECT", "SPECTATE")]))
def test_any_value_in_any_field_of_an_action_is_applied_or_refused(request):
    try:
        read_request(request)
    except Refusal as refusal:
        assert refusal.code == "bad_request"
        assert refusal.message.split()[0] in {"payload", *ENVELOPE, *payload_of(request["action"])}
        return
    assert is_request(request)
    _, player, *_ = Table.recruiting()
    for answer in player.send(request):
        check_message(answer)


@settings(max_examples=30)
@given(st.lists(requests(), min_size=10, max_size=20))
def test_no_series_of_odd_requests_closes_the_socket_or_brings_an_internal_error(series):
    async def send_them():
        async with maw_hall() as guests:
            socket = await guests.raw()
            for request in [{"action": "JOIN", "bots": 3}, *series, {"request_id": "the last"}]:
                await socket.socket.send_message(orjson.dumps(request).decode()[:16_000])
            while (error := await socket.next("error"))["request_id"] != "the last":
                assert error["code"] != "INTERNAL"

    trio.run(send_them, clock=trio.testing.MockClock(autojump_threshold=0))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "not valid JSON"),
        ("{'action': 'READY'}", "not valid JSON"),
        ('{"action": "JOIN", "name": "\\ud800"}', "not valid JSON"),
        ("[" * 5000, "not valid JSON"),
        ('["READY"]', "Expected a JSON object"),
        (b'{"action": "READY"}', "Send text frames"),
        ("{}", "action is missing"),
        ('{"action": %s}' % ("[" * 1000 + "]" * 1000), "action must be a string"),
        ('{"action": "BUY"}', "shop_slot is missing"),
        ('{"action": "BUY", "shop_slot": true}', "shop_slot must be an integer"),
        ('{"action": "BUY", "payload": {"shop_slot": 1.0}}', "shop_slot must be an integer"),
        ('{"action": "BUY", "shop_slot": 1%s}' % ("0" * 30), "shop_slot must be an integer"),
        ('{"action": "BUY", "payload": [1]}', "payload must be a JSON object"),
        ('{"action": "PLAY"}', "instance_id is missing"),
        ('{"action": "MOVE", "instance_id": "a"}', "target_board_slot is missing"),
        ('{"action": "READY", "ready": "false"}', "ready must be true or false"),
        ('{"action": "READY", "request_id": 7}', "request_id must be a string"),
        ('{"action": "READY", "nonce": "%s"}' % ("n" * 65), "nonce can have 64 characters"),
        ('{"action": "JOIN", "bots": 4}', "bots must be from 0 to 3"),
        ('{"action": "JOIN", "name": "%s"}' % ("n" * 33), "name can have 32 characters"),
        ('{"action": "JOIN", "room": "a\\u0000"}', "no control characters"),
        ('{"action": "JOIN", "ticket": "1234"}', "ticket must be 32 or more"),
        ('{"action": "RECONNECT"}', "token is missing"),
        ('{"action": "SPECTATE", "room": " "}', "match_id is missing"),
    ],
    ids=lambda value: str(value)[:40],
)
async def test_a_bad_request_is_told_its_fault_and_the_socket_stays_open(
    text, complaint, autojump_clock
):
    async with maw_hall() as guests:
        socket = await guests.raw()
        await socket.socket.send_message(text)
        error = await socket.next()
        assert (error["code"], error["request_id"]) == ("BAD_REQUEST", None)
        assert complaint in error["message"]
        await socket.send("JOIN", name="<b>Zoë</b> ")
        assert (await socket.next("server_message"))["seated"][0]["name"] == "<b>Zoë</b>"


def test_fields_may_stand_flat_or_in_the_payload_and_unknown_ones_are_ignored():
    flat = read_request({"action": "BUY", "shop_slot": 1, "gold": [99], "request_id": "r"})
    nested = read_request({"action": "BUY_MINION", "payload": {"shop_slot": 1}, "nonce": "r"})
    assert flat.body == Buy(shop_slot=1)
    assert flat.act("me") == nested.act("me")


def test_a_requests_mark_is_stored_and_so_never_changes():
    assert (
        read_request({"action": "BUY", "shop_slot": 1, "nonce": "r"}).act("me").mark == "Q6KQ+aW1"
    )
