"""Algo's routes. Moves are HTTP requests, and a WebSocket only listens."""

from functools import partial

from algo.protocol import events, openapi, requests, session, views
from algo.protocol.views import Views
from algo.rules.commands import Arrived, Asked, Command
from algo.rules.state import State
from gamehall import (
    Refusal,
    Request,
    Response,
    Rooms,
    Route,
    Socket,
    as_room_id,
    fingerprint,
    page,
)

ROOM = "/api/v1/room/:roomid"
RECEIPT_DIGITS = 12
"""A room keeps a few hundred receipts at most, and stores them with every move."""

type AlgoRooms = Rooms[State, Command, Views]


class Server:
    def __init__(self, rooms: AlgoRooms) -> None:
        self._rooms = rooms

    def routes(self) -> list[Route]:
        return [
            Route("GET", ROOM, self._show),
            *(
                Route("POST", f"{ROOM}/{name}", partial(self._act, name))
                for name in requests.ACTIONS
            ),
            Route("GET", f"{ROOM}/history", self._history),
            Route("POST", "/api/v1/room", self._create),
            Route("WS", f"{ROOM}/ws", self._listen),
            Route("WS", "/room/:roomid/ws", self._listen),
            Route("GET", "/api/v1/openapi.json", self._describe),
            Route("GET", "/", self._page),
            Route("GET", "/room/:roomid", self._page),
            Route("GET", "/room/:roomid/", self._page),
        ]

    async def _page(self, request: Request) -> Response:
        response = await page(request)
        response.headers.append(session.set_cookie(self._token(request), request.secure))
        return response

    async def _describe(self, request: Request) -> Response:
        return Response(openapi.document())

    async def _create(self, request: Request) -> Response:
        receipt = _receipt(request, "room")
        # The prefix keeps the key from ever being taken for a room's id.
        setup = requests.parse_setup(request.body, receipt and f"made:{receipt}")
        room_id = await self._rooms.create(setup, request, key=setup.receipt)
        return Response(b'{"roomid":"%b"}' % room_id.encode())

    async def _show(self, request: Request) -> Response:
        look = partial(views.room_for, _session(request), _wants_details(request))
        return Response(await self._rooms.read(_room_id(request), look))

    async def _history(self, request: Request) -> Response:
        room_id = _room_id(request)
        ids = await self._rooms.read(room_id, lambda scene: scene.memo.ids)
        records = await self._rooms.history(room_id)
        return Response(events.history(records, ids))

    async def _act(self, name: str, request: Request) -> Response:
        room_id = _room_id(request)
        try:
            action = requests.parse_action(request.body, requests.ACTIONS[name])
            receipt = _receipt(request, name)
        except Refusal:
            await self._rooms.read(room_id, lambda scene: None)  # a 404 comes first
            raise

        token = self._token(request) if name == "register" else None
        who = fingerprint(token) if token else _session(request)
        asked = Asked(who, action, receipt and receipt[:RECEIPT_DIGITS])
        body = await self._rooms.ask(room_id, asked)
        response = Response(body, 200 if body else 204)
        if token:
            response.headers.append(session.set_cookie(token, request.secure))
        return response

    async def _listen(self, socket: Socket) -> None:
        who = views.viewer(_session(socket.request), _wants_details(socket.request))
        await self._rooms.join(socket, _room_id(socket.request), who, Arrived(who))
        await socket.ignore()

    def _token(self, request: Request) -> str:
        brought = session.token_in(request.headers.get("cookie", ""))
        return brought or self._rooms.random_bytes(session.TOKEN_BYTES).hex()


def _room_id(request: Request) -> str:
    return as_room_id(request.params["roomid"])


def _session(request: Request) -> str | None:
    return session.session_in(request.headers.get("cookie", ""))


def _wants_details(request: Request) -> bool:
    return "details" in request.query


def _receipt(request: Request, name: str) -> str | None:
    key = request.headers.get("idempotency-key")
    if key is None:
        return None
    return requests.receipt_for(key, _session(request), name, request.body)
