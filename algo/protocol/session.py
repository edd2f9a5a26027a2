"""The session cookie. Past this module, a session is known only by its cookie's fingerprint."""

import re

from gamehall import fingerprint

COOKIE = "algo_session"
TOKEN_BYTES = 16

_YEAR = 365 * 24 * 60 * 60
# Searching passes over other sites' cookies, however malformed, and echoed attributes.
_OURS = re.compile(rf'(?:^|[;,])\s*{COOKIE}="?([0-9a-f]{{32}})"?\s*(?:[;,]|$)')


def token_in(cookie_header: str) -> str | None:
    found = _OURS.search(cookie_header)
    return found[1] if found else None


def session_in(cookie_header: str) -> str | None:
    token = token_in(cookie_header)
    return fingerprint(token) if token else None


def set_cookie(token: str, secure: bool) -> tuple[str, str]:
    cookie = f"{COOKIE}={token}; Path=/; Max-Age={_YEAR}; HttpOnly; SameSite=Lax"
    return "Set-Cookie", f"{cookie}; Secure" if secure else cookie
