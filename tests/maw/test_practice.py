"""Repeatable matches, for people who are writing a display client."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import orjson
import trio

from gamehall.client import Endpoint
from maw.bot import choose
from maw.client import connect
from tests.maw.table import Table
from tests.maw.wire import maw_hall
from tests.serving import RAISED_LIMITS, clean_environment

_VARYING = re.compile(rb'"(match_id|token|request_id|server_time_ms|timer_ms)":("[^"]*"|\d+)')


@contextmanager
def practice(*arguments):
    command = [sys.executable, "-m", "gamehall", "maw", "practice", "--port=0", *arguments]
    env = clean_environment() | RAISED_LIMITS
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(line.split()[1] for line in process.stdout if line.startswith("  maw "))
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


async def transcript(endpoint, seconds_a_move=0.0):
    """All that a client is sent, less the ids and times that differ from run to run."""
    heard = []
    async with connect(endpoint, on_message=heard.append) as client:
        await client.join()
        while not client.is_over:
            await client.until(
                lambda: client.has_move or client.has_fight_to_watch or client.is_over
            )
            await trio.sleep(seconds_a_move)
            if client.has_fight_to_watch:
                await client.animation_done()
            elif client.has_move:
                await client.move(choose(client.state, client.offer))
    for message in heard:
        message["events"] = [e for e in message.get("events", ()) if e["op"] != "timer_tick"]
    kept = [m for m in heard if m["type"] != "state_delta" or m["events"]]
    return [_VARYING.sub(b"", orjson.dumps(message)) for message in kept]


async def test_the_command_gives_the_same_match_for_the_same_seed_and_moves():
    transcripts = []
    for seed in (7, 7, 8):
        with practice(f"--seed={seed}", "--seconds=200") as url:
            transcripts.append(await transcript(Endpoint(url)))
    assert transcripts[0] == transcripts[1] != transcripts[2]


async def test_how_long_a_person_takes_changes_nothing(autojump_clock):
    async with maw_hall(seed=2, practice=True) as guests:
        assert await transcript(guests.endpoint, 0.02) == await transcript(guests.endpoint, 0.9)


def test_bots_recruit_in_seat_order_before_the_persons_shop_opens():
    table = Table(seed=1)
    person = table.arrive(bots=3)
    table.run_to("bots_first")
    order = []
    while waiting := table.game.waiting_bots(table.match):
        assert (person.state["phase"], person.me["shop"]) == ("hero_select", [])
        assert person.refusal("SELECT_HERO", card_id="BG23_HERO_306") == "WRONG_PHASE"
        [who] = waiting
        order.append(who)
        view = table.game.bot_view(table.rehearsal.scene, who)
        table.rehearsal.ask(table.game.think(who, view).command)
        table.deliver()
    assert order == sorted(order)
    assert [player["flags"]["ready"] for player in person.state["players"]] == [False, *[True] * 3]
    assert (person.state["phase"], person.me["timer_ms"]) == ("recruit", 60_000)


async def test_a_client_cannot_choose_the_seed(autojump_clock):
    async with maw_hall() as guests:
        shops = []
        for _ in range(2):
            socket = await guests.raw("/ws?join=manual&seed=1")
            await socket.send("JOIN", bots=3, seed=1)
            await socket.next("FULL_GAME_STATE")
            shops.append((await socket.next("FULL_GAME_STATE"))["players"][0]["shop"])
        assert shops[0] != shops[1]
