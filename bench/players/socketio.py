"""boardgame.io's client side: its lobby, and Socket.IO over a WebSocket."""

from typing import Any, Self

import orjson

from bench.crowd import Crowd, Link


class MatchLink(Link):
    """One player of a boardgame.io match."""

    def __init__(self, crowd: Crowd, game: str, match_id: str, seat: dict[str, str]) -> None:
        super().__init__(crowd)
        self.player_id = seat["playerID"]
        self.state: dict[str, Any] = {}
        self._namespace = f"/{game},".encode()
        self._match_id = match_id
        self._credentials = seat["playerCredentials"]

    @classmethod
    async def fill_match(cls, crowd: Crowd, game: str, players: int) -> list[Self]:
        http = await crowd.http()
        match_id = (await http.post(f"/games/{game}/create", {"numPlayers": players}))["matchID"]
        links = []
        for _ in range(players):
            seat = await http.post(f"/games/{game}/{match_id}/join", {"playerName": "Player"})
            link = cls(crowd, game, match_id, seat)
            await crowd.link(link, "/socket.io/?EIO=4&transport=websocket")
            await link.until(lambda link: link.state)
            links.append(link)
        http.close()
        return links

    def updated(self) -> None:
        """`state` has changed."""

    def make_move(self, name: str, *details: object) -> None:
        move = {
            "type": name,
            "args": details,
            "playerID": self.player_id,
            "credentials": self._credentials,
        }
        action = {"type": "MAKE_MOVE", "payload": move}
        self._emit("update", action, self.state["_stateID"], self._match_id, self.player_id)

    def hear(self, message: bytes) -> None:
        if message.startswith(b"42"):
            event, _, detail, *_ = orjson.loads(message[2 + len(self._namespace) :])
            if event in {"update", "sync"}:
                self.state = detail if event == "update" else detail["state"]
                self.updated()
        elif message == b"2":  # ping
            self.send(b"3")
        elif message.startswith(b"0"):  # open
            self.send(b"40" + self._namespace)
        elif message.startswith(b"40"):  # the namespace is ours
            self._emit("sync", self._match_id, self.player_id, self._credentials)

    def _emit(self, *event: object) -> None:
        self.send(b"42" + self._namespace + orjson.dumps(event))
