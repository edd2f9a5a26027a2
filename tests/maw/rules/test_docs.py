import re
import shlex

import pytest
from click.testing import CliRunner

from maw.cli import COMMANDS
from maw.rules import cards
from tests.maw.rules.doc_tables import DOCS, RULES, with_fresh_tables

CALCULATOR = (DOCS / "maw-calculator.md").read_text()
FILES = dict(re.findall(r"`(\w+\.json)`:\n\n```json\n(.*?)```", CALCULATOR, re.DOTALL))
SESSIONS = re.findall(r"```console\n\$ gamehall maw (.*?)\n(.*?)```", CALCULATOR, re.DOTALL)


def test_the_tables_in_the_rules_are_those_of_the_declarations():
    page = RULES.read_text()
    assert page == with_fresh_tables(page), "run: python -m tests.maw.rules.doc_tables"


def test_the_example_of_a_new_card_says_what_the_page_says_it_does():
    [(source, text)] = re.findall(
        r"```python\n(.*?)\n```\n\n.*?“(.*?)”", RULES.read_text(), re.DOTALL
    )
    assert eval(source, vars(cards)).text() == text


@pytest.mark.parametrize("number", range(len(SESSIONS)))
def test_the_calculators_examples_print_what_is_shown(number, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        (tmp_path / name).write_text(content)
    line, shown = SESSIONS[number]
    name, *arguments = shlex.split(line)
    command = next(command for command in COMMANDS if command.name == name)
    assert CliRunner().invoke(command, arguments, env={"COLUMNS": "100"}).output == shown
