"""Relaying must leave no reference cycles: the collector runs too seldom to be relied on."""

from algo.client import AlgoClient
from tests.gamehall.net.cycles import left_in_cycles, say_and_hang_up
from tests.gamehall.net.halls import Ports, server_with_test_games
from tests.gamehall.net.peer import handshake, request


async def test_relayed_requests_and_sockets_leave_no_cycle(tmp_path, postgres):
    async def look_and_listen():
        assert b" 200 " in await say_and_hang_up(hall, "algo", request(f"/api/v1/room/{room}"))
        assert b" 101 " in await say_and_hang_up(hall, "algo", handshake(f"/room/{room}/ws"))

    env = {"GAMEHALL_DATABASE": postgres.new_database()}
    with (
        server_with_test_games(tmp_path / "owner", env) as owner,
        server_with_test_games(tmp_path / "other", env) as other,
    ):
        async with owner.endpoint("algo") as direct, Ports(other.ports) as hall:
            room = await AlgoClient(direct).create_room(2)
            assert await left_in_cycles(hall, look_and_listen) == set()
