"""What a real server logs, on a terminal and off one."""

import json
import os
import pty
import re
import subprocess
import sys
from datetime import datetime

import pytest

from tests.serving import clean_environment


@pytest.fixture
def serve_with_a_broken_game(tmp_path):
    """A game that fails to import is logged, with its traceback, before the server opens."""
    (tmp_path / "broken.py").write_text("token = 'hunter' + '2'\nraise ValueError('no dice')\n")
    (info := tmp_path / "broken-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[gamehall.games]\nbroken = broken:Game\n")
    command = [sys.executable, "-m", "gamehall", "serve", "bomb", "--port=0", "--bomb-port=0"]
    env = clean_environment() | {"PYTHONPATH": str(tmp_path), "GAMEHALL_DATA": str(tmp_path)}

    def serve(stderr):
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=stderr) as server:
            try:
                assert server.stdout.readline().startswith(b"Gamehall is open")
            finally:
                server.terminate()
            return server.communicate()[1]

    return serve


def test_off_a_terminal_each_line_is_a_json_object(serve_with_a_broken_game):
    [entry] = map(json.loads, serve_with_a_broken_game(subprocess.PIPE).splitlines())
    assert entry.pop("exception").endswith("ValueError: no dice")
    assert datetime.fromisoformat(entry.pop("timestamp")).tzname() == "UTC"
    assert entry == {"event": "a game cannot be loaded", "game": "broken", "level": "error"}


def test_on_a_terminal_it_is_text_with_a_traceback_that_shows_no_variable(serve_with_a_broken_game):
    screen, terminal = pty.openpty()
    serve_with_a_broken_game(terminal)
    shown = ""
    while "no dice\r\n" not in shown:
        shown += os.read(screen, 65536).decode()
    os.close(screen)
    os.close(terminal)
    first, second, *_ = re.sub(r"\x1b\[[\d;]*m", "", shown).splitlines()
    assert re.fullmatch(r"\S+Z \[error *\] a game cannot be loaded +game='broken'", first)
    assert second == "Traceback (most recent call last):"
    assert "hunter2" not in shown
