"""Plays a match of Maw through any outage, and compares each step with an undisturbed match.

With `maw.seed` set, the same requests in the same order give the same match. So a *script*,
recorded once with no faults, says what every shop, hand and fight must be.
"""

from contextlib import AsyncExitStack, suppress
from functools import cache

import attrs
import trio
import trio.testing

from gamehall.testing import memory_hall
from maw import bot
from maw.client import Refused, SessionOver, connect
from maw.game import Maw, MawSettings
from tests.crash.evidence import Breach, Tally, require

# No timer may decide anything, however slow the machine is.
SETTINGS = {"seed": 4, "hero_seconds": 3600, "recruit_seconds": 3600, "replay_seconds": 3600}
ENVIRONMENT = {f"GAMEHALL_MAW_{name.upper()}": str(value) for name, value in SETTINGS.items()}
PATIENCE_SECONDS = 300.0
_PHASES = ("lobby", "hero_select", "recruit", "combat_calc", "log_replay", "game_over")


@attrs.define
class Script:
    people: int
    concede_on: int | None
    seats: list[str] = attrs.Factory(list)
    steps: list[tuple] = attrs.Factory(list)
    """Who acts, at what point of the match, seeing what, with which request."""
    ending: dict | None = None


@cache
def script_for(people, concede_on=None):
    """Bots take the other seats. It runs Trio itself, so call it from outside."""

    async def record():
        async with memory_hall(Maw(MawSettings(**SETTINGS))) as hall:
            await MawWitness(hall.endpoint("maw"), Tally(), "script", script).record()

    script = Script(people, concede_on)
    trio.run(record, clock=trio.testing.MockClock(autojump_threshold=0))
    return script


class Player:
    """One client, and all that it was ever told."""

    def __init__(self, endpoint):
        self.client = None
        self.connections = 0
        self.digests = {}
        self.last_request = None
        self._endpoint = endpoint
        self._told = None

    def websocket(self, path):
        self.connections += 1
        return self._endpoint.websocket(path)

    def hear(self, message):
        if message["type"] == "combat_start":
            self._fight = message["turn"], *message["pairing"]
        elif message["type"] == "combat_result":
            digest = self.digests.setdefault(self._fight, message["digest"])
            require(digest == message["digest"], Breach.REROLLED, self._fight)
        elif message["type"] == "error":
            require(message["code"] != "AUTH_FAILED", Breach.LOST, "the token's seat")
        elif message["type"] in ("FULL_GAME_STATE", "state_delta") and self.client.state:
            told, self._told = self._told, (self.moment, self.client.me["version"], self.tavern)
            if told and message["type"] == "FULL_GAME_STATE":
                require(self._told[0] >= told[0] and self._told[1] >= told[1], Breach.LOST, told)
                same = self._told[:2] != told[:2] or self._told == told
                require(same, Breach.REROLLED, self._told, told)

    @property
    def moment(self):
        state = self.client.state
        return (state["turn"], _PHASES.index(state["phase"])) if state else (0, 0)

    @property
    def tavern(self):
        return {key: self.client.me[key] for key in ("gold", "health", "shop", "hand", "board")}

    @property
    def view(self):
        me = self.client.me
        return {key: me[key] for key in me.keys() - {"timer_ms", "connected"}}

    async def catch_up(self, moment, version):
        """The answer to another player's step may arrive before this one's news of it."""
        client = self.client
        await client.until(lambda: self.moment >= moment and client.me["version"] >= version)

    async def send_last_request(self):
        """The script holds only legal requests, so a refusal can only be of a resend."""
        try:
            return await self.client.request(self.last_request[0])
        except Refused as refused:
            raise Breach(Breach.TWICE, refused.error) from None

    async def skip_fights(self):
        with suppress(SessionOver):
            while True:
                await self.client.until(lambda: self.client.has_fight_to_watch)
                await self.client.animation_done()


class MawWitness:
    """It holds every person's seat. `name` must be its own."""

    def __init__(self, endpoint, tally, name, script, *, pace=0.0):
        self.room = None
        self.players = []
        self._endpoint, self._tally, self._name = endpoint, tally, name
        self._script, self._pace = script, pace
        self._step = 0

    @property
    def is_midway(self):
        """Whether it has begun, and no one step can end it."""
        return 0 < self._step < len(self._script.steps) - 2

    async def play(self):
        await self._seated(self._follow_the_script)
        await self.audit()
        self._tally.note("maw games")

    async def record(self):
        await self._seated(self._write_the_script)
        self._script.ending = await self._ending()

    async def audit(self):
        ending = await self._ending()
        require(ending == self._script.ending, Breach.REROLLED, ending, self._script.ending)
        for player in self.players:
            unknown = player.digests.items() - ending["fights"].items()
            require(not unknown, Breach.REROLLED, self.room, unknown, ending["fights"])
        assert all(n["in_pool"] + n["held"] == n["total"] for n in ending["cards"].values())

    async def _seated(self, then):
        self.players = [Player(self._endpoint) for _ in range(self._script.people)]
        async with AsyncExitStack() as clients:
            for seat, player in enumerate(self.players):
                player.client = await clients.enter_async_context(
                    connect(player, on_message=player.hear, patience=PATIENCE_SECONDS)
                )
                await self._join(seat, player.client)
            async with trio.open_nursery() as nursery:
                for player in self.players:
                    nursery.start_soon(player.skip_fights)
                await then()
                for player in self.players:
                    await player.client.until(lambda client=player.client: client.is_over)
                nursery.cancel_scope.cancel()

    async def _join(self, seat, client):
        try:
            await client.join(room=self._name, bots=4 - len(self.players))
        except Refused as refused:
            raise Breach(Breach.TWICE, refused.error) from None
        if seat == len(seats := self._script.seats):
            seats.append(client.player_id)
        self.room = self.room or client.match_id
        require(client.match_id == self.room, Breach.LOST, "the lobby")
        require(client.player_id >= seats[seat], Breach.LOST, "a seat in the lobby")
        require(client.player_id <= seats[seat], Breach.TWICE, "JOIN")

    async def _follow_the_script(self):
        for number, (seat, moment, view, request) in enumerate(self._script.steps):
            player, self._step = self.players[seat], number
            await player.catch_up(moment, view["version"])
            await self._repeat_the_last_request(player)
            seen = player.view
            require(seen["version"] <= view["version"], Breach.TWICE, self.room, number)
            require(seen == view, Breach.REROLLED, self.room, number, seen, view)

            request = {"request_id": f"step {number}", **request}
            player.last_request = request, player.connections
            if (await player.send_last_request()).get("duplicate"):
                self._tally.note("maw stored but unanswered")
            self._tally.note("maw actions")
            await trio.sleep(self._pace)

    async def _repeat_the_last_request(self, player):
        """Once after each reconnection. It has been answered, so it must change nothing."""
        if player.last_request is None or player.last_request[1] == player.connections:
            return
        answer = await player.send_last_request()
        require(answer.get("duplicate") and not answer["events"], Breach.TWICE, answer)
        self._tally.note("maw repeated")

    async def _write_the_script(self):
        script = self._script
        while not all(player.client.is_over for player in self.players):
            await trio.testing.wait_all_tasks_blocked()
            for seat, player in enumerate(self.players):
                if (client := player.client).has_move:
                    gives_up = client.state["turn"] == script.concede_on
                    request = bot.choose(client.state, client.offer)
                    request = {"action": "CONCEDE"} if gives_up else request
                    script.steps.append((seat, player.moment, player.view, request))
                    await client.request(request)
                    break

    async def _ending(self):
        while True:
            with suppress(OSError), trio.move_on_after(10):
                reply = await self._endpoint.request("GET", f"/api/matches/{self.room}")
                if reply.status not in (502, 503, 504):
                    break
            await trio.sleep(0.1)
        require(reply.status == 200, Breach.LOST, self.room, reply.body)
        replay = reply.json()
        fights = [
            ((each["turn"], *fight["start"]["pairing"]), fight["result"]["digest"])
            for each in replay["rounds"]
            for fight in each["fights"]
        ]
        require(len(dict(fights)) == len(fights), Breach.TWICE, fights)
        over = replay["game_over"]
        return {"fights": dict(fights), "standings": over["standings"], "cards": over["card_audit"]}
