"""Installs the peers and the load generator's libraries under bench/, apart from Gamehall's."""

import shutil
import subprocess
import sys
from pathlib import Path

BENCH = Path(__file__).parent
PEERS = BENCH / "peers"
INSTALLED = BENCH / ".installed"
LIBRARIES = INSTALLED / "python"


def install() -> None:
    if sys.platform != "linux":
        sys.exit("The benchmark pins cores and reads /proc, so it needs Linux.")
    if not shutil.which("npm"):
        sys.exit("The benchmark's peers need Node.js 26 and npm.")
    INSTALLED.mkdir(exist_ok=True)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade"]
    _unless_done("requirements.txt", [*pip, f"--target={LIBRARIES}", "-r", "requirements.txt"])
    _unless_done("package-lock.json", ["npm", "ci", "--ignore-scripts", "--loglevel=error"])
    sys.path.append(str(LIBRARIES))


def _unless_done(pins: str, command: list[str]) -> None:
    done = INSTALLED / pins
    if not done.exists() or done.read_bytes() != (PEERS / pins).read_bytes():
        print(f"Installing what bench/peers/{pins} lists", file=sys.stderr)
        if subprocess.run(command, cwd=PEERS, stdout=sys.stderr, check=False).returncode:
            sys.exit(f"Could not install what bench/peers/{pins} lists.")
        shutil.copy(PEERS / pins, done)
