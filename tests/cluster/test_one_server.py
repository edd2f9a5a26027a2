"""While nothing fails, a client cannot tell the nodes from one server."""

from collections import Counter
from contextlib import AsyncExitStack, suppress

import orjson
import pytest
import trio
from trio_websocket import ConnectionClosed, ConnectionRejected

from algo.client import AlgoClient
from bombserver import client as bomb
from gamehall.client import Endpoint
from maw.client import SessionOver, connect
from tests.cluster.nodes import Cluster
from tests.crash.games import start_algo, start_maw, tavern
from tests.crash.load import under_load


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, postgres):
    """Four nodes, so that each player of a match can have their own."""
    with Cluster(tmp_path_factory.mktemp("cluster"), postgres, count=4) as cluster:
        yield cluster


async def test_whole_games_of_all_three_through_the_balancer(tmp_path, postgres):
    with Cluster(tmp_path, postgres) as cluster:
        async with under_load(cluster.url) as load, AsyncExitStack() as seats:
            endpoint = Endpoint(f"{cluster.url}/bomb")
            players = [
                await seats.enter_async_context(bomb.join(endpoint, "ring", seat, alone="wait"))
                for seat in range(4)
            ]
            await pass_bombs(players, 60)
        assert load.tally["algo games"] >= 3 and load.tally["maw games"] >= 3
        assert set(load.tally) == {"algo actions", "algo games", "maw actions", "maw games"}
        assert all(cluster.rooms_of(node) for node in cluster.nodes)
        assert '"level"' not in cluster.log()


async def pass_bombs(players, passes):
    """Ends when each bomb has one holder, and all see the same scores."""

    async def listen(player):
        while True:
            await player.receive()

    async def settled(condition):
        with trio.fail_after(60):
            while not condition():
                await trio.sleep(0.005)

    def one_holder_each():
        return sorted(held for player in players for held in player.held) == [0, 1, 2]

    async with trio.open_nursery() as nursery:
        for player in players:
            nursery.start_soon(listen, player)
        for count in range(passes):
            await settled(one_holder_each)
            [holder] = [player for player in players if count % 3 in player.held]
            await holder.move(count % 3, "R1")
        await settled(lambda: one_holder_each() and all(p.board == holder.board for p in players))
        nursery.cancel_scope.cancel()
    assert {row.name for row in holder.board} == {player.name for player in players}
    assert all(row.score for row in holder.board)


@pytest.mark.parametrize(("room", "crowd"), [(None, 4), ("friends", 4), (None, 40)])
async def test_players_who_reach_different_nodes_at_once_meet_in_fours(cluster, room, crowd):
    seats = []

    async def play(node):
        async with connect(node.endpoint("maw")) as client:
            await client.join(room=room)
            await client.until(lambda: client.phase == "hero_select")
            seats.append((client.match_id, client.player_id))

    with trio.fail_after(60):
        async with trio.open_nursery() as nursery:
            for number in range(crowd):
                nursery.start_soon(play, cluster.nodes[number % 4])
    assert len(set(seats)) == crowd
    assert set(Counter(match_id for match_id, _ in seats).values()) == {4}


async def test_four_sockets_that_only_connect_to_four_nodes_start_one_match(cluster):
    async with AsyncExitStack() as stack:
        clients = [
            await stack.enter_async_context(connect(node.endpoint("maw"), path="/"))
            for node in cluster.nodes
        ]
        with trio.fail_after(60):
            for client in clients:
                await client.until(lambda client=client: client.phase == "hero_select")
        assert len({client.match_id for client in clients}) == 1


async def test_reconnect_works_through_any_node_and_replaces_the_old_socket(cluster):
    async with AsyncExitStack() as stack:
        client = await stack.enter_async_context(connect(cluster.nodes[0].endpoint("maw")))
        await start_maw(client)
        for node in [*cluster.nodes[1:], cluster.nodes[0]]:
            old, client = client, await stack.enter_async_context(connect(node.endpoint("maw")))
            await client.reconnect(old.token)
            assert tavern(client) == tavern(old)
            with pytest.raises(SessionOver, match="replaced"):
                await old.until(lambda: False)
            await client.act("FREEZE")
        assert cluster.owner_of(client.match_id) is cluster.nodes[0]


async def test_one_client_can_go_from_match_to_match_for_as_long_as_it_likes(cluster):
    matches = []
    for node in cluster.nodes:
        async with connect(node.endpoint("maw")) as player:
            matches.append((await player.join(bots=3))["match_id"])
    async with connect(cluster.nodes[0].endpoint("maw")) as watcher:
        for match_id in matches * 5:
            await watcher.spectate(match_id=match_id)
            assert watcher.match_id == match_id


async def test_a_named_table_is_the_same_on_every_node(cluster):
    async with AsyncExitStack() as seats:
        players = [
            await seats.enter_async_context(bomb.join(node.endpoint("bomb"), "t", alone="wait"))
            for node in cluster.nodes
        ]
        await pass_bombs(players, 12)


async def test_the_public_table_fills_from_every_node_and_then_the_next_one(cluster):
    async with AsyncExitStack() as seats:
        sizes = []
        for number in range(36):
            endpoint = cluster.nodes[(number + number // 32) % 4].endpoint("bomb")
            board = (await seats.enter_async_context(bomb.join(endpoint))).board
            sizes.append(sum(not row.name.startswith("Bot") for row in board))
        assert sizes == [*range(1, 33), *range(1, 5)]

        async with Endpoint(cluster.url) as home:
            with trio.fail_after(60):
                while await playing(home, "bomb") != 36:
                    await trio.sleep(0.1)


async def playing(home, name):
    games = (await home.request("GET", "/api/hall")).json()["games"]
    return next(game["playing"] for game in games if game["name"] == name)


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("GET", "", None),
        ("GET", "?details", None),
        ("GET", "?x=%E2%82%AC&y=%ff+%0d%0a", None),
        ("HEAD", "", None),
        ("GET", "/history", None),
        ("POST", "/stay", None),
        ("POST", "/register", None),
        ("POST", "/attack", b"\xff{"),
    ],
)
async def test_a_relayed_request_gets_the_owners_own_answer(cluster, method, path, body):
    owner, other, *_ = cluster.nodes
    async with owner.endpoint("algo") as direct, other.endpoint("algo") as relayed:
        room, (player, _) = await start_algo(direct)
        headers = {"cookie": f"other=caf\xe9; {player.headers['cookie']}", "x-empty": ""}
        replies = [
            await endpoint.request(method, f"/api/v1/room/{room}{path}", body, headers=headers)
            for endpoint in (direct, relayed)
        ]
    for reply in replies:
        reply.headers.pop("date", None)
    assert replies[0] == replies[1] and replies[0].status < 500


async def ending_of(endpoint, path, messages):
    try:
        async with endpoint.websocket(path) as socket:
            for message in messages:
                await socket.send_message(message)
            with suppress(ConnectionClosed), trio.fail_after(30):
                while True:
                    await socket.get_message()
            return socket.closed.code, socket.closed.reason
    except ConnectionRejected as rejected:
        return rejected.status_code, orjson.loads(rejected.body)


@pytest.mark.parametrize("message", ["nonsense", b"binary", "x" * 20_000], ids=len)
async def test_a_relayed_socket_is_closed_as_the_owner_would_close_it(cluster, message):
    owner, other, *_ = (node.endpoint("bomb") for node in cluster.nodes)
    async with bomb.join(owner, "closing"):
        direct = await ending_of(owner, "/room/closing/ws", [message])
        assert await ending_of(other, "/room/closing/ws", [message]) == direct


async def test_algo_events_reach_a_player_on_any_node(cluster):
    async with AsyncExitStack() as stack:
        endpoints = [await stack.enter_async_context(n.endpoint("algo")) for n in cluster.nodes]
        players = [AlgoClient(endpoint) for endpoint in endpoints]
        room = await players[0].create_room(4)
        feeds = [await stack.enter_async_context(player.events(room)) for player in players]
        for player in players:
            await player.register(room)
        for player, feed in zip(players, feeds, strict=True):
            assert await feed.until("your_hand") == (await player.board(room))["your_hand"]
        assert (await ending_of(endpoints[1], f"/room/{'0' * 32}/ws", []))[0] == 404


async def test_the_balancer_keeps_the_metrics_to_itself(cluster):
    async with Endpoint(cluster.url) as home:
        assert (await home.request("GET", "/healthz")).status == 200
        assert (await home.request("GET", "/metrics")).status == 404
