"""`deploy/nginx.conf` in real nginx, before a real server."""

import ssl
from contextlib import contextmanager

import attrs
import trio

from gamehall.client import Endpoint
from tests.deploy.machine import ROOT, run
from tests.nginx import Nginx, adapted
from tests.serving import Server, free_port

HOST = "gamehall.test"


@attrs.frozen
class Proxy:
    url: str
    """The home page's."""
    port: int
    plain_port: int
    tls: ssl.SSLContext

    def endpoint(self, path="", *, source="127.0.0.1"):
        """A client at the loopback address `source`, which checks the certificate."""

        async def connect():
            stream = await trio.open_tcp_stream("127.0.0.1", self.port, local_address=source)
            return trio.SSLStream(stream, self.tls, server_hostname=HOST, https_compatible=True)

        return Endpoint(self.url + path, connect)


@contextmanager
def behind_nginx(folder, *arguments, prefix="/"):
    key, certificate = folder / "privkey.pem", folder / "fullchain.pem"
    run(
        *("openssl", "req", "-x509", "-nodes", "-newkey", "ec", "-subj", f"/CN={HOST}"),
        *("-pkeyopt", "ec_paramgen_curve:prime256v1", "-addext", f"subjectAltName=DNS:{HOST}"),
        *("-keyout", key, "-out", certificate),
    )
    port, plain_port = free_port(), free_port()
    url = f"https://{HOST}:{port}{prefix}"
    with Server(folder, "--trusted-proxies=127.0.0.1", f"--public-url={url}", *arguments) as server:
        changes = {
            "/etc/letsencrypt/live/games.example.org": str(folder),
            "games.example.org": HOST,
            "127.0.0.1:8800": f"127.0.0.1:{server.ports['home']}",
            "listen 80;": f"listen 127.0.0.1:{plain_port};",
            "listen 443 ": f"listen 127.0.0.1:{port} ",
            "location / ": f"location {prefix} ",
            "location = /metrics": f"location = {prefix}metrics",
        }
        with Nginx(folder / "nginx", adapted(ROOT / "deploy/nginx.conf", changes)):
            yield Proxy(url, port, plain_port, ssl.create_default_context(cafile=certificate))
