"""Who a client is, and whether there is room for it."""

import re
from collections import Counter
from functools import lru_cache
from hmac import compare_digest
from ipaddress import ip_address, ip_network

from gamehall.metrics import Metrics
from gamehall.net.http import Request
from gamehall.refusal import server_full
from gamehall.settings import Settings

RELAY_HEADER = "gamehall-relay"
"""`SECRET HOPS`, from another node. The secret is this node's, and only the database has it."""
_WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([^:]+):\d+")


class Gate:
    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        self.limits = settings.limits
        self.relay_secret: str | None = None
        self._metrics = metrics
        self._open: Counter[str] = Counter()
        self._proxies = [ip_network(each, strict=False) for each in settings.trusted_proxies]
        self.is_proxy = lru_cache(maxsize=1024)(self._is_proxy)

    def enter(self, address: str) -> None:
        """Count a connection, or raise a refusal."""
        if self._metrics.connections >= self.limits.connections:
            raise server_full("connections")
        owner = subscriber(address)
        crowded = self._open[owner] >= self.limits.connections_per_address
        if crowded and not self.is_proxy(address):
            raise server_full("connections from your address")
        self._open[owner] += 1
        self._metrics.connections += 1

    def leave(self, address: str) -> None:
        self._metrics.connections -= 1
        self._open[owner := subscriber(address)] -= 1
        if not self._open[owner]:
            del self._open[owner]

    def identify(self, request: Request, peer: str) -> None:
        headers = request.headers
        request.address, request.host = peer, headers.get("host", "")
        relayed = RELAY_HEADER in headers and self._from_node(request)
        if not (relayed or (self._proxies and self.is_proxy(peer))):
            return
        # Each proxy adds its own peer on the right. Anything further left, a client could forge.
        for hop in reversed(headers.get("x-forwarded-for", "").split(",")):
            try:
                request.address = _hop_address(hop.strip())
            except ValueError:
                break
            if not self.is_proxy(request.address):
                break
        request.secure = _nearest(headers.get("x-forwarded-proto", "")).lower() == "https"
        request.host = _nearest(headers.get("x-forwarded-host", request.host))

    def _from_node(self, request: Request) -> bool:
        secret, _, hops = request.headers.pop(RELAY_HEADER).partition(" ")
        if self.relay_secret and compare_digest(secret.encode(), self.relay_secret.encode()):
            request.hops = int(hops)
        return request.hops > 0

    def _is_proxy(self, address: str) -> bool:
        return any(ip_address(address) in network for network in self._proxies)


def subscriber(address: str) -> str:
    """What a limit per address counts by. Whoever has one IPv6 address has its whole /64."""
    return str(ip_network((address, 64), strict=False)) if ":" in address else address


def _hop_address(hop: str) -> str:
    """Some proxies add the port, and some write an IPv4 address as IPv6. Raises `ValueError`."""
    if found := _WITH_PORT.fullmatch(hop):
        hop = found[1] or found[2]
    address = ip_address(hop.partition("%")[0])
    return str(getattr(address, "ipv4_mapped", None) or address)


def _nearest(header: str) -> str:
    return header.rpartition(",")[2].strip()
