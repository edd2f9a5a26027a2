"""`docs/maw-protocol.md` is complete, its examples are true, and its instructions work."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

from click.testing import CliRunner

from maw.cli import fight_command
from maw.protocol.messages import CloseReason, ErrorCode
from maw.protocol.requests import ACTIONS, read_request
from maw.protocol.schema import schema
from tests.maw.conformance import check_message, is_request
from tests.maw.wire import maw_hall

DOC = (Path(__file__).parents[2] / "docs" / "maw-protocol.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", DOC, re.DOTALL)


def examples():
    """Each begins in the first column of a JSON block."""
    return [
        json.loads(text) for block in blocks("json") for text in re.split(r"\n(?=[{\[])", block)
    ]


def example(kind):
    return next(e for e in examples() if isinstance(e, dict) and e.get("type") == kind)


def test_every_example_fits_the_schema():
    for shown in examples():
        match shown:
            case {"action": _}:
                assert is_request(shown)
            case {"op": _}:
                check_message(example("state_delta") | {"events": [shown]})
            case {"kind": _}:
                check_message(example("combat_event") | {"payload": shown})
            case _:
                check_message(shown)


def test_every_message_operation_event_action_and_code_is_there():
    for definition in schema()["$defs"].values():
        for tag in ("type", "op", "kind"):
            for name in definition.get("properties", {}).get(tag, {}).get("enum", ()):
                assert f'"{tag}": "{name}"' in DOC
    shown = {type(read_request(e).body) for e in examples() if "action" in e}
    assert shown == set(ACTIONS.values())
    for name in (*ACTIONS, *get_args(ErrorCode.__value__), *get_args(CloseReason.__value__)):
        assert f"`{name}`" in DOC


def test_the_example_fight_really_has_that_result():
    printed = CliRunner().invoke(fight_command, ["-"], input=json.dumps(example("combat_start")))
    assert json.loads(printed.output.splitlines()[-1]) == example("combat_result")


async def test_the_lines_to_paste_get_the_answers_that_are_promised(autojump_clock):
    lines = re.findall(r'^\| `(\{"action".*?)` \| `(\w+)`', DOC, re.MULTILINE)
    assert len(lines) == 6
    async with maw_hall() as guests:
        first = await guests.raw("/")
        token = (await first.next("welcome"))["token"]
        for _ in range(3):
            await guests.raw("/")
        for _ in ("hero_select", "recruit"):
            await first.next("FULL_GAME_STATE")
        for line, promised in lines:
            if "RECONNECT" in line:
                await first.socket.aclose()
                first = await guests.raw("/")
                await first.next("server_message")
            await first.socket.send_message(line.replace("YOUR-TOKEN", token))
            answer = await first.next()
            assert answer.get("code", answer["type"]) == promised
            if promised == "welcome":
                await first.next("FULL_GAME_STATE")


def test_the_python_example_prints_what_its_comments_say(server):
    [code] = blocks("python")
    command = [sys.executable, "-c", code.replace("http://127.0.0.1:8888", server.url("maw"))]
    done = subprocess.run(command, capture_output=True, text=True, timeout=100)
    assert done.stdout.splitlines() == re.findall(r"  # (.*)", code)
