"""`gamehall load`, as a process against a real server, and its arithmetic."""

import http.server
import json
import signal
import subprocess
import sys
import threading
import time
from urllib.request import urlopen

import pytest
import trio

import algo.load
import bombserver.load
import maw.load
from gamehall.load import Latencies, Meter
from gamehall.load.run import Run
from tests.serving import Server, clean_environment, free_port

PACKAGES = {"bomb": bombserver.load, "algo": algo.load, "maw": maw.load}


async def run_until(enough, server, game, rooms):
    run = Run(PACKAGES[game].play_room, server.url(game), rooms, seconds=100, pace=0.5)
    with trio.fail_after(60):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(run.play)
            while not enough(run.meter):
                await trio.sleep(0.02)
            nursery.cancel_scope.cancel()
    return run


def start_load(*arguments):
    return subprocess.Popen(
        [sys.executable, "-m", "gamehall", "load", *arguments],
        env=clean_environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process):
    output, errors = process.communicate(timeout=120)
    assert "Traceback" not in errors
    return process.returncode, output, errors


def load(*arguments):
    return finish(start_load(*arguments))


def metric(server, name, game):
    with urlopen(f"{server.url()}/metrics") as reply:
        lines = reply.read().decode().splitlines()
    wanted = (line for line in lines if line.startswith(name) and f'game="{game}"' in line)
    return sum(float(line.split()[-1]) for line in wanted)


def load_until(server, game, name, amount, *arguments):
    """Ctrl-C once the server has counted enough, however slow the machine."""
    enough = metric(server, name, game) + amount
    with start_load(game, "--seconds=100", *arguments) as process:
        while process.poll() is None and metric(server, name, game) < enough:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        return finish(process)


@pytest.mark.parametrize("game", PACKAGES)
def test_each_game_is_played_and_reported(server, game):
    options = f"--url={server.url(game)}", "--rooms=1", "--pace=0", "--json"
    code, output, _ = load_until(server, game, "gamehall_actions_total", 200, *options)
    report = json.loads(output)
    assert (code, report["errors"], report["players"]) == (0, {}, 4)
    moves = report["actions"]["move"]
    assert moves["count"] > 100
    assert 0 < moves["p50_ms"] <= moves["p90_ms"] <= moves["p99_ms"] <= moves["max_ms"]
    assert moves["per_second"] == pytest.approx(moves["count"] / report["seconds"], rel=0.1)


@pytest.mark.parametrize("game", ["algo", "maw"])
async def test_a_room_is_played_to_the_end_of_its_game(server, game):
    meter = Meter()
    await PACKAGES[game].play_room(server.url(game), meter, 0)
    assert (meter.games_finished, meter.most_players, meter.players) == (1, 4, 0)
    assert not meter.errors


def test_the_home_page_address_serves_too_and_the_report_is_a_table(server):
    options = f"--url={server.url()}/", "--rooms=1", "--pace=0"
    code, output, _ = load_until(server, "bomb", "gamehall_actions_total", 50, *options)
    assert code == 0
    assert "Rooms: 1. Players: 4. Games finished: 0." in output
    assert all(word in output for word in ("join", "move", "p99 ms", "Errors: 0"))


def test_the_run_ends_by_itself(server):
    code, output, _ = load("bomb", f"--url={server.url('bomb')}", "--seconds=0.5", "--json")
    assert (code, json.loads(output)["seconds"]) == (0, 0.5)


@pytest.mark.parametrize("game", PACKAGES)
async def test_refusals_are_counted_by_cause(tmp_path, game):
    with Server(tmp_path, game, env={"GAMEHALL_LIMITS_ROOMS": "1"}) as server:
        run = await run_until(lambda meter: meter.errors and meter.players == 4, server, game, 2)
    [cause] = run.summary()["errors"]
    assert "too many games in play" in cause


def test_an_error_is_reported_and_fails_the_run(tmp_path):
    with Server(tmp_path, "algo", env={"GAMEHALL_LIMITS_CONNECTIONS_PER_ADDRESS": "3"}) as server:
        code, output, _ = load("algo", f"--url={server.url('algo')}", "--rooms=1", "--seconds=5")
    assert code == 1
    assert "too many connections" in output


def test_an_address_where_nothing_listens_is_named():
    url = f"http://127.0.0.1:{free_port()}"
    code, output, errors = load("maw", f"--url={url}")
    assert (code, output) == (1, "")
    assert errors.startswith(f"Error: Cannot reach {url}: ")


def test_another_kind_of_server_is_sent_no_load():
    paths = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            paths.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as other:
        threading.Thread(target=other.serve_forever).start()
        code, _, errors = load("algo", f"--url=http://127.0.0.1:{other.server_port}")
        other.shutdown()
    assert (code, paths) == (1, ["/algo/api/hall", "/api/hall"])
    assert "is no Gamehall server with algo on it" in errors


@pytest.mark.parametrize("game", PACKAGES)
async def test_a_server_that_dies_is_an_error(tmp_path, game):
    def noticed(meter):
        if meter.players == 4:
            server.kill()
        return meter.errors and not meter.players

    with Server(tmp_path, game) as server:
        run = await run_until(noticed, server, game, 1)
    assert (run.meter.most_players, run.meter.players) == (4, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chess"], "'chess' is not one of algo, bomb, maw"),
        (["bomb", "--url=127.0.0.1:1"], "is not a URL such as"),
        (["bomb", "--url=http://127.0.0.1:many"], "--url"),
        (["bomb", "--rooms=0"], "--rooms"),
        (["bomb", "--seconds=0"], "--seconds"),
        (["bomb", "--seconds=nan"], "--seconds"),
        (["bomb", "--pace=-1"], "--pace"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    code, _, errors = load(*arguments)
    assert code == 2
    assert cause in errors


async def test_a_room_that_gets_no_answer_is_an_error_and_is_tried_again(autojump_clock):
    async def play_room(url, meter, pace):
        with meter.timing("move"):
            await trio.sleep_forever()

    run = Run(play_room, "unused", rooms=2, seconds=70, pace=1)
    await run.play()
    assert run.summary()["errors"] == {"No answer within 30 seconds.": 4}
    assert run.summary()["actions"] == {}


def test_percentiles_are_within_one_percent():
    latencies = Latencies()
    for milliseconds in range(1000, 0, -1):
        latencies.add(milliseconds / 1000)
    found = [latencies.percentile(percent) for percent in (0.1, 50, 99, 100)]
    assert len(latencies) == 1000
    assert found == pytest.approx([1, 500, 990, 1000], rel=0.01)
