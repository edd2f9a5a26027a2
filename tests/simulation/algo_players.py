"""People who play Algo to the end, and hold each answer and event against the books."""

from contextlib import suppress
from functools import partial

import orjson
import trio

from algo.bot import casual_move
from algo.client import AlgoClient
from algo.game import Algo, AlgoSettings
from algo.protocol import events, requests, views
from algo.protocol.board import card_ids
from algo.rules.commands import Asked, Leave
from algo.rules.state import CARDS
from algo.server import RECEIPT_DIGITS
from gamehall import Chance, Refusal, fingerprint
from tests.simulation.books import Audited
from tests.simulation.person import OUTAGES, Person

PRIVATE_EVENTS = ("your_hand", "your_turn")
NEWS = ("your_turn", "game_finished")


class AuditedAlgo(Audited, Algo):
    def __init__(self, world, books, faults):
        settings = AlgoSettings(bot_seconds=world.luck("algo bots").choice([0, 1.2]))
        super().__init__(settings, world, books, faults)
        self.histories = {}
        """For each room, what a spectator would have heard."""

    def request_in(self, command, events):
        if isinstance(command, Asked) and (events or self._seat_was_left):
            return command.receipt
        return None

    def apply(self, state, command, now):
        leaving = isinstance(command, Asked) and isinstance(command.action, Leave)
        self._seat_was_left = leaving and state.player_of(command.session)
        return super().apply(state, command, now)

    def check(self, room_id, account, before):
        state, require = account.state, self.world.require
        require(state.values == before.values, "the deck is never dealt again", room_id)
        cards = [card for hand in state.hands for card in hand]
        cards += range(state.drawn, CARDS)
        if state.started and state.drawn_attacker is not None:
            cards.append(state.drawn_attacker)
        require(sorted(cards) == list(range(CARDS)), "the cards add up", room_id, state)
        require(len(account.records) == state.history_length, "the history is whole", room_id)
        makers = [each.state.creation_receipt for each in self.books.of("algo").values()]
        require(len(set(makers)) == len(makers), "nothing is applied twice", "a new room")
        history = self.histories.setdefault(room_id, [])
        if new := account.records[len(history) :]:
            history += map(tuple, orjson.loads(events.history(new, card_ids(state.id_key))))


async def play(setting, game):
    luck = setting.world.luck("algo")
    async with trio.open_nursery() as nursery:
        for room in range(luck.randint(1, 2)):
            nursery.start_soon(_play_room, setting, game, "ab"[room])


async def _play_room(setting, game, name):
    luck = setting.world.luck(f"algo {name}")
    seats = luck.randint(2, 4)
    bots = luck.choice([0, luck.randrange(seats)])
    host, *guests = [Guesser(setting, f"{name}{seat}", game) for seat in range(seats - bots)]
    room_id = await host.post(host.client.create_room, seats, luck.choice([None, 10]))
    async with trio.open_nursery() as nursery:
        nursery.start_soon(Guesser(setting, f"{name} eye", game).watch, room_id)
        nursery.start_soon(host.play, room_id, bots)
        for guest in guests:
            nursery.start_soon(guest.play, room_id, 0)
    host.count("game finished")


async def audit(setting, game):
    async with Guesser(setting, "auditor", game) as auditor:
        for room_id, account in setting.books.of("algo").items():
            auditor.require(account.state.winner, "every game finishes", room_id, account.state)
            history = await auditor.client.history(room_id)
            auditor.require(history == game.histories[room_id], "what was stored stays", room_id)


class Guesser(Person):
    game = "algo"

    def __init__(self, setting, name, game):
        super().__init__(setting, name)
        self.client = AlgoClient(self, seed=(self.world.seed, self.name))
        self._session = fingerprint(self.client.token)
        self._histories = game.histories
        self._chance = Chance.seeded(self.luck.random())
        self._patience = self.luck.choice([1, 5])
        self._news = trio.Event()
        self._listening = trio.CancelScope()
        self._is_away = False
        self._last_post = None

    # Playing

    async def play(self, room_id, bots):
        async with self, trio.open_nursery() as nursery:
            nursery.start_soon(self._listen, room_id)
            await self.hesitate()
            await self.post(self.client.register, room_id)
            for _ in range(bots):
                await self.post(self.client.add_bot, room_id)
            await self._follow(room_id)
            nursery.cancel_scope.cancel()

    async def watch(self, room_id):
        async with self, trio.open_nursery() as nursery:
            nursery.start_soon(self._listen, room_id)
            await self._follow(room_id)
            nursery.cancel_scope.cancel()

    async def _follow(self, room_id):
        """It never polls, so an event that goes missing leaves the game hanging."""
        while True:
            self._news = trio.Event()
            board = (await self._look(room_id)).get("board")
            if board and board["winner"]:
                return
            if self.faults.strikes("walk away"):
                await self._walk_away()
            elif board and board["current_turn"] == board.get("your_player_index"):
                await self.hesitate()
                await self._move(room_id, board)
            else:
                await self._news.wait()

    async def _move(self, room_id, board):
        state, cheats = self.books.rooms[room_id].state, self.luck.random() < 0.05
        try:
            if cheats:
                await self.post(self.client.attack, room_id, board["current_turn"], 1, 0)
            elif self.luck.random() < 0.01:
                await self.post(self.client.leave, room_id, may_give_up=True)
            else:
                move = casual_move(board, self._chance)
                await self.post(self.client.play, room_id, move, may_give_up=True)
        except Refusal as refusal:
            # Under a turn clock, the computer may have moved first.
            excused = state.clock is not None or cheats
            self.require(excused and refusal.status == 400, "a legal move is taken", refusal)

    async def _walk_away(self):
        self._is_away = True
        self._listening.cancel()
        await self.stay_away()
        self._is_away = False

    # Requests

    async def post(self, method, *arguments, may_give_up=False):
        """Resend until it is answered, and at times after that."""
        send = partial(method, *arguments)
        while (answer := await self._attempt(send)) is _UNANSWERED:
            if self.books.is_stored(self._last_post):
                self.count("stored but unanswered")
            surely_not_done = not self.books.may_be_applied(self._last_post)
            if may_give_up and surely_not_done and self.luck.random() < 0.5:
                return None
            send = self._resend
        if self.faults.strikes("resend"):
            await self.hesitate()
            again = await self._insist(self._resend)
            self.require(again == answer, "a resent request gets the same answer", again, answer)
        return answer

    async def _resend(self):
        answer = await self.client.resend()
        return answer and answer.get("roomid", answer.get("result"))

    async def _look(self, room_id):
        """What it shows must have been the stored state at some moment of the request."""
        rows = self.books.rooms[room_id].rows
        oldest = len(rows) - 1
        room = await self._insist(partial(self.client.room, room_id))
        stored = (
            orjson.loads(views.Views(row.state).room(row.state, row.state.player_of(self._session)))
            for row in reversed(rows[oldest:])
        )
        self.require(room in stored, "what is told is stored", self.name, room)
        return room

    async def _insist(self, request):
        while (answer := await self._attempt(request)) is _UNANSWERED:
            pass
        return answer

    async def _attempt(self, request):
        try:
            with trio.move_on_after(self._patience), suppress(OSError):
                return await request()
        except Refusal as refusal:
            injected = refusal.status == 500 and self.faults.may_strike("rules raise")
            if refusal.status != 503 and not injected:
                raise
        await trio.sleep(self.luck.uniform(0, 2))
        return _UNANSWERED

    async def request(self, method, path, body=None, *, headers=None):
        receipt = None
        if key := headers.get("idempotency-key"):
            action = path.rpartition("/")[2]
            receipt = requests.receipt_for(key, self._session, action, body)[:RECEIPT_DIGITS]
            self._last_post = receipt
            self.books.sent(receipt)
        self.trace(f"> {method} {path} {body} {receipt}")
        reply = await super().request(method, path, body, headers=headers)
        self.trace(f"< {reply.status} {reply.body}")
        if receipt and action != "room":
            if reply.status < 400:
                self.books.acknowledged(receipt)
            elif reply.json()["error"] != "outcome_unknown":
                self.books.refused(receipt)
        return reply

    # Events

    async def _listen(self, room_id):
        history = self._histories[room_id]
        while True:
            oldest = len(history)
            with trio.CancelScope() as self._listening, suppress(*OUTAGES):
                if not self._is_away:
                    async with self.client.events(room_id) as feed:
                        self._news.set()
                        await self._hear(feed, history, range(oldest, len(history) + 1))
            await trio.sleep(self.luck.uniform(0, 3))

    async def _hear(self, feed, history, places):
        """`places` are where in the history this connection might be."""
        while True:
            name, detail = await feed.next()
            if name not in PRIVATE_EVENTS:
                event = name, _public(detail)
                places = [place + 1 for place in places if history[place : place + 1] == [event]]
                self.require(places, "events are the stored ones, in order", self.name, event)
            if name in NEWS:
                self._news.set()


_UNANSWERED = object()


def _public(detail):
    if not isinstance(detail, dict):
        return detail
    return {key: _public(value) for key, value in detail.items() if not key.startswith("your_")}
