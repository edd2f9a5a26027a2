"""Pages, their files, and what `/api/hall` tells them."""

import re
from pathlib import Path
from urllib.parse import urljoin

import pytest

import algo
from gamehall.net.site import Site
from gamehall.net.static import file_routes
from gamehall.testing import memory_hall
from tests.gamehall.net.halls import tcp_hall
from tests.gamehall.net.peer import dial, fetch, open_socket, request

WEB = Path(algo.__file__).parent / "web"


@pytest.mark.parametrize(
    ("name", "content_type"),
    [
        ("app.js", "text/javascript; charset=utf-8"),
        ("algo.css", "text/css; charset=utf-8"),
        ("card.svg", "image/svg+xml"),
        ("card.json", "application/json"),
    ],
)
async def test_a_file_comes_whole_with_its_type_on_both_ports(hall, name, content_type):
    for port, prefix in ("algo", ""), ("home", "/algo"):
        reply = await fetch(hall, request(f"{prefix}/static/{name}?v=2"), port)
        assert reply.body == (WEB / name).read_bytes()
        assert reply.headers["content-type"] == content_type
        assert reply.headers["x-content-type-options"] == "nosniff"


async def test_a_browser_must_check_its_copy_and_is_spared_the_body_if_that_is_current(hall):
    peer = await dial(hall, "algo")
    first = await peer.ask(request("/shared/style.css"))
    assert first.headers["cache-control"] == "no-cache"
    tag, other = first.headers["etag"], (await peer.ask(request("/static/app.js"))).headers["etag"]
    for held, status in (tag, 304), (f"{other}, W/{tag}", 304), (other, 200):
        reply = await peer.ask(request("/shared/style.css", {"If-None-Match": held}))
        assert (reply.status, reply.headers["etag"]) == (status, tag)
        assert reply.body == (first.body if status == 200 else b"")


@pytest.mark.parametrize(
    "target", ["/", "/bomb/", "/algo/", "/maw/", "/algo/static/card.svg", "/shared/index.html"]
)
async def test_whatever_a_browser_could_run_comes_under_a_strict_policy(hall, target):
    policy = (await fetch(hall, request(target), "home")).headers["content-security-policy"]
    assert {"default-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))
    assert not re.search(r"unsafe|\*|http", policy)


@pytest.mark.parametrize("path", ["/", "/room/a", "/room/a/", "/room/%22%3E%3Cscript%3E%2F"])
@pytest.mark.parametrize(("port", "prefix"), [("algo", ""), ("home", "/algo")])
async def test_a_page_finds_its_root_from_any_depth_and_behind_any_prefix(hall, port, prefix, path):
    page = (await fetch(hall, request(prefix + path), port)).body.decode()
    root = f"https://proxy.example/games{prefix}"
    assert urljoin(root + path, re.search('<base href="(.*?)"', page)[1]) == f"{root}/"


async def test_a_games_name_with_no_slash_leads_to_its_page(hall):
    reply = await fetch(hall, request("/maw"), "home")
    assert reply.status == 308
    assert urljoin("http://x/games/maw", reply.headers["location"]) == "http://x/games/maw/"


@pytest.mark.parametrize(
    "path",
    [
        "../game.py",
        "%2e%2e/game.py",
        "..%2fgame.py",
        "%252e%252e%252fgame.py",
        "..\\game.py",
        "..%5cgame.py",
        "....//game.py",
        "%c0%ae%c0%ae/game.py",
        "app.js/../../game.py",
        "app.js%00",
        "../web/app.js",
        str(WEB / "app.js"),
        "",
        ".",
        "x" * 30_000,
    ],
    ids=lambda path: path[-24:],
)
async def test_no_path_leads_out_of_the_static_files(hall, path):
    for port, folder in ("algo", "/static"), ("algo", "/shared"), ("home", "/algo/static"):
        assert (await fetch(hall, request(f"{folder}/{path}"), port)).status == 404


async def test_files_are_served_by_the_names_that_browsers_send_and_hidden_ones_are_not(tmp_path):
    statuses = {"a b/é.txt": 200, "logo@2x.png": 200, "LICENSE": 200, "v1.2/x.js": 200}
    statuses |= {".env": 404, ".git/config.js": 404}
    for name in statuses:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("text")
    async with memory_hall() as hall:
        hall.hall.sites["files"] = Site("files", file_routes("/static", tmp_path), tmp_path, None)
        for name, status in (statuses | {"v1.2": 404}).items():
            target = "/static/" + name.replace(" ", "%20").replace("é", "%C3%A9")
            assert (await fetch(hall, request(target), "files")).status == status, name


async def test_the_hall_lists_its_games_and_how_many_are_playing(hall):
    await (await open_socket(hall, "/ws", "bomb")).text()
    games = (await fetch(hall, request("/api/hall"), "maw")).json()["games"]
    playing = {game["name"]: game["playing"] for game in games}
    assert playing == {"algo": 0, "echo": 0, "bomb": 1, "maw": 0}
    assert all(game["summary"] for game in games)


@pytest.mark.parametrize("host", ["games.lan", "192.0.2.5", "[2001:db8::1]"])
@pytest.mark.parametrize(("port", "root"), [("home", "/"), ("home", "/maw/"), ("maw", "/")])
async def test_every_root_knows_the_way_home(hall, host, port, root):
    here = f"{host}:{hall.ports[port]}"
    about = (await fetch(hall, request(f"{root}api/hall", {"Host": here}), port)).json()
    assert urljoin(f"http://{here}{root}", about["home"]) == f"http://{host}:{hall.ports['home']}/"
    assert about["public_url"] is None


@pytest.mark.parametrize("given", ["https://x.example/games", "https://x.example/games/"])
async def test_invite_links_start_from_the_public_url(given):
    async with tcp_hall(public_url=given) as hall:
        for port, root, path in ("home", "/", ""), ("home", "/maw/", "maw/"), ("maw", "/", "maw/"):
            about = (await fetch(hall, request(f"{root}api/hall"), port)).json()
            assert about["public_url"] == f"https://x.example/games/{path}"
        assert (await fetch(hall, request("/api/qr.svg"), "home")).body.count(b"<svg") == 1
