"""One commit's public events as one value: each after its length in four bytes, then zlib."""

import zlib
from collections.abc import Iterator, Sequence


def pack(events: Sequence[bytes]) -> bytes:
    return zlib.compress(b"".join([len(event).to_bytes(4) + event for event in events]), level=1)


def unpack(packed: bytes) -> Iterator[bytes]:
    data, start = zlib.decompress(packed), 0
    while start < len(data):
        end = start + 4 + int.from_bytes(data[start : start + 4])
        yield data[start + 4 : end]
        start = end
