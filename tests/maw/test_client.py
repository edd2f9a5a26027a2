"""The Python client, and the example bot that is built on it."""

import subprocess
import sys
from pathlib import Path

import pytest
import trio

from gamehall import Limits
from maw.bot import choose
from maw.client import Refused, SessionOver, connect
from tests.maw.table import without_timers
from tests.maw.wire import heard, maw_hall

EXAMPLE = Path(__file__).parents[2] / "examples" / "maw_bot.py"


def test_the_example_bot_plays_a_match_to_its_end(server):
    command = [sys.executable, EXAMPLE, server.url("maw")]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert (done.stderr, done.stdout[:-8]) == ("", "Finished in place ")


@pytest.mark.parametrize("lost", ["up", "down"])
async def test_a_request_or_answer_that_silently_vanishes_still_buys_once(lost, autojump_clock):
    async with maw_hall() as guests:
        client = await guests.client()
        await client.join(bots=3)
        await client.until(lambda: client.phase == "recruit")
        [link] = guests.hall.links
        getattr(link, lost).stalled = True
        answer = await client.act("BUY", shop_slot=0)
        assert answer.get("duplicate", False) == (lost == "down")
        assert (len(client.me["hand"]), len(heard(client, "welcome"))) == (1, 2)
        assert without_timers(client.state) == without_timers(await client.fetch_state())


async def test_its_own_late_reconnect_costs_it_no_seat_but_anothers_does(autojump_clock):
    async with maw_hall() as guests:
        client = await guests.client()
        await client.join(bots=3)
        connect_link, links = guests.hall.connect, []

        async def stall_the_first_after_its_handshake(*arguments):
            links.append(link := await connect_link(*arguments))
            link.down.on_put = lambda: setattr(link.up, "stalled", len(links) == 1)
            return link

        guests.hall.connect = stall_the_first_after_its_handshake
        async with client.offline():
            pass
        links[0].up.stalled = False
        links[0].up.stir()
        await trio.sleep(1)
        assert [message["reason"] for message in heard(client, "session_closed")] == ["replaced"]
        await client.fetch_state()

        await (await guests.client()).reconnect(client.token)
        with pytest.raises(SessionOver, match="replaced"):
            await client.fetch_state()


async def test_a_match_is_played_through_links_that_keep_breaking(autojump_clock):
    async def keep_cutting(hall):
        while True:
            await trio.sleep(0.7)
            for link in hall.links:
                link.cut()

    async with maw_hall(Limits(messages_per_second=3)) as guests:
        client, spectator = await guests.client(), await guests.client()
        await client.join(bots=3)
        await spectator.spectate(match_id=client.match_id)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(keep_cutting, guests.hall)
            ending = await client.play(choose)
            await spectator.until(lambda: spectator.is_over)
            nursery.cancel_scope.cancel()
        assert ending["standings"] == spectator.game_over["standings"]
        assert "RATE_LIMITED" in {error["code"] for error in heard(client, "error")}


async def test_a_choosers_mistake_is_raised_as_it_is(autojump_clock):
    async with maw_hall() as guests:
        with pytest.raises(Refused, match="INVALID_CHOICE: There is no such hero"):
            async with connect(guests.endpoint) as client:
                await client.join(bots=3)
                await client.play(lambda *_: {"action": "SELECT_HERO", "card_id": "me"})


async def test_the_client_gives_up_on_a_server_that_stays_away(autojump_clock):
    async with maw_hall() as guests:
        [client] = await guests.seated(1)
        await guests.hall.stop()
        with pytest.raises(SessionOver, match="cannot be reached"):
            await client.fetch_state()
        assert 30 <= trio.current_time() < 35
        await guests.hall.start()


async def test_the_client_gives_up_on_a_seat_that_is_gone(autojump_clock):
    async with maw_hall() as guests:
        [client] = await guests.seated(1)
        with pytest.raises(SessionOver, match="no seat"):
            async with client.offline():
                await trio.sleep(1)


async def test_one_client_can_play_one_match_after_another(autojump_clock):
    async with maw_hall() as guests:
        client, match_ids = await guests.client(), set()
        for _ in range(2):
            await client.join(bots=3)
            await client.act("CONCEDE")
            match_ids.add((await client.play(choose))["match_id"])
        assert len(match_ids) == 2
