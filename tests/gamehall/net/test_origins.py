"""Which other sites' pages may act here, and read the answers."""

import pytest

from tests.gamehall.net.halls import all_games, tcp_hall
from tests.gamehall.net.peer import fetch, handshake, post, request

FRIEND = "https://friend.example"
STRANGERS = [
    "https://stranger.example",
    "null",
    "",
    "http://friend.example",
    "https://friend.example:8443",
    "https://friend.example.stranger.example",
    "https://a.friend.example",
    "http://hall.test:81",
    "http://hall.test.stranger.example",
    "http://hall.test@stranger.example",
    f"https://stranger.example, {FRIEND}",
]


@pytest.fixture
async def hall():
    games, public_url = all_games(origins=("HTTPS://Friend.example:443/",)), "https://pub.example/g"
    async with tcp_hall(*games, public_url=public_url, trusted_proxies=("127.0.0.2",)) as hall:
        yield hall


def new_room(headers, prefix=""):
    return post(b'{"num_players": 2}', headers, f"{prefix}/api/v1/room")


def cors_of(reply):
    return {name: value for name, value in reply.headers.items() if "access-control" in name}


async def acting(hall, headers, *address):
    """The statuses of a POST and an upgrade, on Algo's own port and on the home port."""
    room_id = (await fetch(hall, new_room({}), "algo")).json()["roomid"]
    return [
        (await fetch(hall, data, port, *address)).status
        for port, prefix in [("algo", ""), ("home", "/algo")]
        for data in (new_room(headers, prefix), handshake(f"{prefix}/room/{room_id}/ws", headers))
    ]


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": FRIEND},
        {"Origin": "https://pub.example"},
        {"Origin": "http://hall.test"},
        {"Origin": "https://hall.test", "Host": "HALL.test:443"},
        {"Origin": "http://[::1]:8080", "Host": "[::1]:8080"},
    ],
)
async def test_programs_our_own_pages_and_listed_sites_may_act(hall, headers):
    assert await acting(hall, headers) == [200, 101] * 2


@pytest.mark.parametrize("origin", STRANGERS)
async def test_other_sites_may_neither_act_nor_read_where_there_are_cookies(hall, origin):
    assert await acting(hall, {"Origin": origin}) == [403] * 4
    for method in "GET", "OPTIONS":
        reply = await fetch(hall, request("/api/hall", {"Origin": origin}, method=method), "algo")
        assert "access-control-allow-origin" not in reply.headers
        assert reply.headers["vary"] == "Origin"


async def test_only_a_trusted_proxy_can_say_which_host_is_ours(hall):
    headers = {"Origin": "https://games.example", "X-Forwarded-Host": "games.example"}
    assert await acting(hall, headers, "127.0.0.2") == [200, 101] * 2
    assert await acting(hall, headers, "127.0.0.3") == [403] * 4


@pytest.mark.parametrize("target", ["/api/hall", "/nowhere"])
async def test_a_listed_site_reads_answers_and_refusals_with_its_cookies(hall, target):
    assert cors_of(await fetch(hall, request(target, {"Origin": FRIEND}), "algo")) == {
        "access-control-allow-origin": FRIEND,
        "access-control-allow-credentials": "true",
    }


async def test_a_preflight_allows_the_routes_methods_and_the_headers_asked_for(hall):
    headers = {"Origin": FRIEND, "Access-Control-Request-Headers": "content-type,\tidempotency-key"}
    reply = await fetch(hall, request("/api/v1/room", headers, method="OPTIONS"), "algo")
    assert reply.status == 204
    assert cors_of(reply) == {
        "access-control-allow-origin": FRIEND,
        "access-control-allow-credentials": "true",
        "access-control-allow-methods": "POST",
        "access-control-allow-headers": "content-type, idempotency-key",
        "access-control-max-age": "600",
    }


@pytest.mark.parametrize("game", ["bomb", "maw"])
async def test_a_game_with_no_cookies_is_open_to_every_site(hall, game):
    headers = {"Origin": STRANGERS[0]}
    assert (await fetch(hall, handshake(f"/{game}/ws", headers), "home")).status == 101
    reply = await fetch(hall, request("/api/hall", headers), game)
    assert cors_of(reply) == {"access-control-allow-origin": "*"}


async def test_no_other_site_can_read_the_metrics(hall):
    reply = await fetch(hall, request("/metrics", {"Origin": FRIEND}), "home")
    assert (reply.status, cors_of(reply)) == (200, {})
