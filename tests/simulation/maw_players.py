"""People who play Maw to the end, and hold each message against the books."""

from contextlib import suppress
from math import inf

import orjson
import trio

from gamehall import fingerprint
from maw.client import Refused, SessionOver, connect
from maw.game import Maw, MawSettings
from maw.load import casual_request
from maw.protocol import views
from maw.rules.commands import Act
from maw.rules.events import Acted
from maw.rules.match import Phase
from tests.maw.random_play import random_request
from tests.maw.table import without_timers
from tests.simulation.books import Audited
from tests.simulation.person import Person

PHASES = list(Phase)
TAVERN = ("gold", "health", "armor", "tavern_tier", "shop", "hand", "board", "offer_id", "flags")
LOBBY_PATIENCE_SECONDS = 35.0


class AuditedMaw(Audited, Maw):
    def __init__(self, world, books, faults):
        luck = world.luck("maw timers")
        settings = MawSettings(
            hero_seconds=luck.choice([2, 20]),
            recruit_seconds=luck.choice([4, 15, 60]),
            grace_seconds=luck.choice([0, 2]),
            replay_seconds=luck.choice([1, 30]),
        )
        super().__init__(settings, world, books, faults)
        self.match_of = {}
        """For each person who has got past a lobby."""
        self.seats = {}
        """Each stored seat, by its holder and version."""

    def request_in(self, command, events):
        if isinstance(command, Act) and events and isinstance(events[0], Acted):
            return command.request_id
        return None

    def check(self, room_id, account, before):
        match, require = account.state, self.world.require
        totals = views.audit_totals(match)
        require(totals["ok"] and min(match.pool.values()) >= 0, "the cards add up", room_id, totals)
        now, then = _moment(match.turn, match.phase), _moment(before.turn, before.phase)
        require(now >= then, "what was stored stays", room_id, now, then)
        if match.phase is not Phase.LOBBY:
            for seat in match.people:
                first = self.match_of.setdefault(seat.who, room_id)
                require(first == room_id, "nothing is applied twice", "JOIN", first, room_id)
                self.seats[seat.who, seat.version] = seat


def _moment(turn, phase):
    return turn, PHASES.index(phase)


async def play(setting, game):
    luck = setting.world.luck("maw")
    entrance = luck.choice(["queue", "code", "code", "alone"])
    people = luck.randint(1, {"queue": 5, "code": 4, "alone": 2}[entrance])
    join = {"queue": {}, "code": {"room": "den", "bots": 4 - people}, "alone": {"bots": 3}}
    async with trio.open_nursery() as nursery:
        for number in range(people):
            nursery.start_soon(Recruiter(setting, number, game).play, join[entrance])
        if luck.random() < 0.5:
            nursery.start_soon(Recruiter(setting, "eye", game).watch)


async def audit(setting, game):
    async with Recruiter(setting, "auditor", game) as auditor:
        for match_id, account in setting.books.of("maw").items():
            if account.state.phase is Phase.LOBBY:
                continue
            reply = await auditor.request("GET", f"/api/matches/{match_id}")
            auditor.require(reply.status == 200, "every game finishes", match_id, reply.body)
            rounds = reply.json()["rounds"]
            stored = [orjson.loads(record) for record in account.records]
            auditor.require(rounds == stored, "what was stored stays", match_id)
            turns = [each["turn"] for each in rounds]
            once_each = turns == list(range(1, len(turns) + 1))
            auditor.require(once_each, "nothing is applied twice", "a fight", turns)
            auditor.count("match finished")


class Recruiter(Person):
    game = "maw"

    def __init__(self, setting, name, game):
        super().__init__(setting, name)
        self._game = game
        self._client = None
        self._concedes_on = self.luck.choice([2, 3, 4, 5, 6, inf])
        self._answered = []
        self._requests = 0
        self._told = None
        """The link, and the state that it last led to."""

    # Playing

    async def play(self, join):
        while True:
            await self.hesitate()
            self._told, self._answered = None, []
            try:
                async with connect(self, on_message=self._hear, patience=inf) as self._client:
                    await self._client.join(**join)
                    return await self._play_match(self._client)
            except SessionOver as over:
                # A lobby gives an absent player's seat away. A match never does.
                in_match = self._who in self._game.match_of
                self.require(not in_match, "a seat in a match is kept", self.name, over)
                self.count("lobby seat lost")
            except Refused as refused:
                if refused.code != "ROOM_FULL":
                    raise
                return self.count("came too late")

    async def watch(self):
        await trio.sleep(self.luck.uniform(1, 30))
        if matches := list(self.books.of("maw")):
            async with connect(self, on_message=self._hear, patience=inf) as self._client:
                with trio.move_on_after(200), suppress(Refused, SessionOver):
                    await self._client.spectate(match_id=self.luck.choice(matches))
                    await self._client.until(lambda: self._client.is_over)

    async def _play_match(self, client):
        while not client.is_over:
            in_lobby = client.phase in (None, "lobby")
            with trio.move_on_after(LOBBY_PATIENCE_SECONDS if in_lobby else inf):
                await client.until(
                    lambda: client.is_over or client.has_fight_to_watch or client.has_move
                )
            await self.hesitate()
            if self.faults.strikes("walk away"):
                async with client.offline():
                    await self.stay_away()
            elif self._answered and self.faults.strikes("resend"):
                await self._send(self.luck.choice(self._answered[-5:]))
            elif client.phase in (None, "lobby"):
                await self._ask({"action": "ADD_BOT"})
            elif client.has_fight_to_watch:
                await client.animation_done()
            elif client.has_move:
                await self._ask(self._choose(client))

    def _choose(self, client):
        if client.state["turn"] >= self._concedes_on:
            return {"action": "CONCEDE"}
        if (luck := self.luck.random()) < 0.1:
            return {"action": "GET_STATE"}
        if luck < 0.3:
            return random_request(client, self.luck)
        return casual_request(client.state, client.offer)

    async def _ask(self, request):
        match request["action"]:
            case "GET_STATE":
                await self._client.fetch_state()
            case "ANIMATION_DONE":
                await self._client.animation_done()
            case _:
                self._requests += 1
                await self._send(request | {"request_id": f"{self.name}.{self._requests}"})

    async def _send(self, request):
        try:
            if (await self._client.request(request)).get("duplicate"):
                self.count("repeat spotted")
            self._answered.append(request)
        except Refused as refused:
            excused = refused.code != "INTERNAL" or self.faults.may_strike("rules raise")
            self.require(excused and refused.code != "AUTH_FAILED", "a seat may act", refused)
            repeated = request in self._answered
            self.require(not repeated, "a resent request gets the same answer", refused)

    # Checking

    @property
    def _who(self):
        return self._client.token and fingerprint(self._client.token)

    def sending(self, message):
        super().sending(message)
        self.books.sent(orjson.loads(message).get("request_id"))

    def _hear(self, message):
        match message["type"]:
            case "error" if message["request_id"]:
                self.books.refused(message["request_id"])
            case "welcome":
                account = self.books.rooms.get(message["match_id"])
                seated = account and any(row.state.seat_of(self._who) for row in account.rows)
                self.require(seated, "what is told is stored", self.name, "a seat")
                self._told = self._told and (None, self._told[1])
            case "state_delta":
                if message["request_id"]:
                    self.books.acknowledged(message["request_id"])
                self._check_state(fresh=False)
            case "FULL_GAME_STATE":
                self._check_state(fresh=True)
            case "combat_result":
                records = self.books.rooms[self._client.match_id].records
                stored = any(message["digest"].encode() in record for record in reversed(records))
                self.require(stored, "what is told is stored", self.name, "a fight")

    def _check_state(self, *, fresh):
        state = self._client.state
        if state is None or state["phase"] == "lobby":
            return
        match, moment = self.books.rooms[state["match_id"]].state, _moment_of(state)
        stored = moment <= _moment(match.turn, match.phase)
        self.require(stored, "what is told is stored", self.name, moment)
        if state["you"]:
            self._check_tavern(self._client.me, match)
        told, self._told = self._told, (self.link, state)
        if told is None:
            return
        link, before = told
        onward = _moment_of(before) <= moment and _version(before) <= _version(state)
        self.require(onward, "what was told stays", self.name, before, state)
        if fresh and link is self.link and _moment_of(before) == moment:
            same = without_timers(before) == without_timers(state)
            self.require(same, "the deltas add up to the state", self.name, before, state)
            self.world.tally["maw: deltas compared"] += 1

    def _check_tavern(self, me, match):
        version = me["version"]
        stored = version <= match.seat_of(self._who).version
        self.require(stored, "what is told is stored", self.name, f"version {version}")
        # One commit may take a seat through several versions, and only the last is in a row.
        if seat := self._game.seats.get((self._who, version)):
            view = orjson.loads(orjson.dumps(views.own_view(seat, {})))
            wrong = {key: (me[key], view[key]) for key in TAVERN if me[key] != view[key]}
            self.require(not wrong, "what is told is stored", self.name, version, wrong)


def _moment_of(state):
    return _moment(state["turn"], state["phase"])


def _version(state):
    return state["players"][0]["version"]
