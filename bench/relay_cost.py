"""What a cluster adds: `python -m bench.relay_cost`. It needs PostgreSQL, and the tests' tools."""

import os
import statistics
import tempfile
import time
import zlib
from contextlib import AsyncExitStack, ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

import trio

from algo.client import AlgoClient
from gamehall.settings import Settings
from gamehall.store.backend import Write
from gamehall.store.postgres import Postgres
from maw.client import connect
from maw.load import casual_request
from tests.crash.games import play_algo, start_algo
from tests.postgres import PostgresServer, query
from tests.serving import RAISED_LIMITS, Server

MATCHES = 12
IDLE_SOCKETS = 400
WRITES = 2000


def cpu_seconds(process_id):
    threads = Path(f"/proc/{process_id}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def resident_kib(process_id):
    pages = int(Path(f"/proc/{process_id}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGESIZE") / 1024


@contextmanager
def metered(title, database, **processes):
    """The block fills the list with the time that each action took."""
    sql = "SELECT pid FROM pg_stat_activity WHERE application_name IN ('gamehall', '')"
    groups = {name: [process_id] for name, process_id in processes.items()}
    groups["database"] = [process_id for (process_id,) in query(database, sql)]

    def read():
        alive = partial(filter, lambda process_id: Path(f"/proc/{process_id}").exists())
        cpu = {name: sum(map(cpu_seconds, alive(group))) for name, group in groups.items()}
        return cpu, query(database, "SELECT pg_current_wal_lsn() - '0/0'")[0][0]

    (cpu_before, log_before), times = read(), []
    yield times
    cpu, log = read()
    each = {name: (cpu[name] - cpu_before[name]) / len(times) * 1e6 for name in groups}
    figures = [f"{name} {micros:.0f} µs" for name, micros in each.items()]
    figures.append(f"log {(log - log_before) / len(times):.0f} B")
    figures.append(f"median {statistics.median(times) * 1000:.2f} ms")
    print(f"{title:<34}{', '.join(figures)}", flush=True)


async def timed(times, awaitable):
    began = time.perf_counter()
    await awaitable
    times.append(time.perf_counter() - began)


async def maw_match(owner, entry, code, times):
    """Whole, so that fights are shared out over the actions."""

    async def play():
        async with connect(entry.endpoint("maw")) as client:
            await client.join(room=code)
            while not client.is_over:
                await client.until(
                    lambda: client.is_over or client.has_fight_to_watch or client.has_move
                )
                if client.has_fight_to_watch:
                    await client.animation_done()
                elif client.has_move:
                    await timed(times, client.move(casual_request(client.state, client.offer)))

    async with connect(owner.endpoint("maw")) as maker:
        await maker.join(room=code)
        await maker.act("CONCEDE")
    async with trio.open_nursery() as nursery:
        for _ in range(4):
            nursery.start_soon(play)


async def algo_reads(owner, entry, times):
    async with owner.endpoint("algo") as direct, entry.endpoint("algo") as endpoint:
        room, players = await start_algo(direct, 4)
        await play_algo(room, players, moves=5)
        player = AlgoClient(endpoint, players[0].token)
        for _ in range(3000):
            await timed(times, player.board(room))


async def relaying(database, owner, other):
    nodes = {"owner": owner.process.pid, "other node": other.process.pid}
    await maw_match(owner, other, "warming up", [])
    for route, entry in (("direct", owner), ("relayed", other)):
        with metered(f"Maw action, {route}", database, **nodes) as times:
            async with trio.open_nursery() as nursery:
                for number in range(MATCHES):
                    nursery.start_soon(maw_match, owner, entry, f"{route} {number}", times)
    for route, entry in (("direct", owner), ("relayed", other)):
        with metered(f"Algo GET, {route}", database, **nodes) as times:
            await algo_reads(owner, entry, times)


async def idle_sockets(owner, other):
    async with owner.endpoint("algo") as direct, AsyncExitStack() as sockets:
        room, _ = await start_algo(direct)
        watcher = AlgoClient(other.endpoint("algo"))
        await sockets.enter_async_context(watcher.events(room))
        before = resident_kib(other.process.pid)
        for _ in range(IDLE_SOCKETS):
            await sockets.enter_async_context(watcher.events(room))
        each = (resident_kib(other.process.pid) - before) / IDLE_SOCKETS
    print(f"{'An idle relayed socket':<34}{each:.0f} KiB on the relaying node")


async def failover(owner, other):
    async with owner.endpoint("algo") as direct, other.endpoint("algo") as endpoint:
        room, _ = await start_algo(direct)
        owner.kill()
        await timed(times := [], AlgoClient(endpoint).board(room))
    print(f"{'From kill -9 to an answer':<34}{times[0]:.1f} s")


def commits(database):
    """The store alone, writing the states that the matches above ended with."""
    sql = "SELECT state FROM gamehall.rooms WHERE game = 'maw'"
    states = [zlib.decompress(state) for (state,) in query(database, sql)]
    print(f"A stored match: {statistics.mean(map(len, states)):.0f} B")
    with closing(Postgres.open(Settings(database=database))) as store:
        for size in (1, 10, 100):

            def group(seq, size=size):
                state = states[seq % len(states)]
                rooms = (f"{size} {number}" for number in range(size))
                return [Write(room_id=id, game="", seq=seq, state=state, time=0.0) for id in rooms]

            store.write(group(1))
            with metered(f"A write, in groups of {size}", database, node=os.getpid()) as times:
                for seq in range(2, WRITES // size + 2):
                    began = time.perf_counter()
                    store.write(group(seq))
                    times += [time.perf_counter() - began] * size


def main():
    with ExitStack() as running:
        folder = Path(running.enter_context(tempfile.TemporaryDirectory()))
        database = running.enter_context(PostgresServer()).new_database()
        env = RAISED_LIMITS | {"GAMEHALL_DATABASE": database}
        owner, other = (running.enter_context(Server(folder / name, env=env)) for name in "ab")
        print("CPU time and write-ahead log, for each action:")
        trio.run(idle_sockets, owner, other)
        trio.run(relaying, database, owner, other)
        trio.run(failover, owner, other)
        other.kill()
        commits(database)


if __name__ == "__main__":
    main()
