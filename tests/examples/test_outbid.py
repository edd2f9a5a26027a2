"""The example game, installed as a package of its own, gets all that the core promises."""

import json
import re
from contextlib import asynccontextmanager

import pytest
from trio_websocket import ConnectionClosed

from tests.deploy.machine import run
from tests.serving import Server


@pytest.fixture
def serve(with_outbid, tmp_path):
    def serve(*arguments):
        command = [with_outbid / "gamehall"]
        return Server(tmp_path, *arguments, env={"GAMEHALL_OUTBID_PORT": "0"}, command=command)

    return serve


class Player:
    def __init__(self, socket):
        self.socket = socket

    async def say(self, **message):
        await self.socket.send_message(json.dumps(message))

    async def hear(self, wanted=lambda _: True):
        while not wanted(message := json.loads(await self.socket.get_message())):
            pass
        return message

    async def after_round(self, number):
        return await self.hear(lambda view: len(view.get("played", ())) >= number)

    async def closed(self):
        with pytest.raises(ConnectionClosed) as closed:
            await self.hear(lambda _: False)
        return closed.value.reason


@asynccontextmanager
async def sit(server, token, table="den", **options):
    async with server.endpoint().websocket(f"/outbid/table/{table}/ws") as socket:
        player = Player(socket)
        await player.say(token=token, **options)
        yield player


async def get(server, path):
    async with server.endpoint() as endpoint:
        return await endpoint.request("GET", path)


async def test_it_gets_a_door_in_the_hall_and_its_files_are_served(serve):
    with serve() as server:
        games = (await get(server, "/api/hall")).json()["games"]
        assert [game["name"] for game in games] == ["bomb", "algo", "maw", "outbid"]
        assert b"<title>Outbid" in (await get(server, "/outbid/")).body
        assert (await get(server, "/outbid/static/card.json")).json()["title"] == "Outbid"


async def test_a_table_seats_two_and_shows_neither_bid_until_both_are_in(serve):
    with serve("outbid") as server:
        async with sit(server, "ada") as ada, sit(server, "ben") as ben:
            opening = await ben.hear(lambda view: view["your_bid"])
            async with sit(server, "cal") as cal:
                assert (await cal.closed()).reason == "This table has two players already."
            async with sit(server, "cal", "attic") as cal:
                assert (await cal.hear())["prize"] is None

            await ada.say(card=7)
            assert await ben.hear() | {"seconds": 0} == opening | {"seconds": 0}
            await ada.say(card=6)
            assert (await ada.hear(lambda said: "error" in said))["error"] == "bad_bid"
            await ben.say(card=2)
            view = await ben.after_round(1)
            assert view["played"] == [[opening["prize"], 2, 7]]
            assert (view["score"], view["rival_score"]) == (0, opening["prize"])


async def test_its_deadlines_come_as_its_own_setting_says(serve):
    with serve("outbid", "--outbid-seconds=0.05") as server:
        async with sit(server, "ada") as ada, sit(server, "ben"):
            ending = await ada.after_round(7)
    assert [bids for _, *bids in ending["played"]] == [[card, card] for card in range(1, 8)]
    assert (ending["prize"], ending["hand"]) == (None, [])


async def test_a_game_goes_on_from_its_last_answer_after_kill_9(serve):
    with serve("outbid") as server:
        async with sit(server, "ada's token", computer=True) as ada:
            await ada.say(card=4)
            before = await ada.after_round(1)
            server.kill()
        server.start()
        async with sit(server, "ada's token") as ada:
            after = await ada.hear()
            assert after | {"seconds": 0} == before | {"seconds": 0}
            assert after["seconds"] >= 14
            for number, card in enumerate(after["hand"], start=2):
                await ada.say(card=card)
                ending = await ada.after_round(number)
        assert sorted(prize for prize, *_ in ending["played"]) == [1, 2, 3, 4, 5, 6, 7]
        assert not any(b"ada's token" in file.read_bytes() for file in server.data.iterdir())


async def test_the_limits_hold_and_the_metrics_count(serve):
    with serve("outbid", "--limits-rooms=1") as server:
        async with sit(server, "ada", computer=True) as ada:
            await ada.say(card=1)
            await ada.after_round(1)
            async with sit(server, "ben", "attic") as ben:
                assert (await ben.closed()).code == 1013
            metrics = (await get(server, "/metrics")).body.decode()
            assert 'gamehall_rooms{game="outbid"} 1.0' in metrics
            assert 'gamehall_viewers{game="outbid"} 1.0' in metrics
            assert 'gamehall_refusals_total{code="server_full",game="outbid"} 1.0' in metrics
            assert re.search(r'gamehall_actions_total\{game="outbid"\} [23]\.0', metrics)
            await ada.say(card=2, padding="x" * 20_000)
            assert (await ada.closed()).code == 1009


async def test_a_message_of_the_wrong_shape_is_refused_by_name(serve):
    with serve("outbid") as server:
        async with sit(server, "ada", computer=True) as ada:
            await ada.say(card="7")
            reason = await ada.closed()
    assert (reason.code, reason.reason) == (1008, "card must be an integer.")


def test_gamehall_load_plays_it(serve, with_outbid):
    with serve("outbid") as server:
        options = "--rooms=2", "--seconds=3", "--pace=0.02", "--json", f"--url={server.url()}"
        report = json.loads(run(with_outbid / "gamehall", "load", "outbid", *options))
    assert report["actions"]["bid"]["count"] > 0
    assert report["errors"] == {}
