import signal
import socket
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
import trio
from prometheus_client.parser import text_string_to_metric_families
from trio_websocket import ConnectionClosed

from bombserver import BombSettings
from bombserver.client import join
from gamehall.config import Config
from gamehall.refusal import StartupError
from maw import MawSettings
from tests.serving import Server, clean_environment

CONFIG = Config({"bomb": BombSettings, "maw": MawSettings})


def run(*arguments):
    command = [sys.executable, "-m", "gamehall", *map(str, arguments)]
    return subprocess.run(
        command, env=clean_environment(), capture_output=True, text=True, timeout=60
    )


def toml(tmp_path, content):
    file = tmp_path / "hall.toml"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return file


def test_a_flag_beats_a_variable_which_beats_the_file(tmp_path, monkeypatch):
    file = toml(tmp_path, "port = 1\n[bomb]\nport = 1\nbombs = 1\n")
    monkeypatch.setenv("GAMEHALL_BOMB_PORT", "2")
    monkeypatch.setenv("GAMEHALL_BOMB_BOMBS", "2")
    settings = CONFIG.load(file, {"bomb_bombs": "3"})
    assert (settings.port, settings.bomb.port, settings.bomb.bombs) == (1, 2, 3)


def test_values_are_read_as_people_type_them(monkeypatch):
    monkeypatch.setenv("GAMEHALL_TRUSTED_PROXIES", "10.0.0.0/8, ::1")
    monkeypatch.setenv("GAMEHALL_MAW_RECRUIT_SECONDS", " 0.5")
    monkeypatch.setenv("GAMEHALL_DATABASE", "")
    settings = CONFIG.load(None, {"data": "~/games"})
    assert settings.trusted_proxies == ("10.0.0.0/8", "::1")
    assert (settings.maw.recruit_seconds, settings.database) == (0.5, None)
    assert settings.data == Path.home() / "games"


def test_a_file_saved_on_windows_reads_like_any_other(tmp_path):
    file = toml(tmp_path, '\ufeffkeep-days = 3\r\ntrusted_proxies = ["::1"]\r\n')
    settings = CONFIG.load(file, {})
    assert (settings.keep_days, settings.trusted_proxies) == (3, ("::1",))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("prot = 1", "no setting 'prot'"),
        ("port = true", "Bad port True .*whole number"),
        ("port = 1.5", "whole number"),
        ("port = [1]", "one value"),
        ("port = 70000", "<= 65535"),
        ("trusted_proxies = 5", "Bad trusted_proxies"),
        ("limits.rooms = 0", "Bad limits.rooms 0"),
        ("maw.recruit_seconds = nan", "finite"),
        ("maw.seed = 'x'", "whole number"),
        ("public_url = 'example.org'", "starts with http://"),
        ("database = 'mysql://me:hunter2@db'", r"^Bad database in [^:]*: must be a URL"),
        ("port = ", "not valid TOML"),
        ("port = 1".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_bad_file_gets_one_line_that_names_the_cause(tmp_path, content, cause):
    with pytest.raises(StartupError, match=cause) as raised:
        CONFIG.load(toml(tmp_path, content), {})
    assert "\n" not in str(raised.value)


def test_a_taken_port_gets_one_line_and_a_failing_exit(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("serve", "bomb", "--port", 0, "--bomb-port", port, "--data", tmp_path)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert f":{port}: Address already in use" in line and "bomb.port" in line


def test_it_says_its_version_and_its_commands():
    assert version("gamehall") in run("--version").stdout
    assert all(f"  {name} " in run("--help").stdout for name in ("serve", "load", "maw"))


@pytest.mark.parametrize("signals", [[signal.SIGTERM], [signal.SIGINT, signal.SIGINT]])
async def test_a_signal_closes_every_client_and_exits_cleanly(tmp_path, signals):
    with Server(tmp_path) as server, socket.create_connection(("127.0.0.1", server.ports["algo"])):
        async with join(server.endpoint("bomb")) as ann:
            for number in signals:
                server.process.send_signal(number)
            with pytest.raises(ConnectionClosed, match="1012"):
                await ann.until(lambda: False)
        assert await trio.to_thread.run_sync(server.process.wait, 5) == 0
        assert "Traceback" not in server.log()


async def test_one_game_can_be_served_alone(tmp_path):
    with Server(tmp_path, "maw") as server:
        async with server.endpoint() as home:
            games = (await home.request("GET", "/api/hall")).json()["games"]
        assert [game["name"] for game in games] == ["maw"]
        assert set(server.ports) == {"home", "maw"}


async def test_a_party_prints_its_invitation_with_a_qr_code(tmp_path):
    url = "http://192.0.2.7:8800/"
    with Server(tmp_path, "--party", "--host", "localhost", "--public-url", url) as server:
        async with server.endpoint() as home:
            assert (await home.request("GET", "/maw/api/hall")).json()["public_url"] == f"{url}maw/"
            assert b"<svg" in (await home.request("GET", "/api/qr.svg")).body
        assert url in server.log() and "█" in server.log()


async def test_metrics_count_what_happens(tmp_path):
    with Server(tmp_path) as server:
        async with server.endpoint() as home, join(server.endpoint("bomb"), "attic") as ann:
            assert (await home.request("GET", "/healthz")).status == 200
            await home.request("POST", "/algo/api/v1/room", {"num_players": 2})
            await home.request("GET", f"/algo/api/v1/room/{'0' * 32}")
            text = (await home.request("GET", "/metrics")).body.decode()
    values = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert values["gamehall_connections",] == 2
    assert values["gamehall_rooms", "bomb"] == values["gamehall_rooms", "algo"] == 1
    assert values["gamehall_actions_total", "bomb"] == 1
    assert values["gamehall_action_seconds_count", "bomb"] == 1
    assert values["gamehall_refusals_total", "no_such_room", "algo"] == 1
    assert values["gamehall_commit_seconds_count",] == 1
    assert ("gamehall_loop_lag_seconds_count",) in values
    assert "attic" not in text and ann.name not in text
