"""Who a client is, and whether there is room for it."""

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
        crowded = self._open[address] >= self.limits.connections_per_address
        if crowded and not self.is_proxy(address):
            raise server_full("connections from your address")
        self._open[address] += 1
        self._metrics.connections += 1

    def leave(self, address: str) -> None:
        self._metrics.connections -= 1
        self._open[address] -= 1
        if not self._open[address]:
            del self._open[address]

    def identify(self, request: Request, peer: str) -> None:
        headers = request.headers
        request.address, request.host = peer, headers.get("host", "")
        relayed = RELAY_HEADER in headers and self._from_node(request)
        if not (relayed or (self._proxies and self.is_proxy(peer))):
            return
        # Each proxy adds its own peer on the right. Anything further left, a client could forge.
        for hop in reversed(headers.get("x-forwarded-for", "").split(",")):
            try:
                request.address = str(ip_address(hop.strip()))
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


def _nearest(header: str) -> str:
    return header.rpartition(",")[2].strip()
