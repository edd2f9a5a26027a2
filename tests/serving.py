"""The real `gamehall serve` process, on free ports."""

import os
import re
import signal
import socket
import subprocess
import sys
import time

from gamehall.client import Endpoint

GAMES = ("bomb", "algo", "maw")
RAISED_LIMITS = {
    f"GAMEHALL_LIMITS_{name}": "1000000"
    for name in ("MESSAGES_PER_SECOND", "CONNECTIONS_PER_ADDRESS", "ROOMS_PER_MINUTE")
}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def clean_environment():
    return {name: value for name, value in os.environ.items() if not name.startswith("GAMEHALL_")}


class Server:
    """Keeps its data and log in `folder`, and its ports from one start to the next."""

    def __init__(self, folder, *arguments, env=None, command=(sys.executable, "-m", "gamehall")):
        folder.mkdir(parents=True, exist_ok=True)
        self.data = folder / "data"
        self.ports = {}
        self.process = None
        self._log = folder / "server.log"
        self._command = [*command, "serve", *arguments]
        self._env = {"GAMEHALL_DATA": str(self.data), **(env or {})}

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        ports = {f"GAMEHALL_{name.upper()}_PORT": str(self.ports.get(name, 0)) for name in GAMES}
        ports["GAMEHALL_PORT"] = str(self.ports.get("home", 0))
        with self._log.open("ab") as log:
            before = log.tell()
            env = clean_environment() | ports | self._env
            self.process = subprocess.Popen(self._command, env=env, stdout=log, stderr=log)
        deadline = time.monotonic() + 60
        while "Gamehall is open" not in (said := self._log.read_bytes()[before:].decode()):
            assert self.process.poll() is None and time.monotonic() < deadline, self.log()
            time.sleep(0.02)
        found = re.findall(r"^  (\w+) +http://.*:(\d+)/$", said, re.MULTILINE)
        self.ports = {name: int(port) for name, port in found}

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(30)

    def kill(self):
        self.stop(signal.SIGKILL)

    def url(self, name="home"):
        return f"http://127.0.0.1:{self.ports[name]}"

    def endpoint(self, name="home"):
        return Endpoint(self.url(name))

    def log(self):
        return self._log.read_text()
