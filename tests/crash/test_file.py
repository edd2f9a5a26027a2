"""The SQLite file as an operator meets it: damaged, foreign, in use, and backed up."""

import os
import re
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
import trio

from algo.client import AlgoClient
from gamehall import Refusal
from gamehall.store.sqlite import FILE_NAME, FORMAT, Sqlite
from maw.client import Refused, connect
from tests.crash.games import play_algo, start_algo, start_maw, tavern
from tests.crash.load import SERVER_ENVIRONMENT, under_load
from tests.serving import Server, clean_environment

MANUAL = Path(__file__).parents[2] / "docs" / "storage.md"


def sql(file, statement, *values):
    with closing(sqlite3.connect(file, autocommit=True)) as connection:
        return connection.execute(statement, values).fetchall()


def refusal_to_start(data):
    command = [sys.executable, "-m", "gamehall", "serve", "algo"]
    command += ["--data", data, "--port", "0", "--algo-port", "0"]
    run = subprocess.run(
        command, env=clean_environment(), capture_output=True, text=True, timeout=60, check=False
    )
    assert (run.returncode, run.stdout) == (1, "")
    [line] = run.stderr.splitlines()
    return line


def of_a_newer_format(file):
    Sqlite.open(file.parent).close()
    sql(file, f"PRAGMA user_version = {FORMAT + 1}")


def left_by_a_newer_release_that_crashed(file):
    """Only the write-ahead log has the new number."""
    Sqlite.open(live := file.parent / "live").close()
    with closing(sqlite3.connect(live / FILE_NAME, autocommit=True)) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT + 1}")
        for name in (FILE_NAME, f"{FILE_NAME}-wal"):
            shutil.copy(live / name, file.parent)


def of_another_program(file):
    sql(file, "CREATE TABLE rooms (number)")


def of_text(file):
    file.write_text("Dear diary,\n" * 1000)


def cut_short(file):
    Sqlite.open(file.parent).close()
    os.truncate(file, 6000)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (of_a_newer_format, f"is in format {FORMAT + 1}"),
        (left_by_a_newer_release_that_crashed, f"is in format {FORMAT + 1}"),
        (of_another_program, "is another program's database"),
        (of_text, "not a database"),
        (cut_short, "malformed"),
    ],
)
def test_a_file_that_is_not_ours_to_use_is_refused_in_one_line_and_untouched(tmp_path, make, cause):
    make(file := tmp_path / FILE_NAME)
    before = {path: path.read_bytes() for path in tmp_path.glob(f"{FILE_NAME}*")}
    line = refusal_to_start(tmp_path)
    assert str(file) in line and cause in line
    assert {path: path.read_bytes() for path in before} == before


def test_a_data_folder_that_is_a_file_is_refused_in_one_line(tmp_path):
    (tmp_path / "data").write_text("mine")
    assert str(tmp_path / "data") in refusal_to_start(tmp_path / "data")
    assert (tmp_path / "data").read_text() == "mine"


async def test_a_second_server_is_refused_and_the_first_plays_on(tmp_path):
    with Server(tmp_path) as server:
        async with server.endpoint("algo") as algo:
            room, players = await start_algo(algo)
            before = {path: path.read_bytes() for path in server.data.iterdir()}
            assert "Another server has" in refusal_to_start(server.data)
            assert {path: path.read_bytes() for path in server.data.iterdir()} == before
            assert (await play_algo(room, players))["winner"]


async def test_the_files_are_private_and_hold_no_token_or_cookie(tmp_path):
    command = ("sh", "-c", 'umask 0 && exec "$@"', "-", sys.executable, "-m", "gamehall")
    with Server(tmp_path, command=command) as server:
        async with server.endpoint("algo") as algo, server.endpoint("maw") as maw:
            room, players = await start_algo(algo)
            async with connect(maw) as client:
                await start_maw(client)
    files = list(server.data.iterdir())
    assert stat.S_IMODE(server.data.stat().st_mode) == 0o700
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}
    stored = b"".join(file.read_bytes() for file in files)
    assert room.encode() in stored and client.match_id.encode() in stored
    for token in (client.token, *(player.token for player in players)):
        assert token.encode() not in stored
        assert bytes.fromhex(token.replace("-", "")) not in stored


@pytest.mark.parametrize("state", [b"", b"\xff not JSON", b'{"seats": 7}'])
async def test_a_room_that_cannot_be_rebuilt_is_reported_and_kept_and_others_load(tmp_path, state):
    with Server(tmp_path) as server:
        async with server.endpoint("algo") as algo, server.endpoint("maw") as maw:
            (broken, players), sound = await start_algo(algo), await start_algo(algo)
            async with connect(maw) as client:
                await client.join()
                server.kill()
            file, rooms = server.data / FILE_NAME, (broken, client.match_id)
            sql(file, "UPDATE rooms SET state = ? WHERE id IN (?, ?)", state, *rooms)
            server.start()

            with pytest.raises(Refusal) as refused:
                await players[0].board(broken)
            assert refused.value.status == 500
            async with connect(maw) as other:
                with pytest.raises(Refused, match="INTERNAL"):
                    await other.reconnect(client.token)
                assert (await other.join())["match_id"] != client.match_id  # The queue goes on.
            assert (await play_algo(*sound))["winner"]
        assert server.stop() == 0
    assert sql(file, "SELECT state FROM rooms WHERE id IN (?, ?)", *rooms) == [(state,)] * 2
    reports = [line for line in server.log().splitlines() if "cannot be rebuilt" in line]
    assert all(any(room in line for line in reports) for room in rooms)


def back_up(data, backup):
    """With the manual's own lines."""
    [lines] = re.findall(r"```sh\n([^`]*VACUUM INTO[^`]*)```", MANUAL.read_text())
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    backup.parent.mkdir(parents=True, exist_ok=True)
    env = {"PATH": path, "DATA": str(data), "BACKUP": str(backup)}
    return subprocess.run(["sh", "-c", lines], env=env, check=False).returncode


async def test_the_backup_of_a_busy_server_deals_the_same_cards_on_another(tmp_path):
    copy = Server(tmp_path / "copy", env=SERVER_ENVIRONMENT)
    with Server(tmp_path / "first", env=SERVER_ENVIRONMENT) as server:
        async with (
            server.endpoint("algo") as algo,
            server.endpoint("maw") as maw,
            connect(maw) as client,
        ):
            room, players = await start_algo(algo, 3)
            await start_maw(client, turn=2)
            async with under_load(server.url(), concede_on=4) as load:
                backup = copy.data / FILE_NAME
                assert await trio.to_thread.run_sync(partial(back_up, server.data, backup)) == 0
                await load.progress()
            await play_algo(room, players)
            history = await players[0].history(room)
    assert "store is failing" not in server.log()
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert sql(backup, "PRAGMA integrity_check") == [("ok",)]

    with copy:
        async with copy.endpoint("algo") as algo, copy.endpoint("maw") as maw:
            players = [AlgoClient(algo, player.token) for player in players]
            await play_algo(room, players)
            assert await players[0].history(room) == history
            async with connect(maw) as returned:
                await returned.reconnect(client.token)
                assert tavern(returned) == tavern(client)


def test_a_backup_of_the_wrong_folder_fails(tmp_path):
    assert back_up(tmp_path, tmp_path / "backup") != 0
    assert list(tmp_path.iterdir()) == []
