"""The routes that the core adds: files and facts on every site, and the home port's own."""

import inspect
import io
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from gamehall.net.http import Request, Response, json_response
from gamehall.net.routes import Route
from gamehall.net.site import Site
from gamehall.net.static import file_routes, page
from gamehall.refusal import Refusal, store_unavailable
from gamehall.rooms.directory import Rooms

if TYPE_CHECKING:
    from gamehall.hall import Hall

HOME = "home"
_SHARED = Path(__file__).parent / "web"


def make_sites(hall: Hall) -> dict[str, Site]:
    games = {name: _game_site(hall, rooms) for name, rooms in hall.rooms.items()}
    routes = [*_common_routes(hall), *_home_routes(hall)]
    return {HOME: Site(HOME, routes, _SHARED, (), mounts=games), **games}


def _game_site(hall: Hall, rooms: Rooms[Any, Any, Any]) -> Site:
    game = rooms.game
    web = Path(inspect.getfile(type(game))).parent / "web"
    origins = game.trusted_origins()
    if origins is not None and hall.settings.public_url:
        public = urlsplit(hall.settings.public_url)
        origins = [*origins, f"{public.scheme}://{public.netloc}"]
    routes = [*_common_routes(hall), *file_routes("/static", web), *game.routes(rooms)]
    return Site(game.name, routes, web, origins)


def _common_routes(hall: Hall) -> Iterator[Route]:
    async def about(request: Request) -> Response:
        name, public_url = request.site.name, hall.settings.public_url
        if public_url:
            public_url = public_url.rstrip("/") + ("/" if name == HOME else f"/{name}/")
        if name == HOME or request.mounted:
            home = "./" if name == HOME else "../"
        else:
            host = request.host if request.host.endswith("]") else request.host.rsplit(":", 1)[0]
            home = hall.settings.public_url or f"//{host}:{hall.home_port}/"
        games = [
            {"name": name, "summary": rooms.game.summary, "playing": hall.playing(name)}
            for name, rooms in hall.rooms.items()
        ]
        return json_response({"games": games, "home": home, "public_url": public_url})

    yield Route("GET", "/api/hall", about)
    yield from file_routes("/shared", _SHARED)


def _home_routes(hall: Hall) -> Iterator[Route]:
    async def health(_: Request) -> Response:
        if not await hall.store.healthy():
            raise store_unavailable()
        return json_response({"status": "ok"})

    async def metrics(_: Request) -> Response:
        return Response(hall.metrics.exposition(), content_type="text/plain; version=0.0.4")

    async def qr_code(_: Request) -> Response:
        import segno

        if not hall.settings.public_url:
            raise Refusal("not_found", "This server has no public_url to make a code of.", 404)
        svg = io.BytesIO()
        segno.make_qr(hall.settings.public_url).save(svg, "svg", light="white", omitsize=True)
        return Response(svg.getvalue(), content_type="image/svg+xml")

    async def add_slash(request: Request) -> Response:
        return Response(status=308, headers=[("Location", f".{request.path}/")])

    yield Route("GET", "/", page)
    yield Route("GET", "/healthz", health)
    yield Route("GET", "/metrics", metrics)
    yield Route("GET", "/api/qr.svg", qr_code)
    for name in hall.rooms:
        yield Route("GET", f"/{name}", add_slash)
