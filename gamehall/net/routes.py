"""Paths to handlers."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any
from urllib.parse import unquote

import attrs

from gamehall.net.http import Request, Response
from gamehall.net.websocket import Socket

type HttpHandler = Callable[[Request], Awaitable[Response]]
type SocketHandler = Callable[[Socket], Awaitable[None]]


@attrs.frozen
class Route:
    method: str
    """An HTTP method, or `WS`. A `GET` answers `HEAD` too."""
    path: str
    """A segment such as `:roomid` matches any one, and lands in `request.params`."""
    handler: HttpHandler | SocketHandler


class Router:
    def __init__(self, routes: Iterable[Route]) -> None:
        self._handlers: dict[str, dict[str, Any]] = {}
        for route in routes:
            self._handlers.setdefault(route.path, {})[route.method] = route.handler
        self._patterns: dict[int, list[tuple[list[str], dict[str, Any]]]] = {}
        for path in [path for path in self._handlers if ":" in path]:
            pattern = path.split("/")
            self._patterns.setdefault(len(pattern), []).append((pattern, self._handlers.pop(path)))

    def match(self, request: Request) -> dict[str, Any]:
        """The path's handlers by method, or none. Fills in `request.params`."""
        if handlers := self._handlers.get(request.path):
            return handlers
        segments = request.path.split("/")
        for pattern, handlers in self._patterns.get(len(segments), ()):
            params = {}
            for wanted, segment in zip(pattern, segments, strict=True):
                if wanted[:1] == ":" and segment:
                    params[wanted[1:]] = unquote(segment)
                elif wanted != segment:
                    break
            else:
                request.params = params
                return handlers
        return {}
