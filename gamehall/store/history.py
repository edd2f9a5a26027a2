"""One commit's public events as one value: each after its length in four bytes."""

import zlib
from collections.abc import Iterator, Sequence

COMPRESS_FROM = 1024
"""A longer value is zlib, which never starts with a zero byte. A shorter one always does."""


def pack(events: Sequence[bytes]) -> bytes:
    data = b"".join([len(event).to_bytes(4) + event for event in events])
    return data if len(data) < COMPRESS_FROM else zlib.compress(data, level=1)


def unpack(packed: bytes) -> Iterator[bytes]:
    data, start = packed if packed.startswith(b"\0") else zlib.decompress(packed), 0
    while start < len(data):
        end = start + 4 + int.from_bytes(data[start : start + 4])
        yield data[start + 4 : end]
        start = end
