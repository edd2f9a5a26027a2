"""Nodes and the database fail under load, with the witnesses of the crash tests playing."""

import os
import signal
from contextlib import contextmanager

import pytest
import trio
from trio.to_thread import run_sync

from algo.bot import casual_move
from algo.client import AlgoClient
from algo.rules.commands import Attack
from bombserver import client as bomb
from gamehall import Chance, Refusal
from tests.cluster.nodes import Cluster
from tests.crash.games import start_algo
from tests.crash.load import under_load
from tests.postgres import query


@pytest.fixture
def cluster(tmp_path, postgres):
    with Cluster(tmp_path, postgres) as cluster:
        yield cluster


def load_on(cluster):
    return under_load(cluster.url, pace=0.03, concede_on=5)


async def eventually(condition):
    with trio.fail_after(60):
        while not (outcome := await run_sync(condition)):
            await trio.sleep(0.1)
    return outcome


def games_on(cluster, node, load):
    """The load's games that the node owns and that have some way to go."""
    playing = {witness.room for witness in load.playing[:] if witness.is_midway}
    return {room: game for room, game in cluster.rooms_of(node).items() if room in playing}


async def owner_of_both_games(cluster, load):
    def find():
        for node in cluster.nodes:
            if len(set((rooms := games_on(cluster, node, load)).values())) == 2:
                return node, set(rooms)
        return None

    return await eventually(find)


async def until_taken_over(cluster, node, rooms):
    await eventually(lambda: not rooms & cluster.rooms_of(node).keys())


@contextmanager
def paused(*process_ids):
    for process_id in process_ids:
        os.kill(process_id, signal.SIGSTOP)
    try:
        yield
    finally:
        for process_id in process_ids:
            os.kill(process_id, signal.SIGCONT)


async def test_the_games_of_a_killed_owner_go_on_elsewhere(cluster):
    async with load_on(cluster) as load:
        owner, rooms = await owner_of_both_games(cluster, load)
        owner.kill()
        await until_taken_over(cluster, owner, rooms)
        await run_sync(owner.start)
        await load.progress(50)
    assert load.tally["algo repeated"] + load.tally["maw repeated"]


async def test_one_request_is_enough_to_get_a_dead_nodes_room_and_its_table_is_made_anew(cluster):
    owner, other, _ = cluster.nodes
    async with owner.endpoint("algo") as direct, other.endpoint("algo") as endpoint:
        room, (player, _) = await start_algo(direct)
        move = casual_move(await player.board(room), Chance.seeded(0))
        async with bomb.join(owner.endpoint("bomb"), "table", bombs=5):
            owner.kill()
        await AlgoClient(endpoint, player.token).play(room, move)
        assert cluster.owner_of(room) is other
    async with bomb.join(other.endpoint("bomb"), "table") as newcomer:
        assert len(newcomer.statuses) == 3


async def test_an_owner_that_wakes_after_its_lease_harms_no_game(cluster):
    async with load_on(cluster) as load:
        owner, rooms = await owner_of_both_games(cluster, load)
        with paused(owner.process.pid):
            await until_taken_over(cluster, owner, rooms)
            await load.progress()
        await eventually(lambda: "the lease ran out" in owner.log())
        await eventually(lambda: games_on(cluster, owner, load))  # It takes new games again.
    assert load.tally["maw repeated"]


async def test_a_paused_owner_holds_no_lock_and_on_waking_acknowledges_nothing(cluster):
    owner, other, _ = cluster.nodes
    async with owner.endpoint("algo") as direct, other.endpoint("algo") as endpoint:
        room, (first, second) = await start_algo(direct)
        value = (await second.board(room))["your_hand"][0]
        right, wrong = Attack(2, 1, value), Attack(2, 1, (value + 2) % 24)
        elsewhere = AlgoClient(endpoint, first.token)

        async def guess_right_too_late():
            with pytest.raises(Refusal, match=r"turn|moved"):
                await first.play(room, right)

        async def read_the_truth():
            assert (await second.board(room))["current_turn"] == 2

        async with trio.open_nursery() as nursery:
            with paused(owner.process.pid):
                nursery.start_soon(guess_right_too_late)
                await elsewhere.board(room)
                assert await elsewhere.play(room, wrong) is False
                nursery.start_soon(read_the_truth)
                sql = "SELECT FROM pg_stat_activity WHERE state LIKE 'idle in transaction%'"
                assert query(cluster.database, sql) == []
        attacks = [detail for name, detail in await first.history(room) if name == "attacked"]
        assert [attack["guess"] for attack in attacks] == [wrong.guess]


async def health_of(cluster):
    statuses = set()
    for node in cluster.nodes:
        async with node.endpoint() as home:
            statuses.add((await home.request("GET", "/healthz")).status)
    return statuses


async def until_health_is(status, cluster):
    with trio.fail_after(60):
        while await health_of(cluster) != {status}:
            await trio.sleep(0.1)


@pytest.mark.parametrize(("crash", "seconds"), [(False, 0), (True, 6)], ids=["short", "crash"])
async def test_games_wait_for_a_database_that_restarts(cluster, postgres, crash, seconds):
    async with load_on(cluster) as load:
        await run_sync(lambda: postgres.stop(crash=crash))
        try:
            await until_health_is(503, cluster)
            await trio.sleep(seconds)
        finally:
            postgres.start()
        await load.progress(50)
        await until_health_is(200, cluster)
    assert load.tally["algo store_unavailable"]


async def test_games_wait_for_a_database_that_has_gone_silent(cluster, postgres):
    sql = "SELECT pid FROM pg_stat_activity WHERE application_name = 'gamehall'"
    async with load_on(cluster) as load:
        await load.progress(100)
        sessions = [process_id for (process_id,) in query(cluster.database, sql)]
        with paused(postgres.process.pid, *sessions):
            await until_health_is(503, cluster)
        await load.progress(50)
        await until_health_is(200, cluster)


async def test_database_connections_cut_in_the_middle_of_commits_lose_nothing(cluster):
    sql = """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
             WHERE application_name = 'gamehall' AND state = 'active'"""
    async with under_load(cluster.url, concede_on=5) as load:
        cuts = 0
        with trio.fail_after(120):
            while cuts < 30:
                cuts += len(await run_sync(query, cluster.database, sql))
        await load.progress()


async def test_a_rolling_restart_hands_rooms_over_at_once_and_ends_no_game(cluster):
    async with load_on(cluster) as load:
        for node in cluster.nodes:
            await eventually(lambda node=node: games_on(cluster, node, load))
            assert await run_sync(node.stop) == 0
            assert not games_on(cluster, node, load)
            await run_sync(node.start)
        await load.progress(50)
    assert '"level"' not in cluster.log()
