"""`GET` of an Algo room on aiohttp and uvloop, with just enough else to start a game.

The rules and the cached views are Gamehall's own, so that only the servers differ.
"""

import secrets
import sys
from typing import Any

import orjson
import uvloop
from aiohttp import web

from algo import rules
from algo.protocol.views import Views
from algo.rules.commands import Asked, Register, Setup
from algo.rules.state import State
from gamehall import Chance

COOKIE = "algo_session"

rooms: dict[str, tuple[State, Views]] = {}
routes = web.RouteTableDef()


@routes.post("/api/v1/room")
async def create(request: web.Request) -> web.Response:
    body: dict[str, Any] = await request.json(loads=orjson.loads)
    state = rules.new_room(Setup(body["num_players"]), Chance(secrets.token_hex()))
    room_id = secrets.token_hex(16)
    rooms[room_id] = state, Views(state)
    return web.json_response({"roomid": room_id})


@routes.post("/api/v1/room/{roomid}/register")
async def register(request: web.Request) -> web.Response:
    state, views = room_of(request)
    session = request.cookies.get(COOKIE) or secrets.token_hex(16)
    rules.apply(state, Asked(session, Register()), 0)
    views.forget()
    response = web.Response(status=204)
    response.set_cookie(COOKIE, session, httponly=True, samesite="Lax")
    return response


@routes.get("/api/v1/room/{roomid}")
async def show(request: web.Request) -> web.Response:
    state, views = room_of(request)
    player = state.player_of(request.cookies.get(COOKIE))
    return web.Response(body=views.room(state, player), content_type="application/json")


def room_of(request: web.Request) -> tuple[State, Views]:
    try:
        return rooms[request.match_info["roomid"]]
    except KeyError:
        raise web.HTTPNotFound from None


app = web.Application()
app.add_routes(routes)
web.run_app(
    app, host="127.0.0.1", port=int(sys.argv[1]), access_log=None, loop=uvloop.new_event_loop()
)
