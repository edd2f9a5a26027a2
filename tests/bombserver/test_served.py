"""Against the real process."""

import random
from contextlib import suppress

import pytest
import trio
from hypothesis import given
from hypothesis import strategies as st
from trio_websocket import ConnectionClosed, ConnectionRejected

from bombserver import protocol
from bombserver.client import join
from gamehall import Refusal
from tests.serving import Server


async def test_each_bomb_has_one_holder_through_joins_and_leaves(server):
    chance, endpoint, clients = random.Random(1), server.endpoint("bomb"), {}

    async def sit(task_status):
        with trio.CancelScope() as scope:
            async with join(endpoint, "ring", chance.randrange(5)) as client:
                clients[scope] = client
                task_status.started()
                await client.until(lambda: False)

    def caught_up():
        held = sorted(bomb for client in clients.values() for bomb in client.held)
        names = {client.name for client in clients.values()}
        boards = [{standing.name for standing in client.board} for client in clients.values()]
        settled = all("?" not in client.statuses for client in clients.values())
        return settled and all(board == names for board in boards) and held == [0, 1, 2]

    async with trio.open_nursery() as nursery:
        for _ in range(4):
            await nursery.start(sit)
        for turn in range(40):
            with trio.fail_after(5):  # Less than a fuse, which would move a lost bomb on.
                while not caught_up():
                    await trio.sleep(0.005)
            if turn % 8 == 7:
                scope = chance.choice(list(clients))
                del clients[scope]
                scope.cancel()
                await nursery.start(sit)
                continue
            for client, bomb in [(each, bomb) for each in clients.values() for bomb in each.held]:
                await client.move(bomb, chance.choice(["L3", "L1", "R1", "R2"]))
        assert any(standing.score for client in clients.values() for standing in client.board)
        nursery.cancel_scope.cancel()


@pytest.mark.parametrize(
    ("packets", "code", "cause"),
    [
        (["move\n0 L1"], 1008, "olleh before"),
        (["olleh\n0", "olleh\n0"], 1008, "only once"),
        (["olleh\n4294967296"], 1008, "32-bit"),
        (["olleh\n-2147483649"], 1008, "32-bit"),
        (["olleh\n\u0663"], 1008, "32-bit"),
        (["olleh\n+1"], 1008, "32-bit"),
        (["olleh\n1\n\n"], 1008, "32-bit"),
        (["olleh\n0", "move\n3 L1"], 1008, "0 to 2"),
        (["olleh\n0", "move\n0 L2"], 1008, "L3, L1, R1 or R2"),
        (["olleh\n0", *["move\n0 L1"] * 21], 1008, "do not hold"),
        ([b"olleh\n0"], 1003, "text"),
    ],
)
async def test_a_bad_packet_closes_its_sender_alone(server, packets, code, cause):
    endpoint, table = server.endpoint("bomb"), f"t{abs(hash(tuple(packets)))}"
    async with join(endpoint, table) as ann, endpoint.websocket(f"/room/{table}/ws") as socket:
        with pytest.raises(ConnectionClosed) as closed, trio.fail_after(5):
            for packet in packets:
                await socket.send_message(packet)
            while True:
                await socket.get_message()
        assert (closed.value.reason.code, cause in closed.value.reason.reason) == (code, True)
        await ann.move(0, "R1")
        await ann.until(lambda: ann.board[0].score)


@pytest.mark.parametrize("position", ["-2147483648", "4294967295\n", "007"])
async def test_any_origin_may_sit_at_any_32_bit_position(server, position):
    headers = {"origin": "https://elsewhere.example"}
    async with server.endpoint().websocket("/bomb/ws", headers=headers) as socket:
        assert await socket.get_message() == "hello\n3"
        await socket.send_message(f"olleh\n{position}")
        assert (await socket.get_message()).startswith("name\n")


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/room/a.b/ws", 404),
        (f"/room/{'a' * 33}/ws", 404),
        ("/room/a%0A/ws", 404),
        ("/room/a/ws?bombs=17", 400),
        ("/room/a/ws?bombs=0", 400),
        ("/room/a/ws?alone=never", 400),
    ],
)
async def test_a_bad_table_refuses_the_upgrade(server, path, status):
    with pytest.raises(ConnectionRejected) as rejected:
        async with server.endpoint("bomb").websocket(path):
            pass
    assert rejected.value.status_code == status


async def test_the_setting_gives_the_number_of_bombs(tmp_path):
    with Server(tmp_path, "bomb", "--bomb-bombs", "7") as server:
        async with join(server.endpoint("bomb")) as ann:
            assert ann.statuses == ["X"] * 7


@given(
    st.sampled_from([b"", b"olleh\n", b"move\n"]),
    st.binary() | st.text("0123456789-LR \n\0").map(str.encode) | st.just(b"9" * 16_000),
)
def test_any_bytes_are_a_command_in_range_or_a_refusal(start, rest):
    with suppress(Refusal):
        assert -(2**31) <= protocol.parse_olleh("ann", start + rest).position < 2**32
    with suppress(Refusal):
        assert protocol.parse_move("ann", start + rest).bomb >= 0
