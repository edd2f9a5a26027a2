"""Someone who types in all that a page shows, in a checkout, with a server already running."""

import os
import re
import signal
import subprocess
import textwrap
from contextlib import suppress
from pathlib import Path

from tests.deploy.machine import copy_source, layered_environment
from tests.serving import GAMES, clean_environment

DEFAULT_PORTS = {"8800": "home", "4568": "bomb", "8080": "algo", "8888": "maw"}

# The shell outlives Ctrl-C, as an interactive one does. make reports it as 130.
_SHELL = 'set -e -o pipefail; trap : INT; make() { command make "$@" || [ $? = 130 ]; }\n'


class Reader:
    def __init__(self, folder, server):
        self._server = server
        self._checkout = copy_source(folder / "gamehall")
        programs = layered_environment(self._checkout / ".venv")
        for stamp in (".run", ".dev"):
            (programs.parent / stamp).touch()
        for script in self._checkout.glob("examples/*.py"):
            script.write_text(self._on_free_ports(script.read_text()))
        self._env = {
            "XDG_CONFIG_HOME": str(Path.home() / ".config"),  # For pip, as HOME is not ours.
            "XDG_CACHE_HOME": str(Path.home() / ".cache"),
            **clean_environment(),
            **{f"GAMEHALL_{name.upper()}_PORT": "0" for name in (*GAMES, "outbid")},
            "GAMEHALL_PORT": "0",
            "GAMEHALL_DATA": str(folder / "data"),
            "HOME": str(folder / "home"),
            "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
            "COLUMNS": "100",
            "MAKEFLAGS": "",
        }

    def follow(self, block):
        """Gives what the block printed. Fails if it does, or prints other than what it shows."""
        if block.file:
            (self._checkout / block.file).write_text(block.code)
            return ""
        match block.language:
            case "sh":
                return self._shell(block, block.code)
            case "console":
                return "".join(self._session(block))
            case "python" if not self._is_quoted(block.code):
                printed = self._run(block, "python", "-c", self._on_free_ports(block.code))
                for shown in re.findall(r"print\(.*\)  # (.*)", block.code):
                    assert any(_fits(shown, line) for line in printed.splitlines()), printed
                return printed
        return ""

    def _session(self, block):
        for step in re.split(r"^\$ ", block.code, flags=re.MULTILINE)[1:]:
            command, shown = re.split(r"(?<!\\)\n", step, maxsplit=1)
            printed = self._shell(block, command, status=int(shown.startswith("Error:")))
            assert _fits(shown, printed), f"{block.place} printed:\n{printed}"
            yield printed

    def _is_quoted(self, code):
        """An excerpt of the source runs in that source's own tests."""
        forms = [textwrap.indent(code, "    " * depth) for depth in range(5)]
        sources = (file.read_text() for file in self._checkout.glob("[!.]*/**/*.py"))
        return any(form in source for source in sources for form in forms)

    def _on_free_ports(self, code):
        code = re.sub(r"(gamehall maw practice)(?!.*--port)", r"\1 --port 0", code)
        code = re.sub(r"(gamehall load \w+)(?!.*--url)", rf"\1 --url {self._server.url()}", code)
        code = re.sub(r"(--(?:\w+-)?port[ =]|_PORT=)\d+", r"\g<1>0", code)
        return re.sub(
            r"(?:127\.0\.0\.1|localhost):(\d+)",
            lambda found: f"127.0.0.1:{self._server.ports[DEFAULT_PORTS[found[1]]]}",
            code,
        )

    def _shell(self, block, code, status=0):
        return self._run(block, "bash", "-c", _SHELL + self._on_free_ports(code), status=status)

    def _run(self, block, *command, status=0):
        """Presses Ctrl-C whenever a server has opened."""
        printed = ""
        with subprocess.Popen(
            command,
            cwd=self._checkout,
            env=self._env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            process_group=0,
        ) as process:
            try:
                for line in process.stdout:
                    printed += line
                    if "Gamehall is open" in line:
                        os.killpg(process.pid, signal.SIGINT)
            except BaseException:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                raise
        assert process.returncode == status, f"{block.place} failed:\n{printed}"
        return printed


def _fits(shown, printed):
    """In what is shown, `…` stands for anything. Runs of white space are all alike."""
    shown, printed = " ".join(shown.split()), " ".join(printed.split())
    return re.fullmatch(".*".join(map(re.escape, shown.split("…"))), printed)
