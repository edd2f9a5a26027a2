"""Real PostgreSQL, in a temporary folder and on a free port."""

import itertools
import os
import pwd
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg
import pytest

from tests.serving import free_port


def programs():
    """The folder of the server's programs, or None. Debian keeps them off the PATH."""
    if initdb := shutil.which("initdb"):
        return Path(initdb).parent
    found = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    return max((path.parent for path in found), key=lambda p: float(p.parent.name), default=None)


class PostgresServer:
    """With its default settings, so every commit is synced."""

    def __init__(self):
        self.password = secrets.token_hex(8)
        self.port = free_port()
        self.process = None
        self._programs = programs()
        self._numbers = itertools.count()
        # It refuses to run as root, and another user could not enter pytest's own folders.
        self._folder = Path(tempfile.mkdtemp(prefix="postgres-"))
        self._as_its_user = {"cwd": self._folder}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
            self._as_its_user |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def __enter__(self):
        (self._folder / "password").write_text(self.password)
        (self._folder / "password").chmod(0o644)
        command = [self._programs / "initdb", "data", "--username=gamehall", "--pwfile=password"]
        command += ["--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self._as_its_user)
        self.start()
        return self

    def __exit__(self, *_):
        self.stop(crash=True)
        shutil.rmtree(self._folder)

    def start(self):
        command = [self._programs / "postgres", "-D", "data", "-p", str(self.port)]
        command += ["-h", "127.0.0.1", "-k", ""]
        with (self._folder / "log").open("ab") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, **self._as_its_user)
        deadline = time.monotonic() + 60
        while True:
            try:
                return psycopg.connect(self.url("postgres")).close()
            except psycopg.OperationalError:
                assert self.process.poll() is None and time.monotonic() < deadline, self.log()
                time.sleep(0.05)

    def stop(self, *, crash=False):
        """After a crash, the next start has to recover from the write-ahead log."""
        self.process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
        self.process.wait(60)

    def url(self, database):
        return f"postgresql://gamehall:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"hall{next(self._numbers)}"
        query(self.url("postgres"), f"CREATE DATABASE {name}")
        return self.url(name)

    def log(self):
        return (self._folder / "log").read_text()


def query(url, sql, *values):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(sql, values or None)
        return cursor.fetchall() if cursor.description else []


@pytest.fixture(scope="session")
def postgres():
    """Import it into a `conftest.py`."""
    if programs() is None:
        pytest.skip("PostgreSQL is not installed")
    with PostgresServer() as server:
        yield server
