"""A node takes another's word for who the client is. It must take nobody else's."""

import pytest

from algo.client import AlgoClient
from tests.cluster.nodes import Cluster
from tests.postgres import query

OVER_TLS = {"x-forwarded-proto": "https"}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, postgres):
    """Loopback is no trusted proxy here."""
    env = {
        "GAMEHALL_TRUSTED_PROXIES": "192.0.2.1",
        "GAMEHALL_LIMITS_MESSAGES_PER_SECOND": "20",
    }
    with Cluster(tmp_path_factory.mktemp("cluster"), postgres, count=2, **env) as cluster:
        yield cluster


def secret_of(cluster, node):
    sql = "SELECT secret FROM gamehall.nodes WHERE rtrim(url, '/') = %s"
    return query(cluster.database, sql, node.url())[0][0]


async def is_believed(owner, entry, headers):
    """Whether the owner takes a client of `entry` to have come over TLS, as its cookie shows."""
    async with owner.endpoint("algo") as direct, entry.endpoint("algo") as endpoint:
        room = await AlgoClient(direct).create_room(2)
        reply = await endpoint.request("POST", f"/api/v1/room/{room}/register", headers=headers)
    assert reply.status == 204
    return "Secure" in reply.headers["set-cookie"]


async def test_only_the_secret_of_the_node_that_is_reached_is_believed(cluster):
    owner, other = cluster.nodes
    right, others = secret_of(cluster, owner), secret_of(cluster, other)
    for entry in (owner, other):
        assert not await is_believed(owner, entry, OVER_TLS)
        for wrong in ("", "1", " 1", "None 1", f"{right[:-1]} 1", "caf\xe9 x"):
            assert not await is_believed(owner, entry, OVER_TLS | {"gamehall-relay": wrong})
    assert not await is_believed(owner, owner, OVER_TLS | {"gamehall-relay": f"{others} 1"})
    assert not await is_believed(owner, other, OVER_TLS | {"gamehall-relay": f"{right} 1"})

    assert await is_believed(owner, owner, OVER_TLS | {"gamehall-relay": f"{right} 1"})
    assert await is_believed(owner, other, OVER_TLS | {"gamehall-relay": f"{others} 1"})


async def test_a_client_is_limited_on_its_own_connection_and_not_on_the_relays(cluster):
    owner, other = cluster.nodes
    async with owner.endpoint("algo") as direct:
        path = f"/api/v1/room/{await AlgoClient(direct).create_room(2)}"
    for _ in range(10):
        async with other.endpoint("algo") as modest:
            for _ in range(30):
                assert (await modest.request("GET", path)).status == 200
    async with other.endpoint("algo") as greedy:
        headers = {"gamehall-relay": "guess 1"}
        for _ in range(2000):
            if (reply := await greedy.request("GET", path, headers=headers)).status != 200:
                break
    assert reply.status == 429


async def test_no_secret_is_in_an_answer_a_metric_or_a_log(cluster, postgres):
    owner, other = cluster.nodes
    async with owner.endpoint("algo") as direct, other.endpoint() as home:
        room = await AlgoClient(direct).create_room(2)
        paths = (f"/algo/api/v1/room/{room}", "/metrics", "/api/hall", "/healthz")
        said = repr([await home.request("GET", path) for path in paths]) + cluster.log()
    for secret in (postgres.password, secret_of(cluster, owner), secret_of(cluster, other)):
        assert secret not in said
