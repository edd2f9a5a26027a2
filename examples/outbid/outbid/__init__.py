"""Outbid: two players bid in secret for seven prizes, and each card can be bid only once."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import Any

import attrs

import gamehall
from gamehall import Chance, CoreCommand, Refusal, Resumed, Rooms, Route, Scene, Socket, Timeout

CARDS = range(1, 8)
BOT = "computer"


@attrs.frozen(kw_only=True)
class Settings(gamehall.GameSettings):
    port: int = gamehall.port_setting(8900)
    seconds: float = gamehall.setting(20.0, "Time for each bid.", validator=attrs.validators.gt(0))


@attrs.define
class Table:
    name: str
    prizes: list[int]
    bids: dict[str, list[int]] = attrs.Factory(dict)  # Each player's, in order.
    round: int = 0
    due: float | None = None  # None before the game and after it.

    def hand(self, who: str) -> list[int]:
        return [card for card in CARDS if card not in self.bids[who]]

    def to_bid(self) -> list[str]:
        return [who for who, bids in self.bids.items() if self.due and len(bids) == self.round]


@attrs.frozen
class Hello:
    token: str
    computer: bool = False


@attrs.frozen
class Sit:
    who: str
    computer: bool


@attrs.frozen
class Bid:
    who: str
    card: int


type Command = Sit | Bid


class Outbid(gamehall.Game[Table, Command, None]):
    name = "outbid"
    summary = "Seven prizes, seven cards, and a guess at what the other will do."
    settings_type = Settings
    state_type = Table

    def create(self, setup: str, room_id: str, chance: Chance) -> Table:
        chance.shuffle(prizes := list(CARDS))
        return Table(setup, prizes)

    def keys(self, table: Table) -> Iterable[str]:
        return [f"table {table.name}"]

    def deadline(self, table: Table) -> float:
        return table.due or inf

    def apply(self, table: Table, command: Command | CoreCommand, now: float) -> Sequence[None]:
        match command:
            case Sit(who, computer) if who not in table.bids:
                if len(table.bids) == 2:
                    raise Refusal("table_full", "This table has two players already.")
                table.bids[who] = []
                if computer and len(table.bids) == 1:
                    table.bids[BOT] = []
                if len(table.bids) == 2:
                    table.due = now + self.settings.seconds
            case Bid(who, card):
                if who not in table.to_bid() or card not in table.hand(who):
                    raise Refusal("bad_bid", "Bid one card of your hand in each round.")
                table.bids[who].append(card)
            case Timeout():
                for who in table.to_bid():
                    table.bids[who].append(min(table.hand(who)))
            case Resumed() if table.due:
                table.due = gamehall.resumed_deadline(table.due, self.settings.seconds, now)
        if table.due and not table.to_bid():
            table.round += 1
            table.due = now + self.settings.seconds if table.round < len(CARDS) else None
        return ()

    def tell(self, scene: Scene[Table, None], command: object, events: Sequence[None]) -> None:
        for who in scene.viewers:
            scene.send(who, gamehall.json_packet(view(scene.state, who, scene.now)))

    def waiting_bots(self, table: Table) -> Iterable[str]:
        return [BOT] if BOT in table.to_bid() else []

    def bot_view(self, scene: Scene[Table, None], who: str) -> dict[str, Any]:
        return view(scene.state, who, scene.now)

    def think(self, who: str, seen: dict[str, Any]) -> gamehall.BotMove[Command]:
        enough = (card for card in seen["hand"] if card > seen["prize"])
        return gamehall.BotMove(Bid(who, min(enough, default=seen["hand"][0])))

    def routes(self, rooms: Rooms[Table, Command, None]) -> Iterable[Route]:
        async def play(socket: Socket) -> None:
            name = socket.request.params["name"]
            hello = gamehall.structure(gamehall.parse_object(await socket.receive()), Hello)
            who = gamehall.fingerprint(hello.token)
            sit = Sit(who, hello.computer)
            seat = await rooms.join(socket, f"table {name}", who, sit, create=name)
            while True:
                message = gamehall.parse_object(await socket.receive())
                await seat.send(gamehall.structure(message | {"who": who}, Bid))

        return [Route("GET", "/", gamehall.page), Route("WS", "/table/:name/ws", play)]


def view(table: Table, who: str, now: float) -> dict[str, Any]:
    """Built from what `who` may know: no later prize, and no rival's bid until both are in."""
    rival = next((bids for other, bids in table.bids.items() if other != who), [])
    played = list(zip(table.prizes[: table.round], table.bids[who], rival, strict=False))
    return {
        "played": played,
        "score": sum(prize for prize, mine, theirs in played if mine > theirs),
        "rival_score": sum(prize for prize, mine, theirs in played if theirs > mine),
        "prize": table.due and table.prizes[table.round],
        "seconds": table.due and round(table.due - now),
        "hand": table.hand(who),
        "your_bid": who in table.to_bid(),
    }
