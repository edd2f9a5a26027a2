"""Each way to install, in a clean environment outside the checkout."""

import json
import re
import signal
import tomllib
import zipfile
from urllib.request import ProxyHandler, build_opener

import pytest
import trio

from tests.deploy.machine import PYTHON, ROOT, copy_source, run, source_files
from tests.maw.accept import accept
from tests.serving import GAMES, Server

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PACKAGES = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
PINS = dict(re.findall(r"^([\w-]+)==(\S+)", (ROOT / "constraints.txt").read_text(), re.MULTILINE))


@pytest.fixture(autouse=True)
def away_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = copy_source(tmp_path_factory.mktemp("repository"))
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    author = "-c", "user.name=Tests", "-c", "user.email=tests@gamehall.test"
    run("git", *author, "commit", "--no-gpg-sign", "--no-verify", "-m", "All", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(PYTHON, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, repository)
    [wheel] = folder.iterdir()
    return wheel


def install(folder, source):
    run(PYTHON, "-m", "venv", folder)
    run(folder / "bin/pip", "install", "--constraint", ROOT / "constraints.txt", source)
    return folder / "bin"


def get(url):
    with build_opener(ProxyHandler({})).open(url) as response:
        return response.read()


def check_serves_everything(server, repository):
    hall = json.loads(get(f"{server.url()}/api/hall"))
    assert tuple(game["name"] for game in hall["games"]) == GAMES
    for site, package in zip(("home", *GAMES), PACKAGES, strict=True):
        web = repository / package / "web"
        page = (web / "index.html").read_bytes().replace(b"{{root}}", b"./")
        assert get(f"{server.url(site)}/") == page
        for file in filter(lambda path: path.is_file(), web.rglob("*")):
            folder = "shared" if site == "home" else "static"
            assert get(f"{server.url(site)}/{folder}/{file.relative_to(web)}") == file.read_bytes()
    assert b"gamehall_connections" in get(f"{server.url()}/metrics")
    trio.run(accept, server.url("maw"))


def check_has_the_pinned_versions(programs):
    listed = json.loads(run(programs / "pip", "list", "--format=json"))
    installed = {each["name"].lower().replace("_", "-"): each["version"] for each in listed}
    del installed["pip"]
    assert installed.pop("gamehall") == PROJECT["project"]["version"]
    assert installed == {name: PINS.get(name) for name in installed}


def test_the_wheel_has_every_file_of_the_packages_and_the_licence_and_nothing_else(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    shipped = {name for name in names if ".dist-info/" not in name}
    assert shipped == {str(file) for file in source_files() if file.parts[0] in PACKAGES}
    assert shipped >= {"gamehall/store/postgres.sql", *(f"{name}/py.typed" for name in PACKAGES)}
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in names)


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_server_serves_the_games_and_their_pages(way, wheel, repository, tmp_path):
    programs = install(tmp_path / "env", wheel if way == "wheel" else f"git+{repository.as_uri()}")
    check_has_the_pinned_versions(programs)
    assert run(programs / "gamehall", "--version").split()[-1] == PROJECT["project"]["version"]
    with Server(tmp_path, command=[programs / "gamehall"]) as server:
        check_serves_everything(server, repository)
        assert server.stop() == 0


def test_make_run_sets_up_a_fresh_clone_with_only_python_and_make(repository, tmp_path):
    clone, tools = tmp_path / "my games", tmp_path / "tools"
    run("git", "clone", repository, clone)
    tools.mkdir()
    (tools / "python3").symlink_to(PYTHON)
    for name in ("make", "touch"):
        (tools / name).symlink_to(run("which", name).strip())

    bare = {"PATH": str(tools), "MAKEFLAGS": ""}
    assert "serve" in run("make", "run", "ARGS=--help", cwd=clone, env=bare)

    # `Server` adds the word `serve`, which the shell takes as its $0.
    server = Server(tmp_path, command=["/bin/sh", "-c", "cd 'my games' && exec make run"], env=bare)
    try:
        server.start()
        check_serves_everything(server, repository)
    finally:
        server.stop(signal.SIGTERM)  # Unlike SIGKILL, make passes this on.
    check_has_the_pinned_versions(clone / ".venv/bin")
    assert run("git", "status", "--porcelain", cwd=clone) == ""
