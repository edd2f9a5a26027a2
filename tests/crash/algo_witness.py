"""Plays a game of Algo through any outage, and holds the server to all that it has said."""

from contextlib import suppress
from functools import partial

import trio
from trio_websocket import ConnectionClosed, HandshakeError

from algo.bot import casual_move
from algo.client import AlgoClient
from algo.rules.commands import Attack, ChooseAttacker, Stay
from gamehall import Chance, Refusal
from tests.crash.evidence import Breach, require

ANSWER_SECONDS = 10.0
RETRY_SECONDS = 0.1


class Outage(Exception):
    pass


class AlgoWitness:
    """It holds every seat, and a spectator's socket. `seed` must be its own."""

    def __init__(self, endpoint, tally, seed, *, players=2, pace=0.0):
        self.room = None
        self.players = [AlgoClient(endpoint, seed=(seed, seat)) for seat in range(players)]
        self._spectator = AlgoClient(endpoint)
        self._tally, self._chance, self._pace = tally, Chance.seeded(seed), pace
        self._acknowledged = []
        self._last = None
        self._heard = []
        """For each of the spectator's connections, its events."""
        self._values, self._colours = {}, {}
        self._board = None
        self._was_cut = False

    @property
    def is_midway(self):
        """Whether it has begun, and no one move can end it."""
        hands = self._board["hands"] if self._board else []
        return sum(sum(face_down for _, face_down, _ in hand) > 1 for hand in hands) > 1

    async def play(self):
        self.room = await self._post(self.players[0], "create_room", len(self.players))
        async with trio.open_nursery() as nursery:
            await nursery.start(self._listen)
            for count, player in enumerate(self.players, 1):
                await self._post(player, "register", self.room)
                self._acknowledged.append(("registered", count))
            while (board := await self._movers_board())["winner"] is None:
                mover = self.players[board["current_turn"] - 1]
                move = casual_move(board, self._chance)
                self._acknowledged.append((move, await self._post(mover, "play", self.room, move)))
                self._tally.note("algo actions")
                await trio.sleep(self._pace)
            nursery.cancel_scope.cancel()
        await self.audit()
        self._tally.note("algo games")

    async def audit(self):
        history = await self._compare_history(in_doubt=0)
        assert history[-1][0] == "game_finished"

    # Requests

    async def _post(self, player, method, *arguments):
        if self._was_cut and self._last:
            await self._repeat_the_last_request()
        try:
            answer = await self._attempt(partial(getattr(player, method), *arguments))
        except Outage:
            answer = await self._resend(player, in_doubt=1)
            self._tally.note("algo resent")
        self._last = player, answer
        return answer

    async def _repeat_the_last_request(self):
        self._was_cut = False
        player, answer = self._last
        again = await self._resend(player, in_doubt=0)
        require(again == answer, Breach.TWICE, again, answer)
        await self._compare_history(in_doubt=0)
        self._tally.note("algo repeated")

    async def _resend(self, player, in_doubt):
        while True:
            if self.room:  # Look first: the resend would cover up a move told and then lost.
                await self._compare_history(in_doubt)
            try:
                return _value(await self._attempt(player.resend))
            except Outage:
                await trio.sleep(RETRY_SECONDS)
            except Refusal as refusal:
                raise Breach(Breach.TWICE, refusal.message) from None

    async def _attempt(self, request):
        try:
            with trio.move_on_after(ANSWER_SECONDS), suppress(OSError):
                return await request()
        except Refusal as refusal:
            lost = refusal.code in ("no_such_room", "not_a_player", "not_started")
            require(not lost, Breach.LOST, refusal.message)
            if refusal.status not in (502, 503, 504):
                raise
            self._tally.note(f"algo {refusal.code}")
        self._was_cut = True
        raise Outage

    async def _insist(self, request):
        while True:
            with suppress(Outage):
                return await self._attempt(request)
            await trio.sleep(RETRY_SECONDS)

    async def _listen(self, task_status):
        while True:
            with suppress(OSError, HandshakeError, ConnectionClosed, trio.BrokenResourceError):
                async with self._spectator.events(self.room) as events:
                    self._heard.append(heard := [])
                    task_status.started()
                    task_status = trio.TASK_STATUS_IGNORED
                    while True:
                        heard.append(await events.next())
            await trio.sleep(RETRY_SECONDS)

    # Checks

    async def _compare_history(self, in_doubt):
        runs = [run[:] for run in self._heard]
        history = await self._insist(partial(self._spectator.history, self.room))
        stored, told = list(_actions(history)), self._acknowledged
        require(len(stored) >= len(told), Breach.LOST, self.room, stored, told)
        require(len(stored) <= len(told) + in_doubt, Breach.TWICE, self.room, stored, told)
        require(stored[: len(told)] == told, Breach.LOST, self.room, stored, told)
        for run in runs:
            starts = range(len(history) + 1)
            require(any(history[at : at + len(run)] == run for at in starts), Breach.LOST, run)
        for name, detail in history:
            if name in ("game_started", "attacked", "stayed"):
                self._note_cards(detail.get("board", detail))
        if len(stored) > len(told):
            self._tally.note("algo stored but unanswered")
        return history

    async def _movers_board(self):
        turn = self._board["current_turn"] if self._board else 1
        self._board = board = await self._insist(partial(self.players[turn - 1].board, self.room))
        require(board.get("your_player_index") == turn, Breach.LOST, "the cookie's seat")
        self._note_cards(board)
        return board if board["current_turn"] == turn else await self._movers_board()

    def _note_cards(self, board):
        """A card keeps its colour and its value from the deck to the end."""
        cards = [card for hand in board["hands"] for card in hand]
        values = {uuid: face for face, face_down, uuid in cards if not face_down}
        if board["deck_top"]:
            cards.append(board["deck_top"])
        if "your_hand" in board:
            own = [uuid for _, _, uuid in board["hands"][board["your_player_index"] - 1]]
            values |= dict(zip(own, board["your_hand"], strict=True))
        match board["attacker_card"]:
            case [1, card]:
                cards.append(card)
                if (drawn := board.get("your_attacker_card_from_deck")) is not None:
                    values[card[2]] = drawn
        for face, _, uuid in cards:
            require(self._colours.setdefault(uuid, face % 2) == face % 2, Breach.REROLLED, uuid)
        for uuid, value in values.items():
            require(self._values.setdefault(uuid, value) == value, Breach.REROLLED, uuid)
        require(len(set(self._values.values())) == len(self._values), Breach.REROLLED, self._values)


def _value(answer):
    """What the client's own method would have made of a resent request's JSON."""
    return answer and answer.get("roomid", answer.get("result"))


def _actions(history):
    for name, detail in history:
        match name:
            case "player_registered":
                yield "registered", detail
            case "attacked":
                target = detail["target_player"], detail["target_hand_index"]
                yield Attack(*target, detail["guess"]), detail["result"]
            case "stayed":
                yield Stay(), None
            case "attacker_card_chosen":
                yield ChooseAttacker(detail), None
