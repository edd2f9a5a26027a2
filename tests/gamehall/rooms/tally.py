"""A game that does whatever a test of the core tells it to."""

from contextlib import asynccontextmanager
from math import inf

import attrs
import orjson
import trio

from gamehall import (
    BotMove,
    Departed,
    Game,
    GameSettings,
    Refusal,
    Resumed,
    Route,
    Timeout,
    json_packet,
    json_response,
    resumed_deadline,
)
from gamehall.testing import memory_hall


@attrs.define
class State:
    key: str | None
    seats: int = 4
    period: float | None = None
    due: float | None = None
    count: int = 0
    seated: list[str] = attrs.Factory(list)
    timeouts: list[float] = attrs.Factory(list)
    departed: list[str] = attrs.Factory(list)
    bot_until: int = 0
    trap: str = ""


class Tally(Game):
    name = "tally"
    state_type = State
    one_connection_each = True

    def __init__(self):
        super().__init__(GameSettings())
        self.applied = []

    def create(self, setup, room_id, chance):
        return State(**{"key": None} | setup, due=setup.get("period"))

    def apply(self, state, command, now):
        self.applied.append(command)
        match command:
            case Timeout():
                state.timeouts.append(now)
                if state.trap == "timeout":
                    raise ZeroDivisionError
                state.due = now if state.trap == "stuck" else now + state.period
            case Resumed() if state.period:
                state.due = resumed_deadline(state.due, state.period, now)
            case Departed(who):
                state.departed.append(who)
            case ("sit", who) if who not in state.seated:
                state.seated.append(who)
            case "add":
                state.count += 1
            case "refuse":
                raise Refusal("no", "No.")
            case "raise":
                state.count += 1000
                raise ZeroDivisionError
        return []

    def deadline(self, state):
        return inf if state.due is None else state.due

    def keys(self, state):
        return [state.key] if state.key and len(state.seated) < state.seats else []

    def tell(self, scene, command, events):
        if command == "add":
            scene.broadcast(json_packet(scene.state.count))
            scene.record(b"%d" % scene.state.count)
        elif isinstance(command, tuple):
            scene.reply(json_packet(scene.room_id))
        scene.answer(scene.state.count)

    def waiting_bots(self, state):
        return ["bot"] if state.count < state.bot_until else []

    def bot_view(self, scene, who):
        return scene.state.trap

    def think(self, who, view):
        if view == "think":
            raise ZeroDivisionError
        return BotMove("refuse" if view == "refuse" else "add", delay=1)

    def routes(self, rooms):
        async def create(request):
            return json_response(await rooms.create(orjson.loads(request.body), request))

        async def play(socket):
            key, who = socket.request.params["key"], socket.request.params["who"]
            create = {"key": key} if key == "queue" else None
            seat = await rooms.join(socket, key, who, ("sit", who), create)
            while True:
                await seat.send((await socket.receive()).decode())

        return [Route("POST", "/", create), Route("WS", "/:key/:who", play)]


class Unstored(Tally):
    state_type = None


class Bench:
    def __init__(self, hall, game):
        self.hall, self.game, self.endpoint = hall, game, hall.endpoint("tally")

    @property
    def rooms(self):
        return self.hall.rooms("tally")

    async def create(self, **setup):
        return (await self.endpoint.request("POST", "/", setup)).json()

    async def state(self, room):
        return await self.rooms.read(room, lambda scene: attrs.evolve(scene.state))

    @asynccontextmanager
    async def player(self, room, who):
        async with self.endpoint.websocket(f"/{room}/{who}") as socket:
            socket.room = await heard(socket)
            yield socket


@asynccontextmanager
async def bench(game=None, **settings):
    game = game or Tally()
    async with memory_hall(game, **settings) as hall:
        yield Bench(hall, game)


async def heard(socket):
    return orjson.loads(await socket.get_message())


def tasks(task=None):
    task = task or trio.lowlevel.current_root_task()
    children = [child for nursery in task.child_nurseries for child in nursery.child_tasks]
    return [task.name, *(name for child in children for name in tasks(child))]
