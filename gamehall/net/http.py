"""HTTP requests and responses, as handlers see them."""

from email.utils import formatdate
from functools import lru_cache
from http import HTTPStatus
from time import time
from typing import TYPE_CHECKING

import attrs
import orjson

from gamehall.refusal import Refusal

if TYPE_CHECKING:
    from gamehall.net.site import Site


@attrs.define(eq=False, repr=False)
class Request:
    method: str
    path: str
    """Below the game's root, and still percent-encoded."""
    query: dict[str, str]
    headers: dict[str, str]
    """With lower-case names. Repeated headers are joined."""
    version: str = "1.1"
    keep_alive: bool = True
    body: bytes = b""
    params: dict[str, str] = attrs.Factory(dict)
    address: str = ""
    """The client's. Like `secure` and `host`, it comes from a proxy only if that is trusted."""
    secure: bool = False
    host: str = ""
    mounted: bool = False
    """Whether it came to the home port, under the game's name."""
    hops: int = 0
    """How many nodes have passed it on."""
    site: Site = attrs.field(init=False)

    @property
    def wants_websocket(self) -> bool:
        return "upgrade" in self.headers and self.headers["upgrade"].lower() == "websocket"


@attrs.define
class Response:
    body: bytes = b""
    status: int = 200
    content_type: str = "application/json"
    headers: list[tuple[str, str]] = attrs.Factory(list)
    cache: str = "no-store"

    def serialize(self, *, keep_alive: bool, with_body: bool = True, cors: str = "") -> bytes:
        head = _common_head(self.status, self.cache, keep_alive, int(time())) + cors
        if self.status not in (204, 304):
            head += f"Content-Type: {self.content_type}\r\nContent-Length: {len(self.body)}\r\n"
        for name, value in self.headers:
            if not value.isprintable():
                raise ValueError(f"the {name} header holds a control character")
            head += f"{name}: {value}\r\n"
        return f"{head}\r\n".encode("latin-1") + (self.body if with_body else b"")


def json_response(value: object) -> Response:
    return Response(orjson.dumps(value))


def refusal_response(refusal: Refusal) -> Response:
    headers = [("Retry-After", "1")] if refusal.status in (429, 503) else []
    return Response(orjson.dumps(refusal.as_json()), refusal.status, headers=headers)


@lru_cache(maxsize=32)
def _common_head(status: int, cache: str, keep_alive: bool, second: int) -> str:
    return (
        f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\n"
        f"Date: {formatdate(second, usegmt=True)}\r\n"
        f"Connection: {'keep-alive' if keep_alive else 'close'}\r\n"
        f"Cache-Control: {cache}\r\nX-Content-Type-Options: nosniff\r\n"
    )
