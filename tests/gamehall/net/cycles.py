"""Finding reference cycles in a server that has the test games."""

from tests.gamehall.net.peer import dial, fetch, request

TIMES = 50


async def left_in_cycles(hall, act):
    """The kinds of object that the server leaves to the collector each time that `act` runs."""
    for times in 1, TIMES:
        for _ in range(times):
            await act()
        garbage = (await fetch(hall, request("/garbage"))).json()
    garbage.pop("tuple", None)  # A collection also stops tracking those that live on.
    # The last connection or two may not have ended yet.
    return {kind for kind, count in garbage.items() if count > TIMES / 2}


async def say_and_hang_up(hall, game, data):
    peer = await dial(hall, game)
    async with peer.stream:
        await peer.send(data)
        await peer.stream.send_eof()
        return await peer.rest()
