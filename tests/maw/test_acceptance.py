"""The acceptance run, which `accept.py` spells out step by step."""

import subprocess
import sys

from tests.maw.accept import accept
from tests.serving import free_port


async def test_maw_passes_its_acceptance_run_on_the_shared_port(server):
    verdicts = []
    await accept(f"{server.url()}/maw", verdicts.append)
    assert [verdict.split()[0] for verdict in verdicts] == ["ok"] * 9


def run_accept(*arguments):
    command = [sys.executable, "-m", "tests.maw.accept", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=200)


def test_the_command_starts_a_server_as_shipped_and_prints_each_verdict():
    done = run_accept()
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[-2:] == ["ok    The cards add up", "Accepted."]


def test_the_command_fails_where_nothing_listens():
    done = run_accept("--url", f"http://127.0.0.1:{free_port()}")
    assert (done.returncode, done.stdout) == (1, "FAIL  The server listens\n")
    assert done.stderr.startswith("Not accepted: ")
