"""The OpenAPI document against the routes and their real answers."""

import re
from urllib.parse import urljoin

import trio
from jsonschema import Draft202012Validator

from algo import bot
from algo.client import AlgoClient
from algo.server import Server
from gamehall import Chance
from tests.algo.rooms import algo_hall, attack_on, heard, refusal_of
from tests.algo.schemas import DOCUMENT, OPERATIONS, check, check_body


class Checking:
    """An endpoint that holds each request and answer to the document."""

    def __init__(self, endpoint):
        self.endpoint, self.websocket, self.used = endpoint, endpoint.websocket, set()

    async def request(self, method, path, body, headers):
        reply = await self.endpoint.request(method, path, body, headers=headers)
        template = re.sub("[0-9a-f]{32}", "{roomid}", path.removeprefix("/api/v1").split("?")[0])
        operation = OPERATIONS[method, template]
        check_body(body, operation.get("requestBody", {}))
        check_body(reply.body, operation["responses"][str(reply.status)])
        if reply.status < 400:
            self.used.add((method, template))
        return reply


def test_it_describes_every_route_of_the_api_and_no_other():
    routes = {
        (route.method.replace("WS", "GET"), route.path.replace(":roomid", "{roomid}"))
        for route in Server(rooms=None).routes()
        if route.path.startswith("/api/v1/room")
    }
    base = urljoin("/api/v1/openapi.json", DOCUMENT["servers"][0]["url"])
    assert {(method, base + path) for method, path in OPERATIONS} == routes
    for schema in DOCUMENT["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)


async def test_real_requests_answers_and_events_fit_it(autojump_clock):
    async with algo_hall() as (_, bare):
        assert (await bare.request("GET", "/api/v1/openapi.json")).json() == DOCUMENT
        endpoint = Checking(bare)
        players = first, second = AlgoClient(endpoint), AlgoClient(endpoint)
        room = await first.create_room(2, turn_seconds=60)
        async with first.events(room, details=True) as events:
            await refusal_of(first.room("0" * 32))
            await refusal_of(first.stay(room))
            await first.register(room, "Ada")
            await refusal_of(first.stay(room))
            await first.room(room)
            await second.register(room)
            await first.play(room, await attack_on(room, players, 2, right=True))
            await first.stay(room)
            for turn in range(16):
                mover, victim = players[(turn + 1) % 2], 1 + turn % 2
                if turn == 15:
                    await mover.play(
                        room, bot.casual_move(await mover.board(room), Chance.seeded(0))
                    )
                await mover.play(room, await attack_on(room, players, victim, right=False))
            await second.leave(room)
            await trio.sleep(600)
            await first.offer_rematch(room, next_room := await first.create_room(2))
            frames = await heard(events)
        await first.history(room)
        await first.register(next_room)
        await first.add_bot(next_room)

    for frame in frames:
        check(list(frame), {"$ref": "#/components/schemas/Event"})
    assert len({name for name, _ in frames}) == 9
    assert endpoint.used == OPERATIONS.keys() - {("GET", "/room/{roomid}/ws")}
