"""What Trio's memory channels leave to their users."""

import trio


def drain[T](channel: trio.MemoryReceiveChannel[T]) -> list[T]:
    """Everything that is waiting, blocked senders' items included."""
    items = []
    try:
        while True:
            items.append(channel.receive_nowait())
    except trio.WouldBlock, trio.EndOfChannel:
        return items
