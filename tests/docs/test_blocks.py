"""Every `sh`, `console` and `python` block of the manual works. `reader.py` says how each runs."""

import re

import attrs
import pytest

from tests.docs.pages import PAGES, Block, blocks
from tests.docs.reader import Reader
from tests.serving import Server

RUN = ("sh", "console", "python")
ONLY_SHOWN = ("text", "json", "toml", "yaml", "nginx", "http", "sql", "js", "html", "mermaid", "")

NOT_RUN = {
    r"^docker .*": "It needs an engine and a registry. tests/deploy/ builds and runs the image.",
    r"^Card\(.*": "It is one entry of a table. tests/maw/rules/test_docs.py evaluates it.",
    r"(?s).*VACUUM INTO.*": "It needs games to back up. tests/crash/test_file.py runs it.",
}
"""What is cut out of the blocks before they run, and why."""

MUST_PRINT = {
    "docs/algo.md": r'\{"result":\w+\}\{"status":"playing".*"Ada".*Player [12] wins\n',
}
"""Where an exit status would prove too little."""


def runnable(page):
    for block in blocks(page):
        code = block.code
        for pattern in NOT_RUN:
            code = re.sub(pattern, "", code, flags=re.MULTILINE)
        if block.file or (block.language in RUN and code.strip()):
            yield attrs.evolve(block, code=code)


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("hall"), "--algo-bot-seconds=0", "--maw-seed=1") as server:
        yield server


@pytest.mark.parametrize("page", [page for page in PAGES if any(runnable(page))])
def test_a_reader_can_follow_the_page_from_top_to_bottom(page, hall, tmp_path):
    printed = "".join(map(Reader(tmp_path, hall).follow, runnable(page)))
    assert re.search(MUST_PRINT.get(page, ""), printed)


def test_no_block_escapes_by_its_language_and_no_exception_is_stale():
    every = [block for page in PAGES for block in blocks(page)]
    assert [block.place for block in every if block.language not in (*RUN, *ONLY_SHOWN)] == []
    for pattern in NOT_RUN:
        assert any(re.search(pattern, block.code, re.MULTILINE) for block in every), pattern


def test_a_wrong_block_is_caught(hall, tmp_path):
    reader = Reader(tmp_path, hall)
    for language, code in [
        ("sh", "false | cat\ntrue\n"),
        ("sh", "make nothing\n"),
        ("console", "$ echo one\ntwo\n"),
        ("python", "import no_such_module\n"),
        ("python", "print(1 + 1)  # 3\n"),
    ]:
        with pytest.raises(AssertionError):
            reader.follow(Block("nowhere", language, code, None))
