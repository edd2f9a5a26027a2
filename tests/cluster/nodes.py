"""Real nodes on one database, behind nginx with the config that we ship."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from tests.crash.load import SERVER_ENVIRONMENT
from tests.nginx import Nginx, adapted
from tests.postgres import query
from tests.serving import Server, free_port

SHIPPED = Path(__file__).parents[2] / "deploy" / "cluster" / "nginx.conf"
_SHIPPED_NODES = """\
    server 172.29.88.11:8800 fail_timeout=3s;
    server 172.29.88.12:8800 fail_timeout=3s;
"""


class Cluster:
    def __init__(self, folder, postgres, count=3, **env):
        self.database = postgres.new_database()
        shared = {"GAMEHALL_DATABASE": self.database, "GAMEHALL_TRUSTED_PROXIES": "127.0.0.1"}
        env = SERVER_ENVIRONMENT | shared | env
        self.nodes = [Server(folder / f"node{number}", env=env) for number in range(count)]
        self._folder = folder

    def __enter__(self):
        with ExitStack() as running:
            with ThreadPoolExecutor() as pool:
                list(pool.map(running.enter_context, self.nodes))
            ports, port = [node.ports["home"] for node in self.nodes], free_port()
            upstream = "".join(f"server 127.0.0.1:{each} fail_timeout=3s;\n" for each in ports)
            changes = {_SHIPPED_NODES: upstream, "listen 8800": f"listen 127.0.0.1:{port}"}
            running.enter_context(Nginx(self._folder / "nginx", adapted(SHIPPED, changes)))
            self.url = f"http://127.0.0.1:{port}"
            self._running = running.pop_all()
        return self

    def __exit__(self, failed, *_):
        self._running.close()
        assert failed or "Traceback" not in self.log(), self.log()

    def log(self):
        return "\n".join(node.log() for node in self.nodes)

    def rooms_of(self, node):
        """The id and game of each room that the database says is this node's, dead or alive."""
        sql = """SELECT rooms.id, game FROM gamehall.rooms JOIN gamehall.nodes ON nodes.id = owner
                 WHERE rtrim(url, '/') = %s"""
        return dict(query(self.database, sql, node.url()))

    def owner_of(self, room):
        [owner] = [node for node in self.nodes if room in self.rooms_of(node)]
        return owner

    def other_than(self, node):
        return [other for other in self.nodes if other is not node]
