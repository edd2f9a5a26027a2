"""HTTP as curl, browsers and proxies really speak it."""

import shutil
from email.utils import parsedate_to_datetime

import orjson
import pytest
import trio

from tests.gamehall.net.games import LARGE
from tests.gamehall.net.peer import (
    chunked,
    dial,
    fetch,
    frame,
    handshake,
    post,
    request,
)

H2C = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAMAAABk"}


async def test_a_connection_is_kept_for_the_next_request(hall):
    peer = await dial(hall)
    for word in "first", "second":
        reply = await peer.ask(post(word.encode()))
        assert (reply.json()["body"], reply.headers["connection"]) == (word, "keep-alive")
    assert reply.headers["cache-control"] == "no-store"
    assert parsedate_to_datetime(reply.headers["date"]).tzname() == "UTC"


@pytest.mark.parametrize(
    "last", [request(headers={"Connection": "close"}), b"GET /echo HTTP/1.0\r\n\r\n"]
)
async def test_nothing_is_served_after_a_request_that_asks_for_the_end(hall, last):
    peer = await dial(hall)
    reply = await peer.ask(last + request())
    assert (reply.status, reply.headers["connection"]) == (200, "close")
    assert await peer.rest() == b""


async def test_http_1_0_may_ask_to_keep_its_connection(hall):
    peer = await dial(hall)
    for _ in range(2):
        reply = await peer.ask(request(headers={"Connection": "Keep-Alive"}, version="1.0"))
        assert reply.headers["connection"] == "keep-alive"


async def test_a_client_that_has_finished_sending_still_gets_all_its_answers(hall):
    peer = await dial(hall)
    await peer.send(request("/slow?seconds=0.05"), request("/large"))
    await peer.stream.send_eof()
    assert (await peer.reply()).json() == "at last"
    assert (await peer.reply()).body == LARGE.body


@pytest.mark.parametrize("target", ["/large", "/nowhere"])
async def test_head_gives_the_headers_of_get_and_no_body(hall, target):
    peer = await dial(hall)
    head = await peer.ask(request(target, method="HEAD"))
    get = await peer.ask(request(target))
    assert head.status == get.status
    assert head.headers | {"date": ""} == get.headers | {"date": ""}


async def test_a_chunked_body_is_joined_and_its_trailer_is_no_header(hall):
    seen = (await fetch(hall, chunked(b"one ", b"two", trailer=b"Cookie: late\r\n"))).json()
    assert seen["body"] == "one two"
    assert "cookie" not in seen["headers"]


async def test_a_client_that_expects_100_continue_is_told_to_go_on(hall):
    peer, whole = await dial(hall), post(b"body", {"Expect": "100-continue"})
    assert (await peer.ask(whole[:-4])).status == 100
    assert (await peer.ask(whole[-4:])).json()["body"] == "body"


async def test_a_client_that_expects_100_continue_is_spared_sending_too_much(hall):
    head = request(method="POST", headers={"Expect": "100-continue", "Content-Length": 10**9})
    assert (await fetch(hall, head)).status == 413


async def test_pipelined_requests_are_answered_in_order(hall):
    peer = await dial(hall)
    await peer.send(request("/slow?seconds=0.05"), *(post(b"%d" % n) for n in range(150)))
    assert (await peer.reply()).json() == "at last"
    assert [int((await peer.reply()).json()["body"]) for _ in range(150)] == list(range(150))


async def test_requests_ahead_of_a_bad_one_are_answered_first(hall):
    peer = await dial(hall)
    await peer.send(request(), b"\r\n", request(), b"nonsense\r\n\r\n", request())
    assert [(await peer.reply()).status for _ in range(3)] == [200, 200, 400]
    assert await peer.rest() == b""


async def test_a_request_a_handshake_and_a_message_can_come_in_one_write(hall):
    peer = await dial(hall)
    await peer.send(request(), handshake(), frame(b"early"))
    assert [(await peer.reply()).status for _ in range(2)] == [200, 101]
    assert await peer.text() == b"early"


@pytest.mark.parametrize("offer", [post(b"body", H2C), chunked(b"bo", b"dy", headers=H2C)])
async def test_an_offer_of_h2c_is_passed_over_and_its_body_is_read(hall, offer):
    peer = await dial(hall)
    await peer.send(offer, offer)
    assert [(await peer.reply()).json()["body"] for _ in range(2)] == ["body", "body"]


async def test_an_offer_of_h2c_is_held_to_the_limit_on_bodies(hall):
    assert (await fetch(hall, chunked(b"x" * 20_000, headers=H2C))).status == 413


async def test_a_query_and_a_parameter_are_decoded(hall):
    seen = (await fetch(hall, request("/echo/a%2Fb%20%C3%A9?x=1+%C3%A9&flag&bad=%ff%"))).json()
    assert seen["params"] == {"word": "a/b é"}
    assert seen["query"] == {"x": "1 é", "flag": "", "bad": "\ufffd%"}


async def test_a_target_may_be_a_whole_url(hall):
    seen = (await fetch(hall, request("http://hall.test/echo?x=1"))).json()
    assert (seen["path"], seen["query"]) == ("/echo", {"x": "1"})


async def test_repeated_headers_are_joined_whatever_their_case(hall):
    headers = {"Cookie": "a=1", "COOKIE": "b=2 ", "Accept": "x", "accept": "y"}
    seen = (await fetch(hall, request(headers=headers))).json()["headers"]
    assert (seen["cookie"], seen["accept"]) == ("a=1; b=2", "x, y")


@pytest.mark.parametrize(
    "others",
    ["_ga=GA1.2.3", 'prefs={"a": [1, 2]; x', "bare; =; é=ÿ", "my_algo_session=" + "0" * 32],
)
async def test_other_sites_cookies_do_not_hide_ours(hall, others):
    ours = (await fetch(hall, request("/"), "algo")).headers["set-cookie"].partition(";")[0]
    for cookie in f"{others}; {ours}", f"{ours}; {others}":
        reply = await fetch(hall, request("/", {"Cookie": cookie}), "algo")
        assert reply.headers["set-cookie"].startswith(ours)


@pytest.mark.parametrize(
    ("data", "status", "code", "header"),
    [
        (request("/nowhere"), 404, "not_found", {}),
        (request("/echo/"), 404, "not_found", {}),
        (request("*", method="OPTIONS"), 404, "not_found", {}),
        (request(method="DELETE"), 405, "wrong_method", {"allow": "GET, POST"}),
        (request("/ws"), 426, "websocket_only", {"upgrade": "websocket"}),
    ],
)
async def test_a_request_with_no_route_is_told_why(hall, data, status, code, header):
    peer = await dial(hall)
    reply = await peer.ask(data)
    assert (reply.status, reply.json()["error"]) == (status, code)
    assert header.items() <= reply.headers.items()
    assert (await peer.ask(request())).status == 200


NOT_HTTP = {
    "TLS": b"\x16\x03\x01\x02\x00\x01\x00\x01\xfc\x03\x03",
    "HTTP/2": b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n",
    "a tunnel": request("hall.test:443", method="CONNECT"),
    "no such method": request(method="BREW"),
    "a space in the path": request("/e cho"),
    "NUL in a header": request(headers={"X": "a\0b"}),
    "a space before the colon": request(headers={"Content-Length ": 0}),
    "a bare newline": request(headers={"X": "a\nContent-Length: 4"}),
    "two lengths": post(b"abc", {"content-length": 2}),
    "a length and chunks": chunked(b"abc", headers={"Content-Length": 3}),
    "a negative length": post(b"", {"Content-Length": -1}),
    "a length past 64 bits": post(b"", {"Content-Length": 10**30}),
    "an unknown coding": post(b"", {"Transfer-Encoding": "zip"}),
    "a bad chunk": post(b"zz\r\n", {"Transfer-Encoding": "chunked", "Content-Length": None}),
}


@pytest.mark.parametrize("name", NOT_HTTP)
async def test_what_is_not_plain_http_gets_400_and_the_end(hall, name):
    peer = await dial(hall)
    reply = await peer.ask(NOT_HTTP[name] + request())
    assert (reply.status, reply.json()["error"]) == (400, "bad_request")
    assert await peer.rest() == b""


@pytest.mark.parametrize(
    "how", ["raise", "nothing", "header?value=%0D%0ASet-Cookie:+a=1", "header?value=%E2%82%AC"]
)
async def test_a_faulty_handler_gives_500_and_the_connection_goes_on(hall, capsys, how):
    peer = await dial(hall)
    reply = await peer.ask(request(f"/broken/{how}"))
    assert (reply.status, reply.json()["error"]) == (500, "internal")
    assert b"secret" not in reply.body
    assert "Traceback" in capsys.readouterr().err
    assert (await peer.ask(request())).status == 200


async def test_a_handler_may_give_the_same_response_again(hall):
    for _ in range(2):
        await fetch(hall, request("/large", method="HEAD"))
    assert LARGE.headers == []


async def curl(*arguments, stdin=b""):
    if not shutil.which("curl"):
        pytest.skip("curl is not installed")
    command = ["curl", "--disable", "--silent", "--show-error", "--noproxy", "*", *arguments]
    return (await trio.run_process(command, stdin=stdin, capture_stdout=True)).stdout


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--http1.0"],
        ["--http2"],
        ["--header", "Transfer-Encoding: chunked"],
        ["--header", "Expect: 100-continue", "--expect100-timeout", "600"],
        ["--compressed", "--cookie", "theirs=1"],
    ],
)
async def test_curl_can_post(hall, options):
    body = "0123456789" * 1500
    said = await curl(*options, "--data", "@-", f"{hall.url('echo')}/echo", stdin=body.encode())
    assert orjson.loads(said)["body"] == body


async def test_curl_asks_for_two_heads_on_one_connection(hall):
    url = f"{hall.url('echo')}/large"
    said = await curl("--head", "--write-out", "connects=%{num_connects}\n", url, url)
    assert said.count(b"Content-Length: 1048576") == 2
    assert said.endswith(b"connects=0\n")


async def test_curl_reads_the_refusal_of_a_body_that_it_is_still_sending(hall):
    url = f"{hall.url('echo')}/echo"
    said = await curl("--header", "Expect:", "--data-binary", "@-", url, stdin=bytes(5_000_000))
    assert orjson.loads(said)["error"] == "too_large"


async def test_curl_plays_algo_from_a_cookie_jar(hall, tmp_path):
    jar = ["--cookie", str(tmp_path / "jar"), "--cookie-jar", str(tmp_path / "jar")]
    rooms = f"{hall.url('home')}/algo/api/v1/room"
    room = f"{rooms}/{orjson.loads(await curl('--data', '{"num_players": 2}', rooms))['roomid']}"
    await curl(*jar, "--fail", "--request", "POST", f"{room}/register")
    await curl("--fail", "--request", "POST", f"{room}/register")
    assert await curl(*jar, "--fail", room) != await curl("--fail", room)
