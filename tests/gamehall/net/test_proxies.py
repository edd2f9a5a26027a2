"""Who the server takes a client to be."""

import socket

import pytest
import trio

from gamehall import Limits
from gamehall.net.front import listen
from gamehall.refusal import StartupError
from gamehall.testing import memory_hall
from tests.gamehall.net.halls import all_games, tcp_hall
from tests.gamehall.net.peer import Peer, dial, fetch, handshake, post, request

PROXY, STRANGER = "127.0.0.2", "127.0.0.3"
PROXIES = (PROXY, "10.0.0.0/8")
FORWARDED = {
    "X-Forwarded-For": "198.51.100.7",
    "X-Forwarded-Proto": "HTTPS",
    "X-Forwarded-Host": "games.example",
}


async def identity(hall, peer, headers):
    seen = (await fetch(hall, request(headers=headers), "echo", peer)).json()
    return seen["address"], seen["secure"], seen["host"]


def on_behalf_of(address):
    return {"X-Forwarded-For": address}


@pytest.mark.parametrize("proxies", [(), PROXIES])
async def test_forwarding_headers_from_anyone_but_a_trusted_proxy_count_for_nothing(proxies):
    forged = FORWARDED | {"Forwarded": "for=198.51.100.7;proto=https", "X-Real-IP": PROXY}
    async with tcp_hall(trusted_proxies=proxies) as hall:
        assert await identity(hall, STRANGER, forged) == (STRANGER, False, "hall.test")


async def test_a_trusted_proxy_speaks_for_each_request_by_itself():
    async with tcp_hall(trusted_proxies=PROXIES) as hall:
        assert await identity(hall, PROXY, FORWARDED) == ("198.51.100.7", True, "games.example")
        peer = await dial(hall, "echo", PROXY)
        await peer.ask(request(headers=FORWARDED))
        seen = (await peer.ask(request())).json()
        assert (seen["address"], seen["secure"], seen["host"]) == (PROXY, False, "hall.test")


@pytest.mark.parametrize(
    ("chain", "client"),
    [
        ("203.0.113.9, 198.51.100.7", "198.51.100.7"),
        ("10.0.0.1, 198.51.100.7", "198.51.100.7"),
        ("nonsense,,198.51.100.7", "198.51.100.7"),
        ("203.0.113.9, 198.51.100.7, 10.0.0.1,10.0.0.2", "198.51.100.7"),
        ("10.0.0.1, 10.0.0.2", "10.0.0.1"),
        ("203.0.113.9, unknown", PROXY),
        ("198.51.100.7:51234", "198.51.100.7"),
        ("::ffff:198.51.100.7, ::ffff:10.0.0.1", "198.51.100.7"),
        ("2001:DB8:0::1", "2001:db8::1"),
        ("[2001:db8::1]:51234", "2001:db8::1"),
        ("fe80::1%eth0", "fe80::1"),
    ],
)
async def test_the_client_is_the_nearest_hop_that_is_no_trusted_proxy(chain, client):
    async with tcp_hall(trusted_proxies=PROXIES) as hall:
        assert (await identity(hall, PROXY, on_behalf_of(chain)))[0] == client


async def test_what_a_client_put_in_front_of_a_proxys_headers_is_passed_over():
    forged = {name.lower(): "203.0.113.9" for name in FORWARDED}
    async with tcp_hall(trusted_proxies=PROXIES) as hall:
        seen = await identity(hall, PROXY, forged | FORWARDED)
        assert seen == ("198.51.100.7", True, "games.example")


@pytest.mark.parametrize("secret", [None, "right"])
@pytest.mark.parametrize("claim", ["", " 1", "wrong 1", "é 1", "None 1", "wrong"])
async def test_only_a_node_that_knows_the_secret_is_trusted_as_one(hall, secret, claim):
    hall.hall.front.gate.relay_secret = secret
    headers = FORWARDED | {"Gamehall-Relay": claim}
    assert await identity(hall, STRANGER, headers) == (STRANGER, False, "hall.test")


async def test_a_nodes_secret_is_kept_from_handlers(hall):
    hall.hall.front.gate.relay_secret = "right"
    reply = await fetch(hall, request(headers=FORWARDED | {"Gamehall-Relay": "right 1"}))
    assert reply.json()["address"] == "198.51.100.7"
    assert b"right" not in reply.body


async def test_behind_a_proxy_the_limits_per_address_follow_the_client():
    limits = Limits(connections_per_address=2, rooms_per_minute=1)
    async with tcp_hall(trusted_proxies=PROXIES, limits=limits) as hall:

        async def statuses(name, make, clients):
            asked = [make(on_behalf_of(f"198.51.100.{client}")) for client in clients]
            return [(await (await dial(hall, name, PROXY)).ask(data)).status for data in asked]

        def new_room(headers):
            return post(b'{"num_players": 2}', headers, "/api/v1/room")

        def upgrade(headers):
            return handshake(headers=headers)

        assert await statuses("echo", upgrade, [1, 1, 1, 2, 2]) == [101, 101, 503, 101, 101]
        assert await statuses("algo", new_room, [1, 1, 2]) == [200, 429, 200]


async def test_a_forged_address_is_no_way_round_a_limit():
    limits = Limits(connections_per_address=1)
    async with tcp_hall(trusted_proxies=PROXIES, limits=limits) as hall:
        for client, status in ("198.51.100.1", 101), (PROXY, 503):
            peer = await dial(hall, "echo", STRANGER)
            assert (await peer.ask(handshake(headers=on_behalf_of(client)))).status == status


@pytest.mark.parametrize(("peer", "refused"), [(PROXY, 0), (STRANGER, 100)])
async def test_clients_who_share_a_proxys_connection_share_no_rate(autojump_clock, peer, refused):
    async with memory_hall(*all_games(), trusted_proxies=PROXIES) as hall:
        peer = await dial(hall, "echo", peer)
        asked = [request(headers=on_behalf_of(f"198.51.100.{n % 30}")) for n in range(300)]
        statuses = [(await peer.ask(data)).status for data in asked]
        assert statuses.count(429) == pytest.approx(refused, rel=0.1)


async def test_the_addresses_of_one_ipv6_network_count_as_one(autojump_clock):
    async with memory_hall(*all_games(), limits=Limits(connections_per_address=1)) as hall:
        for address, status in ("2001:db8::1", 101), ("2001:db8::2", 503), ("2001:db8:0:1::", 101):
            peer = await dial(hall, "echo", address)
            assert (await peer.ask(handshake())).status == status


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")
async def test_a_server_on_every_ipv6_network_serves_ipv4_too(hall):
    listener = listen("::", 0, "port")
    async with trio.open_nursery() as nursery:
        nursery.start_soon(hall.hall.front.accept_from, listener, hall.hall.sites["echo"])
        async with await trio.open_tcp_stream("127.0.0.1", listener.getsockname()[1]) as stream:
            assert (await Peer(stream).ask(request())).json()["address"] == "127.0.0.1"
        nursery.cancel_scope.cancel()


async def test_a_port_that_is_taken_is_named_with_its_setting(hall):
    port = hall.ports["echo"]
    with pytest.raises(StartupError, match=rf"127.0.0.1:{port}: Address already in use\..*x\.port"):
        listen("127.0.0.1", port, "x.port")
