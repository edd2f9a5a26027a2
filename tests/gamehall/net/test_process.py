"""The real process, short of files, or told to stop at a bad moment."""

import resource
import sys
from collections import Counter
from contextlib import suppress

import pytest
import trio

from tests.gamehall.net.bystanders import healthy_games
from tests.gamehall.net.halls import Ports, server_with_test_games
from tests.gamehall.net.peer import dial, fetch, frame, handshake, open_socket, post, request


def with_file_limit(soft, hard):
    script = f'ulimit -Sn {soft} && ulimit -Hn {hard} && exec "$@"'
    return "sh", "-c", script, "sh", sys.executable, "-m", "gamehall"


async def crowd(hall, count, address=None):
    """Statuses for so many sockets, all opened at once and left open. A reset counts as 503."""
    statuses = Counter()

    async def come():
        status = 503
        with suppress(EOFError, trio.BrokenResourceError):
            status = (await (await dial(hall, "echo", address)).ask(handshake())).status
        statuses[status] += 1

    async with trio.open_nursery() as nursery:
        for _ in range(count):
            nursery.start_soon(come)
    return statuses


@pytest.mark.parametrize(("files", "per_address"), [(64, 2000), (600, 100)])
async def test_under_a_low_file_limit_a_crowd_is_turned_away_with_files_to_spare(
    tmp_path, files, per_address
):
    env = {"GAMEHALL_LIMITS_CONNECTIONS_PER_ADDRESS": str(per_address)}
    with server_with_test_games(tmp_path, env, command=with_file_limit(files, files)) as process:
        logged = process.log()
        async with Ports(process.ports) as hall, healthy_games(hall) as bystanders:
            visitor = await dial(hall, "home")
            await visitor.ask(request("/healthz"))
            async with Ports(process.ports) as rush:
                statuses = await crowd(rush, 400, "127.0.0.2")
                for address in "127.0.0.3", "127.0.0.4", "127.0.0.5":
                    statuses += await crowd(rush, 100, address)
                assert statuses.keys() == {101, 503}
                assert files // 3 < statuses[101] < files
                for first_use in "/metrics", "/maw/static/app.js", "/maw/api/schema.json":
                    assert (await visitor.ask(request(first_use))).status == 200
                await bystanders.play_on()
            while b"gamehall_connections 4.0" not in (await visitor.ask(request("/metrics"))).body:
                await trio.sleep(0.05)
            assert await crowd(hall, 5) == {101: 5}
        assert process.log() == logged


async def test_a_low_soft_limit_is_raised(tmp_path):
    with server_with_test_games(tmp_path, command=with_file_limit(64, 1024)) as process:
        async with Ports(process.ports) as hall:
            assert await crowd(hall, 300) == {101: 300}


async def test_a_low_file_limit_does_not_loosen_a_lower_setting(tmp_path):
    env = {"GAMEHALL_LIMITS_CONNECTIONS": "10"}
    with server_with_test_games(tmp_path, env, command=with_file_limit(64, 1024)) as process:
        async with Ports(process.ports) as hall:
            assert await crowd(hall, 20) == {101: 10, 503: 10}


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="this needs Linux's prlimit")
async def test_a_server_that_runs_out_of_files_serves_newcomers_once_it_has_some(tmp_path):
    with server_with_test_games(tmp_path) as process:
        async with Ports(process.ports) as hall, healthy_games(hall) as bystanders:
            pid, files = process.process.pid, resource.RLIMIT_NOFILE
            limits = resource.prlimit(pid, files)
            resource.prlimit(pid, files, (8, limits[1]))
            waiting = await dial(hall)
            await waiting.send(request())
            await bystanders.play_on()
            resource.prlimit(pid, files, limits)
            assert (await waiting.reply()).status == 200


async def test_no_client_can_hold_up_a_shutdown(tmp_path):
    with server_with_test_games(tmp_path) as process:
        logged = process.log()
        async with Ports(process.ports) as hall:
            for data in b"", request()[:-1], request("/large") * 9, request("/slow?seconds=600"):
                await (await dial(hall)).send(data)
            mute, mid_frame = await open_socket(hall, "/ws", "bomb"), await open_socket(hall)
            await mid_frame.send(frame(b"hello")[:-1])
            await open_socket(hall, "/room/a")
            assert (await fetch(hall, post(b"900000", target="/room/a"))).json() == 1
            assert process.stop() == 0
            for peer in mute, mid_frame:
                assert await peer.closing() == (1012, "shutdown")
        assert process.log() == logged
