"""The nginx example, at the root of a host name and under a path prefix."""

import gzip

import pytest
import trio
from trio_websocket import ConnectionRejected

from algo.client import AlgoClient
from bombserver.client import join
from gamehall.client import Endpoint
from maw.client import connect
from tests.deploy.proxy import HOST, behind_nginx
from tests.serving import GAMES


@pytest.fixture(scope="module", params=["/", "/games/"])
def proxy(request, tmp_path_factory):
    with behind_nginx(tmp_path_factory.mktemp("proxy"), prefix=request.param) as proxy:
        yield proxy


async def test_every_page_is_served_and_every_link_stays_on_the_public_address(proxy):
    async with proxy.endpoint() as site:
        assert b"<title>Gamehall" in (await site.request("GET", "/")).body
        for game in GAMES:
            assert (
                f"<title>{game.title()}".encode() in (await site.request("GET", f"/{game}/")).body
            )
            assert (await site.request("GET", f"/{game}")).headers["location"] == f"./{game}/"
            hall = (await site.request("GET", f"/{game}/api/hall")).json()
            assert (hall["home"], hall["public_url"]) == ("../", f"{proxy.url}{game}/")


async def test_scripts_are_compressed_and_not_sent_twice(proxy):
    async with proxy.endpoint() as site:
        plain = await site.request("GET", "/shared/dom.js")
        small = await site.request("GET", "/shared/dom.js", headers={"accept-encoding": "gzip"})
        assert gzip.decompress(small.body) == plain.body
        cached = {"if-none-match": small.headers["etag"]}
        assert (await site.request("GET", "/shared/dom.js", headers=cached)).status == 304


async def test_plain_http_is_sent_to_https(proxy):
    async with Endpoint(f"http://127.0.0.1:{proxy.plain_port}") as site:
        reply = await site.request("GET", "/maw/?room=den", headers={"host": HOST})
    assert (reply.status, reply.headers["location"]) == (308, f"https://{HOST}/maw/?room=den")


async def test_each_game_has_its_websocket(proxy):
    async with join(proxy.endpoint("bomb"), "den") as bomb:
        assert bomb.name in [standing.name for standing in bomb.board]
    async with proxy.endpoint("algo") as endpoint:
        algo = AlgoClient(endpoint)
        async with algo.events(room := await algo.create_room(2)) as events:
            await algo.register(room)
            assert (await events.next())[0] == "player_registered"
    async with connect(proxy.endpoint("maw")) as maw:
        await maw.join(bots=3)
        await maw.until(lambda: maw.phase == "hero_select")


async def test_the_cookie_is_secure_and_only_our_own_pages_may_use_it(proxy):
    async with proxy.endpoint("algo") as site:
        page = await site.request("GET", "/", headers={"x-forwarded-proto": "http"})
        assert page.headers["set-cookie"].endswith("; Secure")

        async def create_from(origin):
            headers = {"origin": f"https://{origin}", "x-forwarded-host": origin}
            reply = await site.request("POST", "/api/v1/room", {"num_players": 2}, headers=headers)
            return reply.status

        assert await create_from(f"{HOST}:{proxy.port}") == 200
        assert await create_from("elsewhere.test") == 403


@pytest.mark.parametrize(
    "path", ["/metrics", "/metrics?a", "//metrics", "/%6detrics", "/x/../metrics"]
)
async def test_metrics_are_not_public_however_they_are_spelled(proxy, path):
    async with proxy.endpoint() as site:
        assert (await site.request("GET", path)).status == 404
        assert (await site.request("GET", path.replace("etrics", "aw/"))).status == 200


async def test_a_flood_of_requests_is_held_to_the_rate_limit(proxy):
    began = trio.current_time()
    async with proxy.endpoint(source="127.0.0.2") as site:
        for sent in range(400):
            assert (await site.request("GET", "/healthz")).status == 200
            assert sent <= 200 + 100 * (trio.current_time() - began) + 2


async def test_limits_count_by_the_clients_true_address_whatever_it_claims(tmp_path):
    async def create(source):
        async with proxy.endpoint("algo", source=source) as site:
            claim = {"x-forwarded-for": "127.0.0.4"}
            reply = await site.request("POST", "/api/v1/room", {"num_players": 2}, headers=claim)
            return reply.status

    limits = "--limits-rooms-per-minute=1", "--limits-connections-per-address=1"
    with behind_nginx(tmp_path, *limits) as proxy:
        assert [await create(f"127.0.0.{host}") for host in (2, 2, 3, 4)] == [200, 429, 200, 200]
        async with join(proxy.endpoint("bomb", source="127.0.0.5")):
            async with join(proxy.endpoint("bomb", source="127.0.0.6")):
                with pytest.raises(ConnectionRejected) as rejected:
                    async with join(proxy.endpoint("bomb", source="127.0.0.5")):
                        pass
    assert rejected.value.status_code == 503
