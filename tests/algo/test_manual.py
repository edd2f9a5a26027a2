"""What `docs/algo.md` shows is true."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.algo.schemas import DOCUMENT, OPERATIONS, check, check_body
from tests.serving import Server

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/algo.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    with Server(folder, "algo", env={"GAMEHALL_ALGO_BOT_SECONDS": "0"}) as server:

        def run(program, language):
            (code,) = blocks(language)
            code = code.replace("http://127.0.0.1:8080", server.url("algo").rstrip("/"))
            return subprocess.check_output([program, "-c", code], cwd=folder, text=True, timeout=60)

        yield run


def test_the_shell_example_starts_a_game_and_attacks(run):
    assert re.fullmatch(r'\{"result":\w+\}\{"status":"playing".*"Ada".*', run("sh", "sh"))


def test_the_python_example_plays_to_the_end(run):
    assert re.fullmatch(r"Player [12] wins\n", run(sys.executable, "python"))


def test_every_event_has_an_example_that_fits_its_schema():
    frames = [json.loads(line) for line in re.findall(r'^\[".*', MANUAL, re.MULTILINE)]
    for frame in frames:
        check(frame, {"$ref": "#/components/schemas/Event"})
    described = re.findall(r'"prefixItems": \[\{"const": "(\w+)"', json.dumps(DOCUMENT))
    assert {name for name, _ in frames} == set(described)


def test_every_post_has_an_example_that_fits_its_schema():
    shown = set()
    for path, body, status, answer in re.findall(r"POST (\S+) *(.*)\n  (\d+) ?(.*)", MANUAL):
        path = path.replace("ROOM", "/room/{roomid}").removeprefix("/api/v1")
        check_body(body or "{}", OPERATIONS["POST", path]["requestBody"])
        check_body(answer, OPERATIONS["POST", path]["responses"][status])
        shown.add(path)
    assert shown == {path for method, path in OPERATIONS if method == "POST"}


def test_every_error_that_a_client_can_get_is_listed():
    source = "".join(file.read_text() for file in (ROOT / "algo").glob("[rp]*/*.py"))
    codes = set(re.findall(r'Refusal\("(\w+)"', source))
    assert {code for code in codes if f"`{code}`" not in MANUAL} == {"overtaken"}
