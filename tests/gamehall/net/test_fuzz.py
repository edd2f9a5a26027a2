"""Whatever bytes come, and however they are split, the answer is sound and nothing is logged."""

from contextlib import suppress
from ipaddress import ip_address

import trio
from hypothesis import given, settings
from hypothesis import strategies as st
from trio.testing import MockClock
from websockets.frames import Close

from gamehall import Limits, Request
from gamehall.metrics import Metrics
from gamehall.net.gate import Gate
from gamehall.net.parser import RequestParser
from gamehall.settings import Settings
from gamehall.testing import memory_hall
from tests.gamehall.net.halls import all_games
from tests.gamehall.net.peer import (
    BINARY,
    CLOSE,
    CONTINUATION,
    HANDSHAKE,
    PING,
    PONG,
    TEXT,
    Peer,
    chunked,
    frame,
    handshake,
    post,
    request,
)

PROXY = "192.0.2.1"
ROOM = "0" * 32
H2C = {"Connection": "Upgrade", "Upgrade": "h2c"}
READ_SIZES = st.sampled_from([1, 2, 7, 50, 8192])
LATIN = st.text(st.characters(max_codepoint=255, exclude_characters="\r\n"), max_size=8)
PATHS = st.sampled_from(
    [
        *["/", "/maw", "/healthz", "/api/hall", "/api/qr.svg", "/shared/style.css", "/echo/echo/"],
        *["/bomb/ws", "/bomb/room/", "/bomb/room/a/ws?bombs=", "/bomb/api/hall", "/maw/ws?log="],
        *["/algo/", "/algo/api/v1/room", f"/algo/room/{ROOM}/ws", "/maw/api/matches/", "*", "//"],
        *["http://[", "http://a:99999/", "http://a", "/?", "/%"],
    ]
)
NAMES = st.sampled_from(
    [
        *HANDSHAKE,
        *["Host", "Origin", "Cookie", "Content-Length", "Transfer-Encoding", "Expect"],
        *["If-None-Match", "Access-Control-Request-Headers", "Idempotency-Key", "Gamehall-Relay"],
        *["X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "Sec-WebSocket-Protocol"],
    ]
)
VALUES = LATIN | st.sampled_from(
    ["chunked", "close", "h2c", "100-continue", "0", "00" * 3000, "[::1", "http://a", '"', "\x85"]
)
REQUESTS = st.builds(
    lambda method, path, tail, base, headers, body, version: request(
        path + tail, base | headers, method=method, body=body, version=version
    ),
    st.sampled_from(["GET", "GET", "GET", "POST", "HEAD", "OPTIONS", "CONNECT", "PRI"]),
    PATHS,
    st.just("") | LATIN,
    st.sampled_from([{}, HANDSHAKE, H2C]),
    st.dictionaries(NAMES, VALUES, max_size=3),
    st.sampled_from([b"", b"", b'{"num_players": 2}', b"1\r\nx\r\n0\r\n\r\n"]),
    st.sampled_from(["1.1", "1.1", "1.1", "1.0", "0.9", "2.0"]),
)
FRAMES = st.builds(
    frame,
    st.binary(max_size=4) | st.sampled_from([b"\3\xe8", b"\3\xe8\xff", b"\xc3", b"x" * 126]),
    st.sampled_from([TEXT, TEXT, CONTINUATION, CONTINUATION, BINARY, PING, PONG, CLOSE, 3]),
    fin=st.booleans(),
)


@st.composite
def damaged(draw, parts):
    data = b"".join(draw(st.lists(parts, min_size=1, max_size=4)))
    for _ in range(draw(st.sampled_from([0, 0, 1, 2]))):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + draw(st.binary(max_size=3)) + data[at + draw(st.integers(0, 3)) :]
    return data


def on_a_hall(test):
    """Each example gets its own hall and clock, and must leave no connection behind."""

    async def main(arguments):
        games, limits = all_games(origins=("http://a",)), Limits(message_bytes=200)
        async with memory_hall(*games, limits=limits, trusted_proxies=(PROXY,)) as hall:
            await test(hall, **arguments)
            await trio.sleep(3)
            assert hall.hall.metrics.connections == 0

    def example(**arguments):
        trio.run(main, arguments, clock=MockClock(autojump_threshold=0))

    return example


async def send_and_hang_up(hall, name, data, read_size):
    link = await hall.connect(name, PROXY)
    link.up.chunk, peer = read_size, Peer(link)
    with suppress(trio.BrokenResourceError):
        await peer.send(data)
    link.up.end()
    return peer


@settings(max_examples=300)
@given(data=damaged(REQUESTS), read_size=READ_SIZES)
@on_a_hall
async def test_any_request_gets_an_answer_or_a_clear_refusal(hall, data, read_size):
    said = await (await send_and_hang_up(hall, "home", data, read_size)).rest()
    assert said[:9] in (b"", b"HTTP/1.1 ")
    assert b"HTTP/1.1 5" not in said
    if b"HEAD" not in data:
        assert said.count(b"HTTP/1.1 4") == said.count(b'{"error":')


@settings(max_examples=300)
@given(data=damaged(FRAMES), read_size=READ_SIZES, path=st.sampled_from(["/ws", "/lenient"]))
@on_a_hall
async def test_any_frames_end_in_one_sound_close(hall, data, read_size, path):
    peer = await send_and_hang_up(hall, "echo", handshake(path) + data, read_size)
    assert (await peer.reply()).status == 101
    while (received := await peer.frame())[0] != CLOSE:
        assert received[0] in (TEXT, PONG)
    assert Close.parse(received[1]).code != 1011
    assert await peer.rest() == b""


@given(texts=st.lists(st.text(max_size=10), max_size=4), size=st.integers(1, 9), read=READ_SIZES)
@on_a_hall
async def test_messages_come_whole_however_they_are_fragmented(hall, texts, size, read):
    data = handshake()
    for text in map(str.encode, texts):
        data += frame(fin=False) + frame(b"", PONG)
        for start in range(0, len(text), size):
            data += frame(text[start : start + size], CONTINUATION, fin=False)
        data += frame(b"", CONTINUATION)
    peer = await send_and_hang_up(hall, "echo", data, read)
    await peer.reply()
    assert [(await peer.text()).decode() for _ in texts] == texts


def parse(data, read_size):
    parser = RequestParser(body_limit=200)
    for start in range(0, len(data), read_size):
        parser.feed(data[start : start + read_size])
        if parser.refusal or any(not each.keep_alive for each in parser.requests):
            break
    seen = [
        (each.method, each.path, each.query, each.headers, each.body) for each in parser.requests
    ]
    return seen, parser.refusal and parser.refusal.status


@given(
    st.lists(st.tuples(st.binary(max_size=200), st.booleans(), st.booleans()), max_size=4),
    READ_SIZES,
)
def test_no_body_is_taken_for_a_request_however_it_is_framed_or_split(sent, read_size):
    data = b""
    for body, in_chunks, offers in sent:
        headers, halves = H2C if offers else {}, filter(None, [body[:5], body[5:]])
        data += chunked(*halves, headers=headers) if in_chunks else post(body, headers)
    requests, refusal = parse(data, read_size)
    assert ([each[-1] for each in requests], refusal) == ([body for body, *_ in sent], None)


@settings(max_examples=300)
@given(damaged(REQUESTS), READ_SIZES)
def test_a_request_reads_the_same_however_it_is_split(data, read_size):
    assert parse(data, read_size)[0][:1] == parse(data, len(data) + 1)[0][:1]


HOPS = LATIN | st.ip_addresses().map(str) | st.sampled_from([PROXY, "[]", "[::1]:", ":1", "::%"])


def client_of(chain):
    asked = Request("GET", "/", {}, {"x-forwarded-for": ",".join(chain)})
    Gate(Settings(trusted_proxies=(PROXY,)), Metrics()).identify(asked, PROXY)
    return asked.address


@given(st.lists(HOPS, max_size=4))
def test_any_forwarding_header_gives_an_address(chain):
    assert str(ip_address(client_of(chain))) == client_of(chain)


@given(st.lists(HOPS, max_size=4), st.integers(0, 2))
def test_nothing_that_a_client_writes_changes_its_address(forged, inner_proxies):
    assert client_of([*forged, "198.51.100.7", *[PROXY] * inner_proxies]) == "198.51.100.7"
