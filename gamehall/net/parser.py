"""Bytes to whole requests, within the limits."""

from urllib.parse import parse_qsl

import httptools

from gamehall.net.http import Request
from gamehall.net.wire import READ_BYTES
from gamehall.refusal import Refusal

HEAD_BYTES = 32 * 1024
_CHUNKING_OVERHEAD = 8
_HEAD_FRAMING = len("  HTTP/1.1\r\n\r\n")


class RequestParser:
    """Feed it, then take `requests`. Nothing follows a `refusal` or a WebSocket upgrade."""

    def __init__(self, body_limit: int) -> None:
        self.requests: list[Request] = []
        self.refusal: Refusal | None = None
        self.after_upgrade = b""
        self.mid_request = False
        self.owes_continue = False
        self._body_limit = body_limit
        self._parser = httptools.HttpRequestParser(self)
        self._target = b""
        self._headers: dict[str, str] = {}
        self._request: Request | None = None
        self._body = bytearray()
        self._head_size = self._fed = 0

    def feed(self, data: bytes) -> None:
        while data:
            self._fed += len(data)
            try:
                self._parser.feed_data(data)
                break
            except httptools.HttpParserUpgrade as upgrade:
                data = self._still_http(data[upgrade.args[0] :])
            except httptools.HttpParserError:
                self.refusal = self.refusal or _not_http()
                return
        # The parser keeps an unfinished header to itself, so count what it was given too.
        allowed = self._body_limit * _CHUNKING_OVERHEAD if self._request else READ_BYTES
        if self._fed > HEAD_BYTES + allowed:
            self._too_long()

    def close(self) -> None:
        """Break the reference cycles, so that memory returns without a collection."""
        del self._parser, self.refusal

    def _still_http(self, rest: bytes) -> bytes:
        """What is left to parse, now that the latest request has asked for another protocol."""
        request = self.requests[-1]
        if request.wants_websocket or request.headers.pop("upgrade", None) is None:
            request.keep_alive = False
            self.after_upgrade = rest
            return b""
        # An offer such as h2c stops the parser short of the body. Go again without it.
        self.requests.pop()
        lines = [f"{request.method} {self._target.decode('latin-1')} HTTP/{request.version}"]
        lines += [f"{name}: {value}" for name, value in request.headers.items()]
        self._parser = httptools.HttpRequestParser(self)
        return "\r\n".join([*lines, "", ""]).encode("latin-1") + rest

    def _too_long(self) -> Refusal:
        """Sets `refusal`. A callback raises it too, to stop the parser."""
        self.refusal = (
            Refusal("too_large", f"A body holds {self._body_limit} bytes at most.", 413)
            if self._request
            else Refusal("too_large", f"Headers hold {HEAD_BYTES} bytes at most.", 431)
        )
        return self.refusal

    # What httptools calls

    def on_message_begin(self) -> None:
        self.mid_request = True
        self._target, self._headers, self._head_size = b"", {}, _HEAD_FRAMING

    def on_url(self, part: bytes) -> None:
        self._target += part

    def on_header(self, raw_name: bytes, raw_value: bytes) -> None:
        if self._request:
            return  # A trailer, which must not pass for a header.
        self._head_size += len(raw_name) + len(raw_value) + len(": \r\n")
        name, value = raw_name.decode("latin-1").lower(), raw_value.decode("latin-1").rstrip(" \t")
        if name in self._headers:
            value = f"{self._headers[name]}{'; ' if name == 'cookie' else ', '}{value}"
        self._headers[name] = value

    def on_headers_complete(self) -> None:
        parser, headers = self._parser, self._headers
        method = parser.get_method().decode()
        if self._head_size + len(method) + len(self._target) > HEAD_BYTES:
            raise self._too_long()
        url = httptools.parse_url(self._target)
        self._request = Request(
            method,
            (url.path or b"/").decode("latin-1"),
            dict(parse_qsl(url.query.decode("latin-1"), True)) if url.query else {},
            headers,
            parser.get_http_version(),
            parser.should_keep_alive(),
        )
        if int(headers.get("content-length", "0").lstrip("0") or 0) > self._body_limit:
            raise self._too_long()
        self.owes_continue = "expect" in headers and self._request.version == "1.1"

    def on_body(self, part: bytes) -> None:
        self._body += part
        if len(self._body) > self._body_limit:
            raise self._too_long()

    def on_message_complete(self) -> None:
        assert self._request
        if self._body:
            self._request.body = bytes(self._body)
            self._body.clear()
        self.requests.append(self._request)
        self._request, self._fed = None, 0
        self.mid_request = self.owes_continue = False


def _not_http() -> Refusal:
    return Refusal("bad_request", "That is not a valid HTTP request.")
