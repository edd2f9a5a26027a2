"""What every backend must do, on SQLite and on real PostgreSQL."""

import attrs
import pytest
import trio

from gamehall.metrics import Durations
from gamehall.settings import Settings
from gamehall.store import history
from gamehall.store.backend import SWEEP_ROOMS, StoreError, Write
from gamehall.store.postgres import Postgres
from gamehall.store.sqlite import Sqlite
from gamehall.store.store import Store

EVERY_BYTE = bytes(range(256))


@pytest.fixture(params=["sqlite", "postgres"])
def open_again(request, tmp_path):
    """Closes the last backend, and opens another on the same data."""
    opened = []
    url = request.param == "postgres" and request.getfixturevalue("postgres").new_database()

    def open_again():
        if opened:
            opened.pop().close()
        opened.append(Postgres.open(Settings(database=url)) if url else Sqlite.open(tmp_path))
        return opened[0]

    yield open_again
    opened.pop().close()


@pytest.fixture
def backend(open_again):
    return open_again()


def write(room_id="a", seq=1, **fields):
    return Write(room_id=room_id, seq=seq, **{"game": "g", "state": b"s", "time": 100.0} | fields)


def put_away(backend, *writes):
    """Make these rooms, and let them leave memory."""
    backend.write(writes)
    backend.write([attrs.evolve(each, seq=2, history=None, release=True) for each in writes])


def test_what_was_never_stored_is_not_found(backend):
    assert backend.find("key") is backend.claim("a") is backend.settle("a") is None
    assert backend.history("a") == []


def test_a_room_comes_back_byte_for_byte_after_reopening(open_again):
    state, clock = EVERY_BYTE * 4000, 0.1 + 0.2
    first = write(state=state, clock=clock, keys_added=["key"], history=EVERY_BYTE)
    assert open_again().write([first]) == {"a"}
    backend = open_again()
    row = backend.claim(backend.find("key"))
    assert (row.seq, row.clock, row.state, row.fault) == (1, clock, state, None)
    assert row.updated == first.time
    assert backend.history("a") == [EVERY_BYTE]
    assert backend.write([write(seq=2, epoch=row.epoch)]) == {"a"}


def test_a_write_replaces_the_state_and_adds_to_the_history(backend):
    for seq in range(1, 13):
        backend.write([write(seq=seq, state=b"%d" % seq, history=b"%d" % seq if seq % 3 else None)])
    assert backend.claim("a").state == b"12"
    assert backend.history("a") == [b"1", b"2", b"4", b"5", b"7", b"8", b"10", b"11"]


@pytest.mark.parametrize("seq", [1, 2, 4])
def test_a_write_out_of_sequence_changes_nothing_and_spoils_no_other(backend, seq):
    backend.write([write(keys_added=["old"])])
    backend.write([write(seq=2)])
    stray = write(seq=seq, state=b"x", keys_added=["new"], keys_dropped=["old"], history=b"x")
    assert backend.write([stray, write("b")]) == {"b"}
    assert (backend.find("old"), backend.find("new"), backend.history("a")) == ("a", None, [])
    assert backend.claim("a").state == b"s"


def test_a_write_does_not_bring_back_a_deleted_room(backend):
    assert backend.write([write(seq=5, keys_added=["key"], history=b"x")]) == set()
    assert backend.claim("a") is backend.find("key") is None


def test_a_contested_key_makes_one_room_until_it_is_let_go(backend):
    def contender(room_id):
        return write(room_id, contested_key="queue", keys_added=["queue", f"own {room_id}"])

    assert backend.write([contender("a")]) == {"a"}
    assert backend.write([contender("b")]) == set()
    assert backend.claim("b") is backend.find("own b") is None
    backend.write([write("a", seq=2, keys_dropped=["queue"])])
    assert backend.write([contender("c")]) == {"c"}
    assert (backend.find("queue"), backend.find("own a")) == ("c", "a")


def test_a_room_can_neither_take_nor_drop_the_key_of_another(backend):
    backend.write([write("a", keys_added=["key"]), write("b")])
    backend.write([write("b", seq=2, keys_added=["key"])])
    backend.write([write("b", seq=3, keys_dropped=["key"])])
    backend.drop_key("key", "b")
    assert backend.find("key") == "a"
    backend.drop_key("key", "a")
    assert backend.find("key") is None


def test_a_group_that_fails_stores_none_of_its_writes(backend):
    with pytest.raises(StoreError):
        backend.write([write("a", keys_added=["key"]), write("b", game=None)])
    assert backend.claim("a") is backend.find("key") is None
    assert backend.write([write("a")]) == {"a"}


def test_a_group_may_hold_thousands_of_rooms(backend):
    rooms = [f"room{number}" for number in range(3000)]
    group = [write(room, state=room.encode(), keys_added=[room], history=b"h") for room in rooms]
    assert backend.write(group) == set(rooms)
    assert backend.claim(backend.find("room2999")).state == b"room2999"


def test_settling_gives_the_last_write_and_lets_the_next_one_hold(backend):
    backend.write([write()])
    backend.write([write(seq=2)])
    row = backend.settle("a")
    assert row.seq == 2
    assert backend.write([write(seq=3, epoch=row.epoch)]) == {"a"}


def test_a_sweep_deletes_what_has_expired_with_its_keys_and_history(backend):
    put_away(
        backend,
        write("expired", expires=150.0, keys_added=["key"], history=b"h"),
        write("not yet", expires=250.0),
        write("never"),
        write("faulty", expires=150.0, fault="KeyError"),
    )
    assert backend.sweep(200.0, 0.0) == 1
    assert backend.claim("expired") is backend.find("key") is None
    assert backend.history("expired") == []
    assert backend.claim("not yet") and backend.claim("never")
    assert backend.claim("faulty").fault == "KeyError"


def test_a_sweep_deletes_untouched_rooms_a_batch_at_a_time(backend):
    put_away(backend, *(write(f"old{number}") for number in range(SWEEP_ROOMS + 1)))
    put_away(backend, write("recent", time=180.0))
    assert [backend.sweep(200.0, 150.0) for _ in range(3)] == [SWEEP_ROOMS, 1, 0]
    assert backend.claim("recent")


def test_a_sweep_spares_rooms_that_are_in_memory(backend):
    if backend.shared:
        backend.renew(0, {})
    backend.write([write("made", expires=150.0)])
    put_away(backend, write("claimed", expires=150.0))
    row = backend.claim("claimed")
    assert backend.sweep(200.0, 200.0) == 0
    backend.write([write("claimed", seq=3, epoch=row.epoch, release=True)])
    assert backend.sweep(200.0, 200.0) == 1


def test_a_probe_changes_nothing(open_again):
    backend = open_again()
    backend.write([write()])
    backend.probe()
    assert open_again().claim("a").seq == 1


async def test_rooms_that_commit_at_once_share_a_write(backend):
    store = Store(backend, groups := Durations())
    events = [b"", b"short", EVERY_BYTE * 100]

    async def commit_twice(room_id):
        assert await store.commit(write(room_id, history=history.pack(events[:2])))
        assert await store.commit(write(room_id, seq=2, history=history.pack(events[2:])))
        assert not await store.commit(write(room_id, seq=2))

    async with trio.open_nursery() as writer:
        writer.start_soon(store.run_writer)
        async with trio.open_nursery() as rooms:
            for number in range(100):
                rooms.start_soon(commit_twice, f"room{number}")
        writer.cancel_scope.cancel()
    assert sum(groups.counts) < 100
    assert await store.history("room42") == events
