"""What only the shared store does: leases, epochs and races between nodes."""

import select
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psycopg
import pytest

from gamehall.refusal import StartupError
from gamehall.settings import Settings
from gamehall.store.backend import FORMAT, Elsewhere, Node, OutcomeUnknown, StoreError
from gamehall.store.postgres import LEASE_SECONDS, Postgres
from tests.gamehall.store.test_backends import write
from tests.postgres import query


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
def nodes(url):
    """They start at once on an empty database, and their leases end only when a test says."""
    with ThreadPoolExecutor(4) as pool:
        nodes = list(pool.map(Postgres.open, [Settings(database=url)] * 4))
    for node in nodes:
        node.renew(0, {})
    query(url, "UPDATE gamehall.nodes SET expires = 'infinity'")
    yield nodes
    for node in nodes:
        node.close()


def let_lapse(url, node, ago="1 second"):
    sql = "UPDATE gamehall.nodes SET expires = now() - %s::interval WHERE id = %s"
    query(url, sql, ago, node.node.id)
    # No lease ends in the database's first seconds.
    sql = "SELECT pg_sleep_until(pg_postmaster_start_time() + make_interval(secs => %s))"
    query(url, sql, LEASE_SECONDS)


def test_a_room_is_elsewhere_while_its_owner_has_a_lease(nodes):
    owner, other, *_ = nodes
    owner.write([write(keys_added=["key"])])
    for ask in (lambda: other.find("key"), lambda: other.claim("a")):
        with pytest.raises(Elsewhere) as elsewhere:
            ask()
        assert (elsewhere.value.room_id, elsewhere.value.owner) == ("a", owner.node)


def test_a_released_room_can_be_taken_at_once(nodes):
    owner, other, *_ = nodes
    owner.write([write()])
    owner.write([write(seq=2, release=True)])
    assert other.claim("a").seq == 2


def test_a_node_that_lost_its_room_can_write_nothing_even_with_a_new_lease(url, nodes):
    old, new, *_ = nodes
    old.write([write(keys_added=["key"])])
    let_lapse(url, old)
    row = new.claim("a")
    old.renew(1, {})
    assert old.write([write(seq=2, state=b"late", keys_dropped=["key"], history=b"late")]) == set()
    assert old.write([write(seq=2, release=True)]) == set()
    assert old.settle("a") is None
    assert (new.find("key"), new.history("a")) == ("a", [])
    assert new.write([write(seq=2, epoch=row.epoch)]) == {"a"}


def test_of_nodes_that_race_for_a_room_one_gets_it(url, nodes):
    dead, *rivals = nodes
    rooms = [f"room{number}" for number in range(30)]
    dead.write([write(room) for room in rooms])
    let_lapse(url, dead)

    def claim(node, room):
        with suppress(Elsewhere):
            return node.claim(room)

    with ThreadPoolExecutor(3) as pool:
        for room in rooms:
            assert len(list(filter(None, pool.map(claim, rivals, [room] * 3)))) == 1


def test_of_nodes_that_race_for_a_key_one_makes_its_room(url, nodes):
    def make(node, key):
        return node.write([write(node.node.id + key, contested_key=key, keys_added=[key])])

    with ThreadPoolExecutor(4) as pool:
        for key in map(str, range(30)):
            assert sum(map(len, pool.map(make, nodes, [key] * 4))) == 1
    assert query(url, "SELECT count(*) FROM gamehall.rooms") == [(30,)]


def test_a_room_that_stores_nothing_ends_with_its_release_or_its_node(url, nodes):
    owner, other, *_ = nodes
    owner.write([write(room, state=None, keys_added=[room]) for room in ("left", "asked", "swept")])
    owner.write([write("left", seq=2, state=None, release=True)])
    assert other.find("left") is None
    let_lapse(url, owner, "2 hours")
    assert other.claim("asked") is other.find("asked") is None
    assert other.sweep(0.0, 0.0) + other.sweep(0.0, 0.0) == 1
    assert query(url, "SELECT id FROM gamehall.rooms") == []


def test_settling_shuts_out_a_write_that_is_still_on_its_way(nodes):
    node = nodes[0]
    node.write([write()])
    assert node.settle("a").seq == 1
    assert node.write([write(seq=2)]) == set()


def cut_connections(url, where="true"):
    sql = f"""SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
              WHERE datname = current_database() AND application_name = 'gamehall' AND {where}"""
    return query(url, sql)


def test_a_connection_cut_while_idle_costs_no_write(url, nodes):
    nodes[0].write([write()])
    assert cut_connections(url)
    assert nodes[0].write([write(seq=2)]) == {"a"}


def test_a_connection_cut_during_a_write_leaves_its_outcome_to_be_settled(url, nodes):
    node = nodes[0]
    node.write([write()])
    with psycopg.connect(url) as blocker, ThreadPoolExecutor(1) as pool:
        blocker.execute("SELECT FROM gamehall.rooms FOR UPDATE")
        writing = pool.submit(node.write, [write(seq=2)])
        while not (cut_connections(url, "wait_event_type = 'Lock'") or writing.done()):
            time.sleep(0.01)
        assert isinstance(writing.exception(), OutcomeUnknown)
    assert node.settle("a").seq == 1


def test_a_database_that_takes_no_writes_refuses_them_for_certain(url, nodes):
    query(url, f"ALTER DATABASE {url.rpartition('/')[2]} SET default_transaction_read_only = on")
    for attempt in (nodes[0].probe, lambda: nodes[0].write([write()])):
        with pytest.raises(StoreError, match="read-only") as error:
            attempt()
        assert not isinstance(error.value, OutcomeUnknown)


def test_a_newer_format_is_refused_and_untouched(url, nodes):
    query(url, "UPDATE gamehall.format SET version = version + 1")
    with pytest.raises(StartupError, match=f"is in format {FORMAT + 1}"):
        Postgres.open(Settings(database=url))
    assert query(url, "TABLE gamehall.format") == [(FORMAT + 1,)]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("gamehall:", "gamehall:wrong", "password authentication failed"),
        ("/hall", "/missing", "does not exist"),
        ("gamehall:", "gamehall:%zz", "not valid"),
        ("/hall", "/?colour=", "not valid"),
    ],
)
def test_a_bad_url_is_refused_in_one_line_without_its_password(postgres, url, old, new, cause):
    with pytest.raises(StartupError, match=cause) as error:
        Postgres.open(Settings(database=url.replace(old, new)))
    assert "\n" not in str(error.value) and postgres.password not in str(error.value)


def test_calls_queued_for_a_silent_database_do_not_each_wait_for_it():
    with socket.create_server(("127.0.0.1", 0)) as mute:
        url = f"postgresql://127.0.0.1:{mute.getsockname()[1]}/hall"
        node = Postgres(url, Node("id", "url", "secret", 0))
        for _ in range(20):
            with pytest.raises(StoreError, match="timeout"):
                node.find("key")
        attempts = 0
        while select.select([mute], [], [], 0)[0]:
            mute.accept()[0].close()
            attempts += 1
    assert 1 <= attempts <= 3
