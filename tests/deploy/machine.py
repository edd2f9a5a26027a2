"""What someone else's machine would have: a copy of the source, and an environment of its own."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from tests.serving import clean_environment

ROOT = Path(__file__).parents[2]
PYTHON = Path(sys.base_prefix, "bin", f"python{sysconfig.get_python_version()}").resolve()
"""The interpreter with none of this project's packages."""


def run(*command, cwd=None, env=None):
    """Gives its standard output, and fails the test with all that it said unless it exits 0."""
    done = subprocess.run(
        command, cwd=cwd, env=clean_environment() | (env or {}), capture_output=True, text=True
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def source_files():
    """What a commit of the working tree would hold, as paths from its root."""
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    return [Path(name) for name in names.split("\0") if (ROOT / name).is_file()]


def copy_source(folder):
    for file in source_files():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / file, folder / file)
    return folder


def layered_environment(folder):
    """Has all that the tests' environment has, but keeps what is installed in it to itself.

    Gives its `bin`.
    """
    venv.create(folder, symlinks=True)
    [packages] = folder.glob("lib/*/site-packages")
    ours = sysconfig.get_path("purelib")
    (packages / "underneath.pth").write_text(f"import site; site.addsitedir({ours!r})\n")
    for name in ("gamehall", "mypy", "pip", "pytest"):
        script = folder / "bin" / name
        script.write_text(f'#!/bin/sh\nexec "{folder}/bin/python" -P -m {name} "$@"\n')
        script.chmod(0o755)
    return folder / "bin"
