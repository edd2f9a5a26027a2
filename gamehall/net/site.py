"""What one port serves: routes, under a policy on other origins."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from gamehall.net.http import Request, Response, refusal_response
from gamehall.net.routes import Route, Router
from gamehall.refusal import Refusal

_READS = ("GET", "HEAD", "OPTIONS")


class Site:
    def __init__(
        self,
        name: str,
        routes: Iterable[Route],
        web: Path,
        origins: Collection[str] | None,
        mounts: Mapping[str, Site] | None = None,
    ) -> None:
        """`origins` are the other sites that may act here; None is all of them."""
        self.name = name
        self.web = web
        self._router = Router(routes)
        self._origins = None if origins is None else {_plain(origin) for origin in origins}
        self._mounts = mounts

    def enter(self, request: Request) -> Site:
        """The site that the request is for: this one, or one mounted under its name."""
        request.site = self
        if self._mounts:
            name, slash, rest = request.path[1:].partition("/")
            if slash and name in self._mounts:
                request.site, request.path, request.mounted = self._mounts[name], f"/{rest}", True
        return request.site

    def handler(self, request: Request) -> Any:
        """Raises a refusal for an unknown path or a forbidden origin."""
        upgrading = request.wants_websocket
        if (upgrading or request.method not in _READS) and not self._trusts(request):
            raise Refusal("forbidden_origin", "Pages on other sites may not act here.", 403)
        handlers = self._router.match(request)
        method = "WS" if upgrading else "GET" if request.method == "HEAD" else request.method
        if method in handlers:
            return handlers[method]
        if upgrading or not handlers:
            raise Refusal("not_found", "There is nothing at this address.", 404)
        return self._other_method

    def cors(self, request: Request) -> str:
        """The header lines that say which pages may read the answer."""
        if self._origins is None:
            return "Access-Control-Allow-Origin: *\r\n"
        if not self._origins:
            return ""
        if _plain(origin := request.headers.get("origin", "")) not in self._origins:
            return "Vary: Origin\r\n"
        return (
            f"Vary: Origin\r\nAccess-Control-Allow-Origin: {origin}\r\n"
            "Access-Control-Allow-Credentials: true\r\n"
        )

    def _trusts(self, request: Request) -> bool:
        if self._origins is None or "origin" not in request.headers:
            return True
        origin = _plain(request.headers["origin"])
        # Either scheme: behind a proxy that is not listed, we cannot know which the client used.
        own = (_plain(f"{scheme}://{request.host}") for scheme in ("http", "https"))
        return origin in self._origins or origin in own

    async def _other_method(self, request: Request) -> Response:
        allowed = ", ".join(sorted(self._router.match(request).keys() - {"WS"}))
        if not allowed:
            response = refusal_response(Refusal("websocket_only", "Connect a WebSocket.", 426))
            response.headers.append(("Upgrade", "websocket"))
            return response
        if request.method == "OPTIONS":
            asked = " ".join(request.headers.get("access-control-request-headers", "").split())
            response = Response(status=204, headers=[("Access-Control-Allow-Methods", allowed)])
            response.headers.append(("Access-Control-Max-Age", "600"))  # Not before every move.
            if asked and asked.isprintable():
                response.headers.append(("Access-Control-Allow-Headers", asked))
        else:
            response = refusal_response(Refusal("wrong_method", f"Use {allowed} here.", 405))
        response.headers.append(("Allow", allowed))
        return response


def _plain(origin: str) -> str:
    origin = origin.lower().rstrip("/")
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")
