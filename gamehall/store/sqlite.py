"""The default store: one SQLite file. `docs/storage.md` describes the format."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import batched, chain
from pathlib import Path
from typing import Any, Self

import orjson

from gamehall.refusal import StartupError
from gamehall.store.backend import (
    FORMAT,
    SWEEP_ROOMS,
    OutcomeUnknown,
    Stored,
    StoreError,
    Write,
    newer_format,
)

FILE_NAME = "gamehall.sqlite3"
APPLICATION_ID = int.from_bytes(b"Hall")

_SCHEMA = f"""
BEGIN;
CREATE TABLE rooms (
    id TEXT PRIMARY KEY,
    game TEXT NOT NULL,
    seq INTEGER NOT NULL,
    clock REAL NOT NULL,
    updated REAL NOT NULL,
    expires REAL,
    fault TEXT,
    state BLOB NOT NULL
);
CREATE INDEX rooms_by_expiry ON rooms (expires) WHERE expires IS NOT NULL;
CREATE TABLE room_keys (
    key TEXT PRIMARY KEY,
    room_id TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX keys_by_room ON room_keys (room_id);
CREATE TABLE history (
    room_id TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    events BLOB NOT NULL,
    PRIMARY KEY (room_id, seq)
);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Sqlite:
    shared = False

    def __init__(
        self, writer: sqlite3.Connection, reader: sqlite3.Connection, held: ExitStack
    ) -> None:
        self._writer, self._reader, self._held = writer, reader, held
        self._in_use: set[str] = set()
        writer.execute("PRAGMA synchronous = FULL")
        writer.execute("PRAGMA fullfsync = ON")  # On macOS a plain sync stops at the disk's cache.
        writer.execute("PRAGMA foreign_keys = ON")
        writer.execute("PRAGMA cache_size = -32768")  # KiB. A row is read before it is replaced.
        if not writer.execute("PRAGMA user_version").fetchone()[0]:
            writer.executescript(_SCHEMA)

    @classmethod
    def in_memory(cls) -> Self:
        held = ExitStack()
        connection = held.enter_context(_connect(":memory:"))
        return cls(connection, connection, held)

    @classmethod
    def open(cls, folder: Path) -> Sqlite:
        """Raises `StartupError`, leaving the file as it was, unless it is ours to use."""
        file = folder / FILE_NAME
        try:
            with ExitStack() as held:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                lock = os.open(f"{file}.lock", os.O_CREAT | os.O_RDWR, 0o600)
                held.callback(os.close, lock)
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if not file.exists():
                    file.touch(mode=0o600)
                _check_format(file)
                writer = held.enter_context(_connect(file))
                writer.execute("PRAGMA journal_mode = WAL")
                backend = cls(writer, held.enter_context(_connect(file)), held)
                backend._held = held.pop_all()
                return backend
        except BlockingIOError:
            raise StartupError(f"Another server has {file} open. Stop it, or set data.") from None
        except (OSError, sqlite3.Error) as error:
            raise StartupError(f"Cannot open {file}: {error}.") from None

    def write(self, writes: Sequence[Write]) -> set[str]:
        with self._transaction():
            held = self._holding(writes)
            writes = [write for write in writes if write.room_id in held]
            self._for_rows(
                """INSERT INTO rooms VALUES {} ON CONFLICT (id) DO UPDATE SET
                   seq = excluded.seq, clock = excluded.clock, updated = excluded.updated,
                   expires = excluded.expires, fault = excluded.fault, state = excluded.state""",
                [
                    (w.room_id, w.game, w.seq, w.clock, w.time, w.expires, w.fault, w.state)
                    for w in writes
                ],
            )
            self._for_rows(
                """DELETE FROM room_keys WHERE key IN (SELECT key FROM (VALUES {})
                   JOIN room_keys ON key = column1 AND room_id = column2)""",
                [(key, write.room_id) for write in writes for key in write.keys_dropped],
            )
            self._for_rows(
                "INSERT OR IGNORE INTO room_keys VALUES {}",
                [(key, write.room_id) for write in writes for key in write.keys_added],
            )
            self._for_rows(
                "INSERT INTO history VALUES {}",
                [(write.room_id, write.seq, write.history) for write in writes if write.history],
            )
        self._in_use.update([write.room_id for write in writes if write.seq == 1])
        self._in_use.difference_update([write.room_id for write in writes if write.release])
        return held

    def _holding(self, writes: Sequence[Write]) -> set[str]:
        found = self._for_rows(
            """SELECT group_concat(column1) FROM (VALUES {})
               WHERE column2 = 1 + coalesce((SELECT seq FROM rooms WHERE id = column1), 0)
               AND NOT EXISTS (SELECT 1 FROM room_keys WHERE key = column3)""",
            [(write.room_id, write.seq, write.contested_key) for write in writes],
        )
        return {room_id for (ids,) in found if ids for room_id in ids.split(",")}

    def settle(self, room_id: str) -> Stored | None:
        return _stored(self._writer, room_id)

    def drop_key(self, key: str, room_id: str) -> None:
        _run(self._writer, "DELETE FROM room_keys WHERE key = ? AND room_id = ?", key, room_id)

    def sweep(self, now: float, untouched_since: float) -> int:
        # Only a host who has set `keep_days` pays for a scan.
        untouched = "OR updated < ?2" if untouched_since else "AND ?2 = 0"
        doomed = f"""SELECT id FROM rooms WHERE fault IS NULL AND (expires < ?1 {untouched})
                     AND id NOT IN (SELECT value FROM json_each(?3))"""
        sql = f"DELETE FROM rooms WHERE id IN ({doomed} LIMIT {SWEEP_ROOMS}) RETURNING id"
        in_use = orjson.dumps(list(self._in_use)).decode()
        return len(_run(self._writer, sql, now, untouched_since, in_use))

    def probe(self) -> None:
        _run(self._writer, f"PRAGMA user_version = {FORMAT}")

    def find(self, key: str) -> str | None:
        rows = _run(self._reader, "SELECT room_id FROM room_keys WHERE key = ?", key)
        return rows[0][0] if rows else None

    def claim(self, room_id: str) -> Stored | None:
        if stored := _stored(self._reader, room_id):
            self._in_use.add(room_id)
        return stored

    def history(self, room_id: str) -> list[bytes]:
        sql = "SELECT events FROM history WHERE room_id = ? ORDER BY seq"
        return [events for (events,) in _run(self._reader, sql, room_id)]

    def close(self) -> None:
        self._held.close()

    def _for_rows(self, sql: str, rows: Sequence[tuple[Any, ...]]) -> list[Any]:
        """One statement for many rows: after each statement, this thread queues for the GIL."""
        found = []
        for batch in batched(rows, 500, strict=False):
            marks = ",".join([f"({','.join('?' * len(batch[0]))})"] * len(batch))
            found += _run(self._writer, sql.format(marks), *chain.from_iterable(batch))
        return found

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            _run(self._writer, "BEGIN IMMEDIATE")
            yield
            try:
                _run(self._writer, "COMMIT")
            except StoreError as error:
                raise OutcomeUnknown(str(error)) from error
        finally:
            if self._writer.in_transaction:
                _run(self._writer, "ROLLBACK")


def _connect(target: Path | str) -> closing[sqlite3.Connection]:
    options: dict[str, Any] = {"autocommit": True, "check_same_thread": False, "timeout": 1.0}
    return closing(sqlite3.connect(target, uri=str(target).startswith("file:"), **options))


def _check_format(file: Path) -> None:
    with _connect(f"{file.absolute().as_uri()}?mode=ro") as connection:
        application, version, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_schema)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    if application != APPLICATION_ID and (tables or version):
        raise StartupError(f"{file} is another program's database. Move it, or set data.")
    if version > FORMAT:
        raise newer_format(file, version)


def _run(connection: sqlite3.Connection, sql: str, *values: Any) -> list[Any]:
    try:
        return connection.execute(sql, values).fetchall()
    except sqlite3.Error as error:
        raise StoreError(str(error)) from error


def _stored(connection: sqlite3.Connection, room_id: str) -> Stored | None:
    sql = "SELECT seq, 0, clock, updated, state, fault FROM rooms WHERE id = ?"
    rows = _run(connection, sql, room_id)
    return Stored(*rows[0]) if rows else None
