"""The Dockerfile's image, built and run with no Docker engine and no image registry."""

import json
import os
import platform
import shutil
import signal
import sys
from pathlib import Path

from tests.deploy.machine import PYTHON, run
from tests.serving import Server

# The vfs driver copies the whole base at every step.
_BULK = {
    "var": ("cache", "lib"),
    "usr/share": ("doc", "info", "locale", "man", "zoneinfo"),
    "usr/local/lib": ("terminfo", f"{PYTHON.name}/test", f"{PYTHON.name}/idlelib"),
}


class Buildah:
    """Keeps its images in `folder`, which is all that there is to clean up."""

    def __init__(self, folder):
        self.folder = folder
        self.command = ["buildah", "--storage-driver=vfs"]
        self.command += [f"--root={folder / 'images'}", f"--runroot={folder / 'state'}"]

    def __call__(self, *arguments):
        return run(*self.command, *arguments).strip()

    def make_base(self, name):
        """A stand-in for python:3.14-slim: this machine's Debian, with its Python in /usr/local."""
        container = self("from", "scratch")
        root = Path(self("mount", container))
        release = platform.freedesktop_os_release()["VERSION_CODENAME"]
        libraries = "libbz2-1.0,libexpat1,libffi8,liblzma5,libsqlite3-0,libssl3,zlib1g"
        run("debootstrap", "--variant=minbase", f"--include={libraries}", release, root)

        local = root / "usr/local"
        for part in ("bin", "lib"):
            run("cp", "--archive", Path(sys.base_prefix, part), local)
        run("ln", "--symbolic", "--force", PYTHON.name, local / "bin/python")
        run("ldconfig", "-r", root)
        for folder, names in _BULK.items():
            run("rm", "-rf", *names, cwd=root / folder)

        # The build reaches the package index as this machine's pip does.
        shutil.copy("/etc/ssl/certs/ca-certificates.crt", root / "etc/index.crt")
        variables = {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin", "PIP_CERT": "/etc/index.crt"}
        variables |= {key: value for key, value in os.environ.items() if key == "PIP_INDEX_URL"}
        self("config", *(f"--env={key}={value}" for key, value in variables.items()), container)
        self("commit", "--rm", container, name)

    def build(self, source, base, name):
        options = "--isolation=chroot", "--pull-never", "--format=docker"
        self("build", *options, f"--build-arg=BASE={base}", f"--tag={name}", source)


class Container(Server):
    """A new container of an image, with `volume` mounted, whose command runs as PID 1.

    buildah's chroot isolation has no PID namespace, so `unshare` starts the command, as the
    image's own configuration says.
    """

    def __init__(self, buildah, image, folder, volume):
        self._buildah = buildah
        self._name = buildah("from", "--pull-never", image)
        self.config = json.loads(buildah("inspect", self._name))["Docker"]["config"]
        root = buildah("mount", self._name)
        [mount_point] = self.config["Volumes"]
        if not volume.exists():  # An engine fills a new volume from the image, owner and all.
            run("cp", "--archive", f"{root}{mount_point}", volume)

        user, group = self.config["User"].split(":")
        mount = 'mount --bind "$1" "$2" && mount --rbind /dev "$3/dev" && shift 3 && exec "$@"'
        command = ["unshare", "--mount", "sh", "-c", mount, "sh"]
        command += [volume, f"{root}{mount_point}", root]
        command += ["unshare", "--pid", "--kill-child", "--mount-proc", f"--root={root}"]
        command += [f"--setuid={user}", f"--setgid={group}"]
        image_env = [each for each in self.config["Env"] if "_PORT=" not in each]
        command += ["env", *image_env, *self.config["Entrypoint"]]
        assert self.config["Cmd"] == ["serve"]  # Which `Server` adds.
        super().__init__(folder, command=command)

    @property
    def pid(self):
        """The server's, as seen from outside."""
        return int(run("pgrep", "--parent", str(self.process.pid)))

    def status(self):
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return {name.rstrip(":"): values for name, *values in map(str.split, lines)}

    def stop(self, number=signal.SIGTERM):
        if self.process.poll() is None:
            os.kill(self.pid, number)
        return self.process.wait(30)

    def exec(self, *command):
        """The command line that runs `command` in the container, as its user."""
        options = "--isolation=chroot", f"--env=GAMEHALL_PORT={self.ports['home']}"
        return [*self._buildah.command, "run", *options, self._name, "--", *command]
