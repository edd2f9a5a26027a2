"""Handshakes, frames and closes, right and wrong."""

from urllib.parse import quote

import pytest

from tests.gamehall.net.halls import eventually
from tests.gamehall.net.peer import (
    BINARY,
    CLOSE,
    CONTINUATION,
    PING,
    PONG,
    close_frame,
    dial,
    fetch,
    frame,
    handshake,
    open_socket,
)


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Connection": "keep-alive, Upgrade"},
        {"Connection": "upgrade", "Upgrade": "WebSocket"},
        {"Sec-WebSocket-Extensions": "permessage-deflate; client_max_window_bits"},
        {"Sec-WebSocket-Protocol": "chat, é"},
        {"Host": "hôte.test"},
        {"Content-Length": 0, "Origin": "null"},
    ],
)
async def test_a_handshake_is_accepted_with_no_extension_or_subprotocol(hall, headers):
    peer = await dial(hall)
    key = {"Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ=="}  # The example in RFC 6455.
    reply = await peer.ask(handshake("/ws?any=query", key | headers))
    assert reply.status == 101
    assert reply.headers == {
        "upgrade": "websocket",
        "connection": "Upgrade",
        "sec-websocket-accept": "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=",
    }
    assert await peer.say("é".encode()) == "é".encode()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (handshake(headers={"Sec-WebSocket-Key": None}), "Sec-WebSocket-Key"),
        (handshake(headers={"Sec-WebSocket-Key": "c2hvcnQ="}), "Sec-WebSocket-Key"),
        (handshake(headers={"Sec-WebSocket-Key": "é"}), "Sec-WebSocket-Key"),
        (handshake(headers={"Sec-WebSocket-Version": 8}), "Sec-WebSocket-Version"),
        (handshake(headers={"Connection": "close"}), "Connection"),
        (handshake(method="POST"), "POST"),
        (handshake(version="1.0"), "HTTP/1.0"),
    ],
)
async def test_a_bad_handshake_is_told_its_fault(hall, data, cause):
    reply = await fetch(hall, data)
    assert (reply.status, reply.json()["error"]) == (400, "bad_handshake")
    assert cause in reply.json()["message"]


@pytest.mark.parametrize("target", ["/nowhere", "/echo"])
async def test_an_upgrade_where_there_is_no_socket_gets_404(hall, target):
    peer = await dial(hall)
    assert (await peer.ask(handshake(target))).status == 404
    assert await peer.rest() == b""


async def test_fragments_are_joined_round_a_ping_and_through_a_character(hall):
    peer, text = await open_socket(hall), "a€b".encode()
    await peer.send(
        frame(text[:2], fin=False),
        frame(b"there?", PING),
        frame(b"", CONTINUATION, fin=False),
        frame(text[2:], CONTINUATION),
        frame(b"", PONG),
        frame(b""),
    )
    assert await peer.frame() == (PONG, b"there?")
    assert [await peer.text(), await peer.text()] == [text, b""]


BAD_FRAMES = {
    "no mask": (frame(b"x", masked=False), 1002),
    "a reserved bit": (frame(b"x", reserved=4), 1002),
    "an unknown opcode": (frame(b"x", 3), 1002),
    "a continuation of nothing": (frame(b"x", CONTINUATION), 1002),
    "a message inside another": (frame(b"x", fin=False) + frame(b"y"), 1002),
    "a long ping": (frame(bytes(126), PING), 1002),
    "a ping in fragments": (frame(b"", PING, fin=False), 1002),
    "half a close code": (frame(b"\3", CLOSE), 1002),
    "a forbidden close code": (close_frame(1005), 1002),
    "a close reason that is not UTF-8": (close_frame(1000, b"\xff"), 1007),
    "text that is not UTF-8": (frame(b"\xed\xa0\x80"), 1007),
    "binary": (frame(b"x", BINARY), 1003),
    "a length of 2**62": (frame(length=2**62), 1009),
    "two oversize fragments": (
        frame(bytes(20_000), fin=False) + frame(bytes(20_000), CONTINUATION),
        1009,
    ),
    "an oversize message and a ping": (frame(bytes(20_000)) + frame(b"", PING), 1009),
}


@pytest.mark.parametrize("with_the_handshake", [False, True])
@pytest.mark.parametrize("name", BAD_FRAMES)
async def test_a_bad_frame_closes_the_socket_with_its_code(hall, name, with_the_handshake):
    peer, (data, code) = await dial(hall), BAD_FRAMES[name]
    assert (await peer.ask(handshake() + data * with_the_handshake)).status == 101
    await peer.send(data * (not with_the_handshake), frame(b"more"))
    assert (await peer.closing())[0] == code
    await peer.send(close_frame())
    assert await peer.rest() == b""


async def test_the_metrics_count_sockets_closed_for_their_frames(hall):
    for data in frame(masked=False), frame(length=10**6):
        peer = await open_socket(hall)
        await peer.send(data)
        await peer.rest()
    assert hall.hall.metrics.drops == {"bad_frame": 1, "too_large": 1}


async def test_a_game_may_go_on_after_a_binary_frame(hall):
    peer = await open_socket(hall, "/lenient")
    await peer.send(frame(b"\xff", BINARY, fin=False), frame(b"\xff", CONTINUATION))
    assert await peer.text() == b"binary_frame"
    assert await peer.say(b"text") == b"text"


async def test_a_clients_close_is_echoed_and_the_server_hangs_up_first(hall):
    peer = await open_socket(hall)
    await peer.send(close_frame(4321, b"done"))
    assert await peer.frame() == (CLOSE, (4321).to_bytes(2) + b"done")
    assert await peer.rest() == b""


async def test_a_ping_may_cross_the_servers_close(hall):
    peer = await open_socket(hall, "/ending/close")
    assert await peer.closing() == (4000, "bye")
    await peer.send(frame(b"", PING), frame(b"late"), close_frame(4000))
    assert await peer.rest() == b""


@pytest.mark.parametrize("accepted", ["", "accept"])
@pytest.mark.parametrize(("how", "close"), [("return", (1000, "")), ("close", (4000, "bye"))])
async def test_a_handler_can_end_its_socket_before_or_after_accepting(hall, accepted, how, close):
    assert await (await open_socket(hall, f"/ending/{how}?{accepted}")).closing() == close


@pytest.mark.parametrize(("status", "code"), [(400, 1008), (429, 1008), (415, 1003), (503, 1013)])
async def test_a_refusal_is_an_http_error_before_accepting_and_a_close_after(hall, status, code):
    reply = await fetch(hall, handshake(f"/ending/refuse?status={status}"))
    assert (reply.status, reply.json()) == (status, {"error": "no", "message": "No."})
    peer = await open_socket(hall, f"/ending/refuse?status={status}&accept")
    assert await peer.closing() == (code, "No.")


async def test_a_long_close_reason_is_cut_between_characters(hall):
    peer = await open_socket(hall, f"/ending/refuse?accept&message={quote('é' * 100)}")
    assert await peer.closing() == (1008, "é" * 61)


async def test_a_faulty_handler_is_logged_and_its_client_learns_nothing_of_it(hall, capsys):
    assert (await fetch(hall, handshake("/ending/raise"))).json()["error"] == "internal"
    assert await (await open_socket(hall, "/ending/raise?accept")).closing() == (1011, "error")
    assert capsys.readouterr().err.count("ZeroDivisionError: a secret") == 2


async def test_a_client_that_hangs_up_with_no_close_frame_leaves_its_room(hall):
    peer = await open_socket(hall, "/room/a")
    assert hall.hall.playing("echo") == 1
    await peer.stream.send_eof()
    await peer.rest()
    await eventually(lambda: hall.hall.playing("echo") == hall.hall.metrics.connections == 0)
