"""The real server on the mock clock, and clients for it."""

from contextlib import AsyncExitStack, asynccontextmanager

import orjson
import pytest
import trio
import trio.testing

from gamehall.testing import memory_hall
from maw import Maw, MawSettings
from maw.client import Refused, connect
from tests.maw.conformance import check_message


@asynccontextmanager
async def maw_hall(limits=None, **settings):
    extra = {"limits": limits} if limits else {}
    async with (
        memory_hall(Maw(MawSettings(**settings)), **extra) as hall,
        AsyncExitStack() as stack,
    ):
        yield Guests(hall.endpoint("maw"), stack, hall)


class Guests:
    """Opens connections, which last as long as `stack`."""

    def __init__(self, endpoint, stack, hall=None):
        self.endpoint, self.stack, self.hall = endpoint, stack, hall

    async def client(self, **options):
        """A `Client`, with every message so far in `heard`, and when it came in `times`."""
        heard, times = [], []

        def hear(message):
            check_message(message)
            heard.append(message)
            times.append(trio.current_time())

        client = await self.stack.enter_async_context(
            connect(self.endpoint, on_message=hear, **options)
        )
        client.heard, client.times = heard, times
        return client

    async def raw(self, path="/ws?join=manual"):
        return Raw(await self.stack.enter_async_context(self.endpoint.websocket(path)))

    async def seated(self, count=4, **join):
        clients = [await self.client() for _ in range(count)]
        for client in clients:
            await client.join(**join)
        return clients

    async def recruiting(self, **join):
        clients = await self.seated(**join)
        for client in clients:
            await client.until(lambda client=client: client.phase == "hero_select")
            await client.act("SELECT_HERO", card_id=client.me["hero"]["card_id"])
        for client in clients:
            await client.until(lambda client=client: client.phase == "recruit")
        return clients

    async def look(self, client, look):
        """Run `look` on the state of this client's match, inside its game task."""
        return await self.hall.rooms("maw").read(client.match_id, lambda scene: look(scene.state))


class Raw:
    """A bare socket, for what the client would never do."""

    def __init__(self, socket):
        self.socket = socket

    async def send(self, action=None, /, **fields):
        await self.socket.send_message(orjson.dumps({"action": action, **fields}).decode())

    async def next(self, kind=None):
        while True:
            check_message(message := orjson.loads(await self.socket.get_message()))
            if kind is None or (isinstance(message, dict) and message["type"] == kind):
                return message

    async def refusal(self, action, /, **fields):
        await self.send(action, **fields)
        return (await self.next("error"))["code"]


async def refusal_of(attempt):
    with pytest.raises(Refused) as refused:
        await attempt
    return refused.value.code


async def settle():
    await trio.testing.wait_all_tasks_blocked()


def heard(client, kind):
    return [message for message in client.heard if message["type"] == kind]


def time_of(client, condition):
    return next(time for time, m in zip(client.times, client.heard, strict=True) if condition(m))
