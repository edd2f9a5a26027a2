"""The pages and their files."""

from collections.abc import Iterator
from functools import cache, partial
from hashlib import blake2b
from mimetypes import MimeTypes
from pathlib import Path
from urllib.parse import quote

from gamehall.net.http import Request, Response
from gamehall.net.routes import Route

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'self'; "
    "form-action 'self'; frame-ancestors 'none'"
)
_SENT_AS_IS = "/!$&'()*+,;=@[]"
"""What browsers do not escape in a path."""


def file_routes(prefix: str, folder: Path) -> Iterator[Route]:
    """A route for each file that is not hidden. No request's path reaches the file system."""
    for file in folder.rglob("*"):
        path = f"/{file.relative_to(folder).as_posix()}"
        if "/." not in path and file.is_file():
            yield Route("GET", prefix + quote(path, _SENT_AS_IS), partial(_serve_file, file))


async def page(request: Request) -> Response:
    """Serves `web/index.html`, with `{{root}}` as the relative path to the game's root."""
    body, content_type, _ = _read(request.site.web / "index.html")
    root = "../" * (request.path.count("/") - 1) or "./"
    headers = [("Content-Security-Policy", POLICY), ("Referrer-Policy", "same-origin")]
    return Response(body.replace(b"{{root}}", root.encode()), 200, content_type, headers)


async def _serve_file(file: Path, request: Request) -> Response:
    body, content_type, tag = _read(file)
    headers = [("ETag", tag), ("Content-Security-Policy", POLICY)]
    if tag in request.headers.get("if-none-match", ""):
        return Response(status=304, headers=headers, cache="no-cache")
    return Response(body, 200, content_type, headers, "no-cache")


@cache
def _read(file: Path) -> tuple[bytes, str, str]:
    body = file.read_bytes()
    kind = _types().guess_file_type(file)[0] or "application/octet-stream"
    charset = "; charset=utf-8" if kind.startswith("text/") else ""
    return body, kind + charset, f'"{blake2b(body, digest_size=12).hexdigest()}"'


# Python's own table: the system's may call a script plain text, which browsers refuse to run.
_types = cache(MimeTypes)
