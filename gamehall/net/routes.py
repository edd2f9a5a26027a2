"""Paths to handlers."""

import re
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
        self._patterns: dict[int, list[tuple[re.Pattern[str], dict[str, Any]]]] = {}
        for path in [path for path in self._handlers if ":" in path]:
            pattern = re.compile(re.sub(r"(?<=/):(\w+)", r"(?P<\1>[^/]+)", re.escape(path)))
            of_that_depth = self._patterns.setdefault(path.count("/"), [])
            of_that_depth.append((pattern, self._handlers.pop(path)))

    def match(self, request: Request) -> dict[str, Any]:
        """The path's handlers by method, or none. Fills in `request.params`."""
        if handlers := self._handlers.get(request.path):
            return handlers
        for pattern, handlers in self._patterns.get(request.path.count("/"), ()):
            if found := pattern.fullmatch(request.path):
                request.params = params = found.groupdict()
                if "%" in request.path:
                    request.params = {name: unquote(value) for name, value in params.items()}
                return handlers
        return {}
