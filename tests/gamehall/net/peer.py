"""A client that writes its own bytes, so that it can write wrong ones."""

import socket
import struct
from contextlib import suppress

import trio

from gamehall.client import Reply

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10
HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Key": "AAECAwQFBgcICQoLDA0ODw==",
    "Sec-WebSocket-Version": "13",
}
PATIENCE_SECONDS = 100


def request(target="/echo", headers=None, *, method="GET", body=b"", version="1.1"):
    """A header whose value is None is left out."""
    fields = {"Host": "hall.test", "Content-Length": len(body) or None} | (headers or {})
    lines = [f"{name}: {value}" for name, value in fields.items() if value is not None]
    head = "\r\n".join([f"{method} {target} HTTP/{version}", *lines, "", ""])
    return head.encode("latin-1") + body


def post(body, headers=None, target="/echo"):
    return request(target, headers, method="POST", body=body)


def chunked(*chunks, trailer=b"", headers=None):
    headers = {"Transfer-Encoding": "chunked", "Content-Length": None} | (headers or {})
    body = b"".join(b"%x\r\n%b\r\n" % (len(chunk), chunk) for chunk in chunks)
    return post(b"%b0\r\n%b\r\n" % (body, trailer), headers)


def handshake(target="/ws", headers=None, **rest):
    return request(target, HANDSHAKE | (headers or {}), **rest)


def frame(data=b"", opcode=TEXT, *, fin=True, masked=True, reserved=0, length=None):
    """The mask is all zeros, which leaves the data as it is."""
    length = len(data) if length is None else length
    short, long = (
        (length, b"")
        if length < 126
        else (126, length.to_bytes(2))
        if length < 2**16
        else (127, length.to_bytes(8))
    )
    head = bytes([fin << 7 | reserved << 4 | opcode, masked << 7 | short])
    return head + long + bytes(4 * masked) + data


def close_frame(code=1000, reason=b""):
    return frame(code.to_bytes(2) + reason, CLOSE)


async def dial(hall, name="echo", *address):
    return Peer(await hall.connect(name, *address))


async def fetch(hall, data, name="echo", *address):
    """The answer to one request, on a connection of its own."""
    peer = await dial(hall, name, *address)
    async with peer.stream:
        return await peer.ask(data)


async def open_socket(hall, target="/ws", name="echo", headers=None):
    peer = await dial(hall, name)
    reply = await peer.ask(handshake(target, headers))
    assert reply.status == 101, reply
    return peer


class Peer:
    """Reading past the end of the connection raises `EOFError`."""

    def __init__(self, stream):
        self.stream = stream
        self._unread = bytearray()

    async def send(self, *parts):
        await self.stream.send_all(b"".join(parts))

    async def trickle(self, data, pause=0.001):
        for byte in data:
            await self.send(bytes([byte]))
            await trio.sleep(pause)

    async def reset(self):
        self.stream.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        await self.stream.aclose()

    async def ask(self, data):
        await self.send(data)
        return await self.reply(with_body=not data.startswith(b"HEAD "))

    async def reply(self, *, with_body=True):
        while (end := self._unread.find(b"\r\n\r\n")) < 0:
            await self._read()
        status, *lines = (await self._take(end + 4)).decode("latin-1")[:-4].split("\r\n")
        assert status.startswith("HTTP/1.1 "), status
        fields = [line.split(": ", 1) for line in lines]
        headers = {name.lower(): value for name, value in fields}
        assert len(headers) == len(fields), "a header came twice"
        body = await self._take(int(headers.get("content-length", 0)) if with_body else 0)
        return Reply(int(status.split()[1]), headers, body)

    async def frame(self):
        first, length = await self._take(2)
        if length >= 126:
            length = int.from_bytes(await self._take(2 if length == 126 else 8))
        return first & 0x0F, await self._take(length)

    async def text(self):
        """The next message. Pings are answered."""
        while (received := await self.frame())[0] == PING:
            await self.send(frame(received[1], PONG))
        assert received[0] == TEXT, received
        return received[1]

    async def say(self, text):
        await self.send(frame(text))
        return await self.text()

    async def closing(self):
        """The code and reason of the server's close frame, passing over all else."""
        while (received := await self.frame())[0] != CLOSE:
            pass
        return int.from_bytes(received[1][:2]), received[1][2:].decode()

    async def rest(self):
        """All that comes until the server ends the connection."""
        with suppress(EOFError):
            while True:
                await self._read()
        return await self._take(len(self._unread))

    async def _take(self, count):
        while len(self._unread) < count:
            await self._read()
        taken = bytes(self._unread[:count])
        del self._unread[:count]
        return taken

    async def _read(self):
        data = b""
        with trio.fail_after(PATIENCE_SECONDS), suppress(trio.BrokenResourceError):
            data = await self.stream.receive_some()
        if not data:
            raise EOFError
        self._unread += data
