"""The Dockerfile, built for real. It takes root, buildah and debootstrap, and a few minutes."""

import os
import shutil
import subprocess
import sys

import pytest
import trio

from algo.bot import casual_move
from algo.client import AlgoClient
from gamehall import Chance
from tests.deploy.image import Buildah, Container
from tests.deploy.machine import ROOT, copy_source, run

pytestmark = pytest.mark.timeout(900)


@pytest.fixture(scope="module")
def new_container(tmp_path_factory):
    for program in ("buildah", "debootstrap"):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    if os.geteuid() != 0:
        pytest.skip("building the image's base takes root")
    if sys.base_prefix == "/usr":
        pytest.skip("the image's base needs a Python that has a folder of its own")
    folder = tmp_path_factory.mktemp("image")
    buildah = Buildah(folder)
    buildah.make_base("localhost/base")
    buildah.build(copy_source(folder / "source"), "localhost/base", "localhost/gamehall")
    yield lambda home: Container(buildah, "localhost/gamehall", home, home / "volume")
    shutil.rmtree(folder)


def test_it_runs_as_pid_1_without_root_and_is_healthy_until_sigterm(new_container, tmp_path):
    with new_container(tmp_path) as container:
        assert container.status()["NSpid"][-1] == "1"
        assert set(container.status()["Uid"]) == {"10001"}
        kind, *check = container.config["Healthcheck"]["Test"]
        assert kind == "CMD"
        run(*container.exec(*check))
        run(*container.exec("python", "-c", "import gamehall.store.postgres"))

        # Not 127.0.0.1: a published port does not arrive there either.
        url = f"http://127.0.0.2:{container.ports['maw']}"
        assert "Accepted." in run(sys.executable, "-m", "tests.maw.accept", "--url", url, cwd=ROOT)

        assert container.stop() == 0
        assert subprocess.run(container.exec(*check), capture_output=True).returncode == 1


def test_a_game_goes_on_in_a_new_container_on_the_same_volume(new_container, tmp_path):
    chance, tokens = Chance.seeded(0), ("a" * 32, "b" * 32)

    async def begin(container):
        async with container.endpoint("algo") as endpoint:
            players = [AlgoClient(endpoint, token) for token in tokens]
            room = await players[0].create_room(2)
            for player in players:
                await player.register(room)
            await players[0].play(room, casual_move(await players[0].board(room), chance))
            return room, [await player.board(room) for player in players]

    async def finish(container, room, boards):
        async with container.endpoint("algo") as endpoint:
            players = [AlgoClient(endpoint, token) for token in tokens]
            assert [await player.board(room) for player in players] == boards
            while (board := await players[0].board(room))["winner"] is None:
                player = players[board["current_turn"] - 1]
                await player.play(room, casual_move(await player.board(room), chance))

    with new_container(tmp_path) as first:
        game = trio.run(begin, first)
        assert first.stop() == 0
    with new_container(tmp_path) as second:
        trio.run(finish, second, *game)
