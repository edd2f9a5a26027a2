"""Status codes, cookies and origins, over real sockets."""

import re

import pytest
import trio_websocket

from algo import AlgoSettings
from algo.client import AlgoClient
from tests.algo.rooms import attack_on, post, refusal_of, seated, win_at_once
from tests.serving import Server

NOWHERE = "0" * 32
TOKEN = "0123456789abcdef" * 2
MOVES = {
    "attack": {"target_player": 2, "target_hand_index": 1, "guess": 0},
    "stay": {},
    "choose_attacker_card": {"hand_index": 1},
}


@pytest.fixture
async def endpoint(server):
    async with server.endpoint("algo") as endpoint:
        yield endpoint


def error_of(reply):
    assert reply.json().keys() == {"error", "message"}
    return reply.status, reply.json()["error"]


async def test_a_new_room_shows_exactly_these_fields(endpoint):
    room, (first, second, _) = await seated(endpoint, 3, registered=1)
    assert re.fullmatch("[0-9a-f]{32}", room)
    waiting = {"status": "not_started", "registered": 1, "nplayers": 3, "num_players": 3}
    assert await first.room(room) == waiting | {"your_index": 1}
    assert await second.room(room) == waiting | {"your_index": None}


async def test_a_board_shows_exactly_these_fields(endpoint):
    room, (first, second) = await seated(endpoint)
    answer = await AlgoClient(endpoint).room(room)
    watched = answer["board"]
    assert answer == {"status": "playing", "board": watched}
    hands, top, (source, drawn) = watched["hands"], watched["deck_top"], watched["attacker_card"]
    assert watched == {
        "can_stay": False,
        "current_turn": 1,
        "num_players": 2,
        "next_turn": 2,
        "winner": None,
        "hands": hands,
        "deck_top": top,
        "attacker_card": [1, drawn],
    }
    cards = [*hands[0], *hands[1], top, drawn]
    assert len({uuid for _, _, uuid in cards}) == 10
    for colour, face_down, uuid in cards:
        assert (colour in (0, 1), face_down, source) == (True, True, 1)
        assert re.fullmatch("[0-9a-f]{32}", uuid)

    mine, theirs = await first.board(room), await second.board(room)
    assert [value % 2 for value in mine["your_hand"]] == [card[0] for card in hands[0]]
    assert mine["your_attacker_card_from_deck"] % 2 == drawn[0]
    assert theirs == watched | {
        "your_player_index": 2,
        "your_hand": sorted(theirs["your_hand"]),
        "your_attacker_card_from_deck": None,
    }


async def test_a_card_keeps_its_uuid_from_the_deck_to_the_hand(endpoint):
    room, players = await seated(endpoint)
    _, _, uuid = (await players[0].board(room))["deck_top"]
    await players[0].play(room, await attack_on(room, players, 2, right=False))
    board = await players[1].board(room)
    assert board["attacker_card"][1][2] == uuid
    await players[1].play(room, await attack_on(room, players, 1, right=False))
    revealed = [board["your_attacker_card_from_deck"], False, uuid]
    assert revealed in (await players[0].board(room))["hands"][1]


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (b"", "num_players"),
        (b"num_players=2", "JSON"),
        ([2], "object"),
        *(({"num_players": bad}, "num_players") for bad in (1, 5, "2", 2.0, True, None)),
        *(({"num_players": 2, "turn_seconds": bad}, "turn_seconds") for bad in (0, 9, 3601, "30")),
    ],
)
async def test_a_bad_setup_is_400_and_names_the_cause(endpoint, body, named):
    reply = await endpoint.request("POST", "/api/v1/room", body)
    assert error_of(reply) == (400, "bad_request")
    assert named in reply.json()["message"]


@pytest.mark.parametrize("kind", ["application/x-www-form-urlencoded", "text/plain"])
@pytest.mark.parametrize("body", [b'{"num_players":2}', b'\xef\xbb\xbf{"num_players": 2}\r\n'])
async def test_a_json_body_is_read_whatever_its_type_says(endpoint, kind, body):
    reply = await endpoint.request("POST", "/api/v1/room", body, headers={"content-type": kind})
    assert (reply.status, list(reply.json())) == (200, ["roomid"])


@pytest.mark.parametrize("headers", [{}, {"content-type": "application/json"}])
@pytest.mark.parametrize("body", [b"", b"{}", b"\n"])
async def test_no_body_has_several_forms(endpoint, body, headers):
    room, players = await seated(endpoint, registered=1)
    reply = await post(players[1], room, "register", body, **headers)
    assert (reply.status, reply.body) == (204, b"")
    await players[0].play(room, await attack_on(room, players, 2, right=True))
    assert (await post(players[0], room, "stay", body, **headers)).status == 204


async def test_registering_twice_or_in_a_full_room_is_400(endpoint):
    room, (first, second) = await seated(endpoint, registered=1)
    assert await refusal_of(first.register(room)) == (400, "already_registered")
    await second.register(room)
    assert await refusal_of(AlgoClient(endpoint).register(room)) == (400, "room_full")


@pytest.mark.parametrize(("name", "body"), MOVES.items())
async def test_a_move_at_the_wrong_time_is_400_and_a_strangers_403(endpoint, name, body):
    room, players = await seated(endpoint, registered=1)
    assert error_of(await post(players[0], room, name, body)) == (400, "not_started")
    assert error_of(await post(players[1], room, name, body)) == (403, "not_a_player")
    await players[1].register(room)
    before = await players[0].board(room)
    assert error_of(await post(players[1], room, name, body)) == (400, "not_your_turn")
    assert error_of(await post(players[0], room, name, b"{")) == (400, "bad_request")
    no_cookie = await endpoint.request("POST", f"/api/v1/room/{room}/{name}", body)
    assert error_of(no_cookie) == (403, "not_a_player")
    assert await players[0].board(room) == before
    await win_at_once(room, players)
    assert error_of(await post(players[0], room, name, body)) == (400, "game_over")
    assert (await players[0].room(room))["status"] == "playing"


@pytest.mark.parametrize("room", [NOWHERE, "nonsense", "A" * 32, "%00", "made:1"])
async def test_an_unknown_room_is_404_whatever_the_body(endpoint, room):
    client = AlgoClient(endpoint)
    assert await refusal_of(client.room(room)) == (404, "no_such_room")
    assert await refusal_of(client.history(room)) == (404, "no_such_room")
    for name in *MOVES, "register", "bot", "leave", "rematch":
        assert error_of(await post(client, room, name)) == (404, "no_such_room")


async def upgrade_status(endpoint, path, **headers):
    try:
        async with endpoint.websocket(path, headers=headers):
            return 101
    except trio_websocket.ConnectionRejected as rejection:
        return rejection.status_code


@pytest.mark.parametrize("prefix", ["/room", "/api/v1/room"])
async def test_the_socket_has_two_addresses_and_refuses_an_unknown_room(endpoint, prefix):
    room, _ = await seated(endpoint)
    assert await upgrade_status(endpoint, f"{prefix}/{room}/ws") == 101
    assert await upgrade_status(endpoint, f"{prefix}/{NOWHERE}/ws") == 404


async def test_a_wrong_method_is_405(endpoint):
    room, _ = await seated(endpoint)
    for method, path in ("GET", ""), ("POST", f"/{room}"), ("GET", f"/{room}/stay"):
        assert error_of(await endpoint.request(method, f"/api/v1/room{path}"))[0] == 405


@pytest.mark.parametrize("path", ["/", f"/room/{NOWHERE}", f"/room/{NOWHERE}/"])
async def test_the_page_sets_a_lasting_cookie_and_keeps_one_of_ours(endpoint, path):
    reply = await endpoint.request("GET", path)
    assert (reply.status, reply.headers["content-type"]) == (200, "text/html; charset=utf-8")
    cookie, *attributes = reply.headers["set-cookie"].split("; ")
    assert re.fullmatch("algo_session=[0-9a-f]{32}", cookie)
    assert set(attributes) == {"Path=/", "Max-Age=31536000", "HttpOnly", "SameSite=Lax"}
    assert reply.headers["cache-control"] == "no-store"
    again = await endpoint.request("GET", path, headers={"cookie": cookie})
    other = await endpoint.request("GET", path)
    assert again.headers["set-cookie"] == reply.headers["set-cookie"] != other.headers["set-cookie"]


@pytest.mark.parametrize(
    "brought",
    ["", "algo_session=", "algo_session=me", f"x_algo_session={TOKEN}", f"algo_session={TOKEN}0"],
)
async def test_registering_replaces_a_cookie_that_is_not_ours(endpoint, brought):
    room, (client, _) = await seated(endpoint, registered=0)
    given = (await post(client, room, "register", cookie=brought)).headers["set-cookie"]
    assert TOKEN not in given
    echoed = await endpoint.request("GET", f"/api/v1/room/{room}", headers={"cookie": given})
    assert echoed.json()["your_index"] == 1


@pytest.mark.parametrize(
    "header",
    [
        f"algo_session={TOKEN}",
        f'algo_session="{TOKEN}"',
        f"algo_session={TOKEN}; Path=/; Max-Age=31536000; HttpOnly; SameSite=Lax",
        f'theme={{"a": [1, 2]}}; broken; =x;algo_session={TOKEN} ; last="',
        f"algo_session=stale;  algo_session={TOKEN}",
    ],
)
async def test_our_cookie_is_found_in_any_company(endpoint, header):
    room, (client, _) = await seated(endpoint, registered=0)
    reply = await post(client, room, "register", cookie=header)
    assert reply.headers["set-cookie"].startswith(f"algo_session={TOKEN};")
    assert (await AlgoClient(endpoint, TOKEN).room(room))["your_index"] == 1


async def test_one_session_sits_in_many_rooms(endpoint):
    here, (client, _) = await seated(endpoint)
    there, _ = await seated(endpoint, 3, registered=1)
    await client.register(there)
    assert (await client.board(here))["your_player_index"] == 1
    assert (await client.room(there))["your_index"] == 2


async def test_only_our_own_pages_may_act(server, endpoint):
    room, (client, _) = await seated(endpoint, registered=0)
    own = server.url("algo").rstrip("/")
    for origin in "https://other.example", "null", "http://127.0.0.1:1", f"{own}.other.example":
        reply = await post(client, room, "register", origin=origin)
        assert error_of(reply)[0] == 403
        assert "access-control-allow-origin" not in reply.headers
        assert await upgrade_status(endpoint, f"/room/{room}/ws", origin=origin) == 403
    assert (await post(client, room, "register", origin=own)).status == 204
    assert await upgrade_status(endpoint, f"/room/{room}/ws", origin=own) == 101


async def test_listed_origins_get_cors_and_a_tls_proxy_gets_a_secure_cookie(tmp_path):
    origin = "http://localhost:5173"
    env = {"GAMEHALL_ALGO_ORIGINS": origin, "GAMEHALL_TRUSTED_PROXIES": "127.0.0.1"}
    with Server(tmp_path, "algo", env=env) as server:
        async with server.endpoint("algo") as endpoint:
            room, (client, _) = await seated(endpoint, registered=0)
            asking = {"origin": origin, "access-control-request-headers": "idempotency-key"}
            preflight = await endpoint.request("OPTIONS", "/api/v1/room", headers=asking)
            reply = await post(client, room, "register", origin=origin)
            for allowed in preflight, reply:
                assert allowed.status == 204
                assert allowed.headers["access-control-allow-origin"] == origin
                assert allowed.headers["access-control-allow-credentials"] == "true"
            assert preflight.headers["access-control-allow-headers"] == "idempotency-key"
            assert await upgrade_status(endpoint, f"/room/{room}/ws", origin=origin) == 101
            assert (await post(client, room, "leave", origin="http://localhost:5174")).status == 403

            page = await endpoint.request("GET", "/", headers={"x-forwarded-proto": "https"})
            assert page.headers["set-cookie"].endswith("; Secure")


@pytest.mark.parametrize("origin", ["*", "localhost:5173", "http://localhost:5173/app"])
def test_an_origin_that_could_never_match_is_a_bad_setting(origin):
    with pytest.raises(ValueError, match="must each be like"):
        AlgoSettings(origins=(origin,))
