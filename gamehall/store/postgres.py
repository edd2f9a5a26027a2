"""The shared store. Every call is whole statements, so a paused node holds no lock."""

import secrets
import select
import socket
import time
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs
import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.json import Jsonb

from gamehall.refusal import StartupError
from gamehall.settings import EVERY_NETWORK, Settings, http_url
from gamehall.store.backend import (
    FORMAT,
    SWEEP_ROOMS,
    Elsewhere,
    Node,
    OutcomeUnknown,
    Stored,
    StoreError,
    Write,
    newer_format,
)

LEASE_SECONDS = 5.0
RECONNECT_SECONDS = 0.25
"""For this long a failure to connect stands, so that a queue of calls does not time out in turn."""
_LEASE = f"interval '{LEASE_SECONDS} seconds'"
# Nobody could renew while the database was down, so its start renews every lease.
_ALIVE = f"greatest(nodes.expires, pg_postmaster_start_time() + {_LEASE}) > clock_timestamp()"
_ROW = "seq, epoch, clock, updated, state, fault"
_DEFAULTS = {
    "connect_timeout": 2,
    "tcp_user_timeout": 4000,
    "keepalives_idle": 2,
    "keepalives_interval": 1,
    "application_name": "gamehall",
}
_SESSION = """
SET statement_timeout = '3s';
SET search_path = gamehall;
SET default_transaction_isolation = 'read committed';
SELECT set_config('synchronous_commit', 'on', false)
WHERE current_setting('synchronous_commit') = 'off'
"""

_WRITE = """
WITH writes AS (
    SELECT * FROM unnest(
        %(room_id)s::text[], %(game)s::text[], %(seq)s::bigint[], %(epoch)s::bigint[],
        %(clock)s::float8[], %(time)s::float8[], %(expires)s::float8[], %(fault)s::text[],
        %(contested_key)s::text[], %(release)s::bool[], %(state)b::bytea[], %(history)b::bytea[]
    ) AS _(id, game, seq, epoch, clock, updated, expires, fault, key, release, state, events)
), won AS (
    INSERT INTO room_keys SELECT key, id FROM writes WHERE key IS NOT NULL ORDER BY key
    ON CONFLICT DO NOTHING RETURNING room_id
), made AS (
    INSERT INTO rooms
    SELECT id, game, seq, epoch, %(node)s, clock, updated, expires, fault, nullif(state, '')
    FROM writes WHERE seq = 1 AND (key IS NULL OR id IN (TABLE won))
    ON CONFLICT DO NOTHING RETURNING id
), changed AS (
    UPDATE rooms SET
        seq = w.seq, clock = w.clock, updated = w.updated, expires = w.expires, fault = w.fault,
        state = nullif(w.state, ''), owner = CASE WHEN NOT w.release THEN owner END
    FROM writes w
    WHERE (rooms.id, rooms.epoch, rooms.seq) = (w.id, w.epoch, w.seq - 1)
      AND NOT (w.release AND w.state = '')
    RETURNING rooms.id
), ended AS (
    DELETE FROM rooms USING writes w
    WHERE (rooms.id, rooms.epoch) = (w.id, w.epoch) AND w.release AND w.state = ''
    RETURNING rooms.id
), held AS (
    TABLE made UNION ALL TABLE changed
), dropped AS (
    DELETE FROM room_keys
    USING unnest(%(keys_dropped)s::text[], %(keys_dropped_by)s::text[]) AS k(key, id)
    WHERE (room_keys.key, room_id) = (k.key, k.id) AND id IN (TABLE held)
), added AS (
    INSERT INTO room_keys
    SELECT * FROM unnest(%(keys_added)s::text[], %(keys_added_by)s::text[]) AS k(key, id)
    WHERE id IN (TABLE held) ON CONFLICT DO NOTHING
), recorded AS (
    INSERT INTO history SELECT id, seq, events FROM writes WHERE events <> '' AND id IN (TABLE held)
)
TABLE held UNION ALL TABLE ended
"""
_PLAIN_COLUMNS = (
    "room_id", "game", "seq", "epoch", "clock", "time", "expires", "fault", "contested_key",
    "release",
)  # fmt: skip

_OWNER = f"""
SELECT rooms.id, epoch, nodes.id, url, secret, term FROM rooms
LEFT JOIN nodes ON nodes.id = owner AND owner <> %(node)s AND {_ALIVE}
"""

# Locking the old owner's row puts this before or after its next renewal, never across it.
_CLAIM = f"""
WITH rival AS (
    SELECT {_ALIVE} AS alive FROM nodes
    WHERE id = (SELECT owner FROM rooms WHERE id = %(room)s) AND id <> %(node)s FOR SHARE
)
UPDATE rooms SET owner = %(node)s, epoch = epoch + 1
WHERE id = %(room)s AND epoch = %(epoch)s AND true NOT IN (TABLE rival)
RETURNING {_ROW}
"""

_RENEW = f"""
WITH renewed AS (
    INSERT INTO nodes VALUES (%(id)s, %(url)s, %(secret)s, %(term)s, now() + {_LEASE}, %(playing)s)
    ON CONFLICT (id) DO UPDATE
    SET term = excluded.term, expires = excluded.expires, playing = excluded.playing
)
SELECT id, playing FROM nodes WHERE id <> %(id)s AND {_ALIVE}
"""

_SWEEP = f"""
WITH forgotten AS (DELETE FROM nodes WHERE expires < now() - interval '1 hour')
DELETE FROM rooms WHERE id IN (
    SELECT id FROM rooms
    WHERE (state IS NULL OR fault IS NULL AND (expires < %(now)s OR updated < %(oldest)s))
      AND NOT EXISTS (SELECT FROM nodes WHERE nodes.id = owner)
    LIMIT {SWEEP_ROOMS} FOR UPDATE SKIP LOCKED
) RETURNING id
"""


class _Session:
    """One connection, made again when it has been lost."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._connection: psycopg.Connection[Any] | None = None
        self._failure, self._retry_at = "", 0.0

    def run(self, sql: str, **values: Any) -> list[Any]:
        connection = self.connection()
        try:
            cursor = connection.execute(sql.encode(), values or None)
            return cursor.fetchall() if cursor.description else []
        except psycopg.Error as error:
            # A server that is still there to report an error has rolled the statement back.
            kind = OutcomeUnknown if connection.closed else StoreError
            raise kind(_first_line(error)) from None

    def connection(self) -> psycopg.Connection[Any]:
        if self._connection is None or self._connection.closed or _hung_up(self._connection):
            self.close()
            if time.monotonic() < self._retry_at:
                raise StoreError(self._failure)
            try:
                self._connection = _connect(self._url)
            except StoreError as error:
                self._failure, self._retry_at = str(error), time.monotonic() + RECONNECT_SECONDS
                raise
        return self._connection

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None


class Postgres:
    shared = True

    def __init__(self, url: str, node: Node) -> None:
        self.node = node
        self._writer, self._reader, self._lease = _Session(url), _Session(url), _Session(url)

    @classmethod
    def open(cls, settings: Settings) -> Postgres:
        """Makes the tables on first use. Raises `StartupError`."""
        assert settings.database
        session = _Session(settings.database)
        try:
            session.run(Path(__file__).with_suffix(".sql").read_text())
            [(version,)] = session.run("SELECT version FROM format")
            if version > FORMAT:
                raise newer_format("The database", version)
            url = settings.node_url or http_url(_own_host(settings, session), settings.port)
        except StoreError as error:
            raise StartupError(f"Cannot use the database: {error}") from None
        finally:
            session.close()
        return cls(settings.database, Node(secrets.token_hex(8), url, secrets.token_hex(32), 0))

    def renew(self, term: int, playing: Mapping[str, int]) -> dict[str, dict[str, int]]:
        """Extend this node's lease. Gives the other live nodes, with how many play on each."""
        node = attrs.asdict(self.node) | {"term": term}
        return dict(self._lease.run(_RENEW, **node, playing=Jsonb(playing)))

    def write(self, writes: Sequence[Write]) -> set[str]:
        values = {name: [getattr(write, name) for write in writes] for name in _PLAIN_COLUMNS}
        for name in ("clock", "time", "expires"):  # psycopg refuses a list of mixed types.
            values[name] = [value if value is None else float(value) for value in values[name]]
        # Nodes can be added and the database cannot, so the nodes do the compressing.
        values["state"] = [b"" if w.state is None else zlib.compress(w.state, 1) for w in writes]
        values["history"] = [write.history or b"" for write in writes]
        for name in ("keys_added", "keys_dropped"):
            values[name] = [key for write in writes for key in getattr(write, name)]
            values[f"{name}_by"] = [w.room_id for w in writes for _ in getattr(w, name)]
        return {room_id for (room_id,) in self._writer.run(_WRITE, **values, node=self.node.id)}

    def settle(self, room_id: str) -> Stored | None:
        # The lost statement may still be running. A new epoch waits for it, or else shuts it out.
        # Asking by owner, not by epoch, lets this be tried again if its own answer is lost.
        sql = f"""UPDATE rooms SET epoch = epoch + 1
                  WHERE id = %(room)s AND owner = %(node)s RETURNING {_ROW}"""
        rows = self._writer.run(sql, room=room_id, node=self.node.id)
        return _stored(*rows[0]) if rows else None

    def drop_key(self, key: str, room_id: str) -> None:
        sql = "DELETE FROM room_keys WHERE key = %(key)s AND room_id = %(room)s"
        self._writer.run(sql, key=key, room=room_id)

    def sweep(self, now: float, untouched_since: float) -> int:
        return len(self._writer.run(_SWEEP, now=now, oldest=untouched_since))

    def probe(self) -> None:
        self._writer.run("UPDATE format SET version = version")

    def find(self, key: str) -> str | None:
        found = self._unowned("rooms.id = (SELECT room_id FROM room_keys WHERE key = %(by)s)", key)
        return found[0] if found else None

    def claim(self, room_id: str) -> Stored | None:
        while found := self._unowned("rooms.id = %(by)s", room_id):
            for row in self._reader.run(_CLAIM, room=room_id, epoch=found[1], node=self.node.id):
                if (stored := _stored(*row)).state is not None:
                    return stored
                # A room that stored nothing died with its node.
                self._reader.run("DELETE FROM rooms WHERE id = %(room)s", room=room_id)
        return None

    def history(self, room_id: str) -> list[bytes]:
        sql = "SELECT events FROM history WHERE room_id = %(room)s ORDER BY seq"
        return [events for (events,) in self._reader.run(sql, room=room_id)]

    def close(self) -> None:
        self._writer.close()
        self._reader.close()
        self._lease.close()

    def _unowned(self, where: str, by: str) -> tuple[str, int] | None:
        """A room's id and epoch. Raises `Elsewhere` if another live node has it."""
        rows = self._reader.run(f"{_OWNER} WHERE {where}", by=by, node=self.node.id)
        for room_id, epoch, *owner in rows:
            if owner[0]:
                raise Elsewhere(room_id, Node(*owner))
            return room_id, epoch
        return None


def _connect(url: str) -> psycopg.Connection[Any]:
    try:
        options: dict[str, Any] = _DEFAULTS | conninfo_to_dict(url)
        connection = psycopg.connect(autocommit=True, **options)
        connection.execute(_SESSION)
    except psycopg.ProgrammingError:  # Its message may quote the password.
        raise StoreError("the URL is not valid") from None
    except psycopg.Error as error:
        raise StoreError(_first_line(error)) from None
    return connection


def _stored(seq: int, epoch: int, clock: float, updated: float, state: Any, fault: Any) -> Stored:
    return Stored(seq, epoch, clock, updated, state and zlib.decompress(state), fault)


def _own_host(settings: Settings, session: _Session) -> str:
    """On every network, the address that reaches the database is the best guess for the nodes."""
    if settings.host not in EVERY_NETWORK:
        return settings.host
    with socket.socket(fileno=socket.dup(session.connection().fileno())) as connected:
        return "127.0.0.1" if connected.family == socket.AF_UNIX else connected.getsockname()[0]


def _hung_up(connection: psycopg.Connection[Any]) -> bool:
    """Noticing this before a write, and not during it, keeps that write's outcome known."""
    poll = select.poll()
    poll.register(connection.fileno(), select.POLLIN)
    return bool(poll.poll(0))


def _first_line(error: psycopg.Error) -> str:
    return str(error).partition("\n")[0]
