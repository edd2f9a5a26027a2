"""A real server whose disk takes no more, with its log on that disk too."""

import resource
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import trio

from algo.bot import casual_move
from algo.client import AlgoClient
from gamehall import Chance, Refusal
from maw.client import connect
from tests.crash.load import SERVER_ENVIRONMENT, under_load
from tests.serving import Server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can shrink its disk")


@contextmanager
def files_cannot_grow(server):
    before = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, before[1]))
    yield
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, before)


@contextmanager
def the_disk_is_full(server):
    filler = Path(f"/proc/{server.process.pid}/root{server.data}/filler")
    with suppress(OSError), filler.open("wb", buffering=0) as file:
        for _ in range(2000):
            file.write(bytes(4096))
    assert shutil.disk_usage(filler.parent).free == 0
    yield
    filler.unlink()


def on_a_small_disk(folder):
    """Its data folder is a file system of 6 MB that only it can see."""
    (folder / "data").mkdir()
    mount = 'mount -t tmpfs -o size=6m tmpfs "$0" && exec "$@"'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, folder / "data"]
    if not shutil.which("unshare") or subprocess.run([*command, "true"], check=False).returncode:
        pytest.skip("this user may not mount a file system")
    command += [sys.executable, "-m", "gamehall"]
    return Server(folder, env=SERVER_ENVIRONMENT, command=command)


async def until_health_is(status, server):
    async with server.endpoint() as home:
        with trio.fail_after(60):
            while (await home.request("GET", "/healthz")).status != status:
                await trio.sleep(0.05)


async def suffer(shortage, server):
    async with under_load(server.url(), pace=0.02, concede_on=4) as load:
        with shortage(server):
            await until_health_is(503, server)
            with trio.fail_after(60):
                await load.tally.until_more("algo store_unavailable", 10)
        await load.progress()
        await until_health_is(200, server)
    assert server.stop() == 0


async def test_games_wait_out_a_file_size_limit(tmp_path):
    with Server(tmp_path, env=SERVER_ENVIRONMENT) as server:
        await suffer(files_cannot_grow, server)
    assert "the store works again" in server.log()


async def test_games_wait_out_a_full_disk(tmp_path):
    with on_a_small_disk(tmp_path) as server:
        await suffer(the_disk_is_full, server)
    assert "disk is full" in server.log()


async def test_a_move_that_cannot_be_stored_is_refused_and_nobody_sees_it(tmp_path):
    with Server(tmp_path) as server:
        async with server.endpoint("algo") as algo:
            players = AlgoClient(algo), AlgoClient(algo)
            room = await players[0].create_room(2)
            for player in players:
                await player.register(room)
            board, history = await players[0].board(room), await players[0].history(room)
            async with players[1].events(room) as events:
                with files_cannot_grow(server):
                    with pytest.raises(Refusal) as refused:
                        await players[0].play(room, casual_move(board, Chance.seeded(0)))
                    assert (refused.value.status, refused.value.code) == (503, "store_unavailable")
                    assert await players[0].board(room) == board
                    assert await players[0].history(room) == history
                    await until_health_is(503, server)
                    with trio.move_on_after(0.2):
                        pytest.fail(f"the other player heard {await events.next()}")
                await until_health_is(200, server)
                await players[0].resend()
                await events.until("attacked")
            assert len(await players[0].history(room)) == len(history) + 1


async def test_maw_says_that_a_refused_purchase_may_be_sent_again(tmp_path):
    heard, refused = [], trio.Event()

    def hear(message):
        heard.append(message)
        if message["type"] == "error":
            refused.set()

    with Server(tmp_path, env=SERVER_ENVIRONMENT) as server:
        async with server.endpoint("maw") as maw, connect(maw, on_message=hear) as client:
            await client.join(bots=3)
            await client.until(lambda: client.has_move)
            await client.act("SELECT_HERO", card_id=client.me["hero"]["card_id"])
            await client.until(lambda: client.phase == "recruit" and client.has_move)
            async with trio.open_nursery() as nursery:
                with files_cannot_grow(server):
                    nursery.start_soon(lambda: client.act("BUY", shop_slot=0))
                    await refused.wait()
                    assert client.me["hand"] == []
            assert len(client.me["hand"]) == 1
    errors = {(each["code"], each["retryable"]) for each in heard if each["type"] == "error"}
    assert errors == {("STORE_UNAVAILABLE", True)}
