"""Everything that an operator can set. Each field is a flag, a variable and a TOML key."""

from collections.abc import Callable
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import attrs
from attrs.validators import deep_iterable, ge, gt, le, optional

EVERY_NETWORK = ("0.0.0.0", "::")


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def setting[T](default: T, help: str, *, validator: Any = None, secret: bool = False) -> T:
    """A field of a settings class, with its line in `--help`."""
    return attrs.field(
        default=default, validator=validator, repr=not secret, metadata={"help": help}
    )


def port_setting(default: int, help: str = "The game's own port; 0 picks a free one.") -> int:
    return setting(default, help, validator=[ge(0), le(65535)])


def _url(*schemes: str) -> Callable[[object, object, str], None]:
    def check(_settings: object, _field: object, value: str) -> None:
        if urlsplit(value).scheme not in schemes or "://" not in value:
            raise ValueError(f"must be a URL that starts with {schemes[0]}://")

    return check


def _network(_settings: object, _field: object, value: str) -> None:
    ip_network(value, strict=False)


@attrs.frozen(kw_only=True)
class GameSettings:
    """Subclass it to add settings, and to give the game a port of its own."""

    port: int = port_setting(0)


@attrs.frozen(kw_only=True)
class Limits:
    message_bytes: int = setting(16 * 1024, "The longest message or body.", validator=gt(0))
    messages_per_second: int = setting(
        100, "Messages or requests per connection, in bursts of twice that.", validator=gt(0)
    )
    connections: int = setting(16_000, "Open connections in all.", validator=gt(0))
    connections_per_address: int = setting(
        2_000, "Open connections from one address.", validator=gt(0)
    )
    rooms: int = setting(20_000, "Rooms in memory.", validator=gt(0))
    rooms_per_minute: int = setting(600, "New rooms from one address.", validator=gt(0))


@attrs.frozen(kw_only=True)
class Settings:
    host: str = setting("127.0.0.1", "The address to listen on; 0.0.0.0 is every network.")
    port: int = port_setting(8800, "The home page, and every game again under /NAME/.")
    public_url: str | None = setting(
        None,
        "The home page's address, for invite links.",
        validator=optional(_url("http", "https")),
    )
    data: Path | None = setting(None, "The folder for saved games. Default: your data folder.")
    database: str | None = setting(
        None,
        "A PostgreSQL URL, in place of SQLite.",
        validator=optional(_url("postgresql", "postgres")),
        secret=True,
    )
    node_url: str | None = setting(
        None,
        "Where other nodes reach this one's home port. Default: its own address.",
        validator=optional(_url("http", "https")),
    )
    keep_days: float | None = setting(
        None, "Delete games untouched for this long. Default: never.", validator=optional(gt(0))
    )
    trusted_proxies: tuple[str, ...] = setting(
        (),
        "Addresses or networks whose X-Forwarded headers count.",
        validator=deep_iterable(_network),
    )
    limits: Limits = Limits()
