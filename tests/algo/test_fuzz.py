"""Whatever is sent gets a clear answer, and a refusal changes nothing."""

import json
import re

import attrs
import trio
import trio.testing
from hypothesis import given, settings
from hypothesis import strategies as st

from algo import Algo, AlgoSettings, rules
from algo.protocol import requests, session
from algo.rules.commands import Asked
from gamehall import Refusal
from tests.algo.rooms import algo_hall, post, seated
from tests.algo.tables import positions

TOKEN = "0123456789abcdef" * 2
FIELDS = {
    "room": ["num_players", "turn_seconds"],
    **{name: list(attrs.fields_dict(kind)) for name, kind in requests.ACTIONS.items()},
}

awkward = st.sampled_from([2**63, -(2**63), 10**400, "\0", "\ud800", "x" * 5000, TOKEN])
values = st.integers(-1, 5) | st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | awkward,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=3,
)
header_text = st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=60)


def bodies(name):
    fields = dict.fromkeys(FIELDS[name], values)
    objects = st.fixed_dictionaries(fields) | st.fixed_dictionaries({}, optional=fields)
    nested = st.sampled_from([300, 1100]).map(
        lambda depth: (
            b'{"%b":%b}' % ((FIELDS[name] or ["x"])[0].encode(), b"[" * depth + b"]" * depth)
        )
    )
    return (objects | values).map(lambda value: json.dumps(value).encode()) | st.binary() | nested


def posts(*names):
    return st.sampled_from(names).flatmap(lambda name: st.tuples(st.just(name), bodies(name)))


@settings(max_examples=500)
@given(posts(*requests.ACTIONS), st.integers(0, 20), st.integers(0, 1))
def test_any_body_in_any_position_is_applied_or_refused_with_no_change(sent, length, off_turn):
    name, body = sent
    *_, (_, state) = zip(range(length + 1), positions(3, seed=length), strict=False)
    game = Algo(AlgoSettings())
    before = game.dump(state)
    try:
        action = requests.parse_action(body, requests.ACTIONS[name])
        rules.apply(state, Asked(f"p{state.turn + off_turn}", action), 0)
    except Refusal as refusal:
        assert refusal.status in (400, 403)
        assert game.dump(state) == before
    else:
        assert game.load(game.dump(state)) == state


@settings(max_examples=40)
@given(
    st.lists(st.tuples(posts(*FIELDS), header_text, header_text), max_size=10), st.integers(0, 2)
)
def test_the_server_answers_any_body_cookie_and_key_clearly(sent, registered):
    async def send_all():
        async with algo_hall() as (_, endpoint):
            room, (client, _) = await seated(endpoint, registered=registered)
            for (name, body), cookies, key in sent:
                headers = {"cookie": f"{cookies}; {client.headers['cookie']}".strip()}
                headers |= {"idempotency-key": key.strip()} if key.strip() else {}
                if name == "room":
                    reply = await endpoint.request("POST", "/api/v1/room", body, headers=headers)
                else:
                    reply = await post(client, room, name, body, **headers)
                assert reply.status in (200, 204, 400, 403)
                if reply.status >= 400:
                    assert re.fullmatch("[a-z_]+", reply.json()["error"])
                    assert 10 < len(reply.json()["message"]) < 200
                await client.room(room, details=True)

    trio.run(send_all, clock=trio.testing.MockClock(autojump_threshold=0))


@given(st.text(), st.text())
def test_our_cookie_is_found_between_any_others(before, after):
    assert session.token_in(f"{before}; algo_session={TOKEN}; {after}") == TOKEN


@given(st.text("0123456789abcdefABCDEF٣\n\r", min_size=30, max_size=34) | st.text())
def test_only_a_cookie_in_our_format_is_ever_sent_back(value):
    token = session.token_in(f"algo_session={value}")
    assert token is None or re.fullmatch("[0-9a-f]{32}", token)
