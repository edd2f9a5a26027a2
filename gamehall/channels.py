"""Two things that Trio's memory channels leave to their users."""

import trio


def drain[T](channel: trio.MemoryReceiveChannel[T]) -> list[T]:
    """Everything that is waiting, blocked senders' items included."""
    items = []
    try:
        while True:
            items.append(channel.receive_nowait())
    except trio.WouldBlock, trio.EndOfChannel:
        return items


async def post[T](channel: trio.MemorySendChannel[T], item: T) -> None:
    """Send, with a checkpoint only if the channel is full."""
    try:
        channel.send_nowait(item)
    except trio.WouldBlock:
        await channel.send(item)
