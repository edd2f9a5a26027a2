"""Games that exist to show what the network layer does."""

import gc
import sys
from collections import Counter

import attrs
import trio

from algo import Algo
from gamehall import Game, Refusal, Response, Route, json_response, packet
from gamehall.log import log

LARGE = Response(bytes(range(256)) * 4096, content_type="application/octet-stream")


@attrs.frozen
class Shout:
    size: int


class Echo(Game):
    """It says back what it is sent, and in its rooms anyone can have bytes sent to everyone."""

    name = "echo"
    summary = "Says it back."
    idle_seconds = 0.02

    def create(self, setup, room_id, chance):
        return setup

    def keys(self, state):
        return [state]

    def apply(self, state, command, now):
        return []

    def tell(self, scene, command, events):
        if isinstance(command, Shout):
            scene.broadcast(packet(b"!" * command.size), skip=["shouter"])
            scene.reply(packet(b"heard"))
            scene.answer(len(scene.viewers))

    def routes(self, rooms):
        async def room(socket):
            key, who = socket.request.params["name"], socket.request.query.get("who", "listener")
            seat = await rooms.join(socket, key, who, Shout(0), create=key)
            while True:
                await seat.send(Shout(int(await socket.receive())))

        async def shout(request):
            size = int(request.body)
            return json_response(await rooms.ask(request.params["name"], Shout(size)))

        return [
            *(Route(method, "/echo", _describe) for method in ("GET", "POST")),
            Route("GET", "/echo/:word", _describe),
            Route("GET", "/large", _large),
            Route("GET", "/slow", _slow),
            Route("GET", "/census", _census),
            Route("GET", "/garbage", _garbage),
            Route("GET", "/broken/:how", _broken),
            Route("POST", "/room/:name", shout),
            Route("WS", "/ws", _echo),
            Route("WS", "/lenient", _lenient_echo),
            Route("WS", "/ending/:how", _ending),
            Route("WS", "/room/:name", room),
        ]


class BriefAlgo(Algo):
    """Algo, whose idle rooms leave memory in a moment."""

    name = "brief"
    idle_seconds = 0.02


async def _describe(request):
    fields = ["method", "path", "params", "query", "headers", "address", "secure", "host"]
    seen = {name: getattr(request, name) for name in fields}
    return json_response(seen | {"body": request.body.decode("latin-1")})


async def _large(request):
    return LARGE


async def _slow(request):
    await trio.sleep(float(request.query["seconds"]))
    return json_response("at last")


async def _census(request):
    def tasks(task):
        nurseries = task.child_nurseries
        return 1 + sum(tasks(child) for nursery in nurseries for child in nursery.child_tasks)

    log()  # Else its library might be loaded between two counts.
    gc.collect()
    root = trio.lowlevel.current_root_task()
    in_cycles = sum(generation["collected"] for generation in gc.get_stats())
    return json_response(
        {"tasks": tasks(root), "blocks": sys.getallocatedblocks(), "in_cycles": in_cycles}
    )


async def _garbage(request):
    """Counted by hand, since the collector leaves out what closing a generator frees."""
    before = Counter(type(each).__qualname__ for each in gc.get_objects())
    gc.collect()
    after = Counter(type(each).__qualname__ for each in gc.get_objects())
    return json_response(before - after)


async def _broken(request):
    match request.params["how"]:
        case "header":
            return Response(headers=[("Location", request.query["value"])])
        case "nothing":
            return None
    raise ZeroDivisionError("a secret of the game's")


async def _echo(socket):
    socket.last_words = lambda reason: packet(f"last words: {reason}".encode())
    while True:
        await socket.send(packet(await socket.receive()))


async def _lenient_echo(socket):
    while True:
        try:
            await socket.send(packet(await socket.receive()))
        except Refusal as refusal:
            await socket.send(packet(refusal.code.encode()))


async def _ending(socket):
    query = socket.request.query
    if "accept" in query:
        await socket.accept()
    match socket.request.params["how"]:
        case "refuse":
            raise Refusal("no", query.get("message", "No."), int(query.get("status", 400)))
        case "close":
            socket.close(4000, "bye")
        case "raise":
            raise ZeroDivisionError("a secret of the game's")
        case "stammer":
            socket.last_words = lambda reason: 1 / 0
            await socket.ignore()
