"""The reference pages leave nothing out."""

import re

import pytest

import gamehall
from gamehall import Game, Rooms, Scene, Seat
from gamehall.testing import Rehearsal
from tests.deploy.machine import ROOT

FOR_THE_CORE = {"file", "forget", "take"}


async def test_every_metric_is_described(server):
    async with server.endpoint() as endpoint:
        exposed = (await endpoint.request("GET", "/metrics")).body.decode()
    page = (ROOT / "docs/deploying.md").read_text()
    described = re.findall(r"^\| `(gamehall_\w+)` \| (\w+)", page, re.MULTILINE)
    assert sorted(described) == sorted(re.findall(r"# TYPE (gamehall_\w+) (\w+)", exposed))


@pytest.mark.parametrize("owner", [gamehall, Game, Rooms, Scene, Seat, Rehearsal])
def test_every_public_name_of_the_game_api_is_described(owner):
    page = (ROOT / "docs/writing-a-game.md").read_text()
    names = getattr(owner, "__all__", [name for name in vars(owner) if name[0] != "_"])
    described = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", page))))
    assert set(names) - described - FOR_THE_CORE == set()
