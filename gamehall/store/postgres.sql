-- Sent as one query, so it is one transaction, and a client that pauses holds no lock.
SELECT pg_advisory_xact_lock(hashtext('gamehall'));

DO $$ BEGIN IF to_regclass('gamehall.format') IS NULL THEN
    CREATE SCHEMA IF NOT EXISTS gamehall;
    CREATE TABLE gamehall.format AS SELECT 1 AS version;

    CREATE TABLE gamehall.nodes (
        id text PRIMARY KEY,
        url text NOT NULL,
        secret text NOT NULL,
        term bigint NOT NULL,
        expires timestamptz NOT NULL,
        playing jsonb NOT NULL
    );
    CREATE TABLE gamehall.rooms (
        id text PRIMARY KEY,
        game text NOT NULL,
        seq bigint NOT NULL,
        epoch bigint NOT NULL,
        owner text,
        clock float8 NOT NULL,
        updated float8 NOT NULL,
        expires float8,
        fault text,
        state bytea
    ) WITH (fillfactor = 50, toast_tuple_target = 8160);
    ALTER TABLE gamehall.rooms ALTER state SET STORAGE EXTERNAL; -- The nodes compress it.
    CREATE INDEX ON gamehall.rooms (expires) WHERE expires IS NOT NULL;
    CREATE TABLE gamehall.room_keys (
        key text PRIMARY KEY,
        room_id text NOT NULL REFERENCES gamehall.rooms ON DELETE CASCADE
    );
    CREATE INDEX ON gamehall.room_keys (room_id);
    CREATE TABLE gamehall.history (
        room_id text NOT NULL REFERENCES gamehall.rooms ON DELETE CASCADE,
        seq bigint NOT NULL,
        events bytea NOT NULL,
        PRIMARY KEY (room_id, seq)
    );
END IF; END $$;
