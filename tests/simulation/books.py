"""The truth that players are compared with: each row that has really reached the database.

Beside every state, the books keep the ids of the requests that went into it. That list follows the
state through `dump` and `load`, and owes nothing to the games' own ways of spotting a repeat.
"""

from collections import Counter

import attrs

from gamehall.store import history


class Injected(Exception):
    """A fault in the rules, after they have changed the state."""


@attrs.frozen
class Row:
    state: object
    applied: tuple[str, ...]
    clock: float


@attrs.define
class Account:
    game: str
    rows: list[Row] = attrs.Factory(list)
    records: list[bytes] = attrs.Factory(list)

    @property
    def state(self):
        return self.rows[-1].state


class Books:
    def __init__(self, world):
        self.rooms = {}
        self.games = {}
        self._world = world
        self._stored = set()
        self._unrefused = Counter()

    def of(self, game):
        return {room: account for room, account in self.rooms.items() if account.game == game}

    def watch(self, store):
        write = store.write

        def write_and_look(writes):
            try:
                return write(writes)
            finally:
                for each in writes:
                    self._look(each, store.claim(each.room_id))

        store.write = write_and_look

    # What clients did and were told

    def sent(self, request):
        self._unrefused[request] += 1

    def refused(self, request):
        self._unrefused[request] -= 1
        self._check_not_refused(request)

    def acknowledged(self, request):
        self._world.require(request in self._stored, "what is acknowledged is stored", request)

    def may_be_applied(self, request):
        return self._unrefused[request] > 0

    def is_stored(self, request):
        return request in self._stored

    # What the database holds

    def _look(self, write, stored):
        if stored is None:
            return
        account = self.rooms.setdefault(write.room_id, Account(write.game))
        if stored.seq == len(account.rows):
            return
        require, game = self._world.require, self.games[write.game]
        self._world.trace("store", f"{write.game} {write.room_id} row {stored.seq}")
        require(stored.seq == len(account.rows) + 1, "rows follow one another", write.room_id)
        require(stored.fault is None, "no room fails", write.room_id, stored.fault)
        row = Row(game.decode(stored.state), game.applied_in(stored.state), stored.clock)
        before = account.rows[-1] if account.rows else Row(row.state, (), 0.0)
        kept, new = row.applied[: len(before.applied)], row.applied[len(before.applied) :]
        require(kept == before.applied, "what was stored stays", write.room_id)
        require(row.clock >= before.clock, "room time never goes back", before.clock, row.clock)
        for request in new:
            require(request not in self._stored, "nothing is applied twice", request)
            self._stored.add(request)
            self._check_not_refused(request)
        account.rows.append(row)
        account.records += history.unpack(write.history) if write.history else ()
        game.check(write.room_id, account, before.state)

    def _check_not_refused(self, request):
        holds = request not in self._stored or self.may_be_applied(request)
        self._world.require(holds, "a refused request changes nothing", request)


class Audited:
    """Goes in front of a durable game, and changes nothing that it stores or says.

    The subclass gives `request_in(command, events)`, the id of a client's request that took
    effect, and `check(room_id, account, state_before)`, which is run on each new row.
    """

    def __init__(self, settings, world, books, faults):
        super().__init__(settings)
        self.world, self.books, self._faults = world, books, faults
        self._applied = {}  # By the state's id. It holds the state too, so no id is used again.
        self._dumped = {}
        books.games[self.name] = self

    def apply(self, state, command, now):
        events = super().apply(state, command, now)
        if request := self.request_in(command, events):
            self._applied[id(state)] = state, (*self._applied_to(state), request)
            if self._faults.strikes("rules raise"):
                raise Injected
        return events

    def dump(self, state):
        data = super().dump(state)
        self._dumped[data] = self._applied_to(state)
        return data

    def load(self, data):
        state = self.decode(data)
        self._applied[id(state)] = state, self.applied_in(data)
        return state

    def decode(self, data):
        return super().load(data)

    def applied_in(self, data):
        return self._dumped[data]

    def _applied_to(self, state):
        return self._applied.get(id(state), (state, ()))[1]
