"""Real nginx, with all its files in a folder of the test's."""

import os
import shutil
import subprocess
import time

import pytest

_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def adapted(config, replacements):
    """The text of a shipped config file, with this test's ports and paths in place of its own."""
    text = config.read_text()
    for old, new in replacements.items():
        assert old in text, f"{config} no longer says {old!r}"
        text = text.replace(old, new)
    return text


class Nginx:
    """`site` is what would go in `conf.d/`. Making one skips the test if there is no nginx."""

    def __init__(self, folder, site):
        search = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
        self._program = shutil.which("nginx", path=search) or pytest.skip("nginx is not installed")
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "site.conf").write_text(site)
        # One process: under root, workers would become a user who cannot enter the folder.
        (folder / "nginx.conf").write_text(
            f"""daemon off;
            master_process off;
            pid nginx.pid;
            error_log stderr;
            events {{ worker_connections 1000; }}
            http {{
                access_log access.log;
                {" ".join(f"{kind}_temp_path {kind};" for kind in _TEMPORARY)}
                include site.conf;
            }}"""
        )

    def __enter__(self):
        command = [self._program, "-p", self._folder, "-c", "nginx.conf", "-e", "stderr"]
        with (self._folder / "error.log").open("ab") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        deadline = time.monotonic() + 60
        while not (self._folder / "nginx.pid").exists():  # It is written once the ports are open.
            assert self.process.poll() is None and time.monotonic() < deadline, self.log()
            time.sleep(0.02)
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(30)

    def log(self):
        return (self._folder / "error.log").read_text()
