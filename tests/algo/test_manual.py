"""What `docs/algo.md` shows is true. `tests/docs/` runs its commands and code."""

import json
import re
from pathlib import Path

from tests.algo.schemas import DOCUMENT, OPERATIONS, check, check_body

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/algo.md").read_text()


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
