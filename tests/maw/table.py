"""One match driven by hand, in the protocol's own terms: requests in, messages out."""

import orjson

from gamehall import Refusal
from gamehall.testing import Rehearsal
from maw import Maw, MawSettings
from maw.bot import choose
from maw.protocol.following import apply_delta
from maw.protocol.requests import read_request
from maw.protocol.told import Viewer
from maw.rules.cards import CARDS
from maw.rules.commands import Arrive, Return, Watch
from maw.rules.match import Outlook
from maw.rules.pool import put_back
from maw.server import Setup

ID_OF = {card.name: card.id for card in CARDS.values()}


class Table:
    def __init__(self, *, room="den", secret=0, **settings):
        self.game = Maw(MawSettings(**settings))
        self.rehearsal = Rehearsal(self.game, Setup(room, is_public=room is None), secret)
        self.viewers = []

    @classmethod
    def recruiting(cls, **options):
        """Four people on turn 1, each with their seat's own hero. Returns it and them."""
        table = cls(**options)
        players = [table.arrive() for _ in range(4)]
        table.run_to("recruit")
        return table, *players

    @property
    def match(self):
        return self.rehearsal.state

    @property
    def now(self):
        return self.rehearsal.now

    @property
    def deadline(self):
        return self.game.deadline(self.match)

    def dump(self):
        return self.game.dump(self.match)

    def arrive(self, name=None, bots=0, array_log=False):
        who = f"person {len(self.viewers)}"
        return self._admit(Person(self, who, Viewer(f"token of {who}", array_log)), name, bots)

    def watch(self, array_log=False):
        return self._admit(Person(self, f"spectator {len(self.viewers)}", Viewer(None, array_log)))

    def _admit(self, person, *arrival):
        command = Arrive(person.who, *arrival) if arrival else Watch(person.who)
        self.rehearsal.join(person.who, command, person.tag)
        self.viewers.append(person)
        self.deliver()
        return person

    def deliver(self):
        for viewer in self.viewers:
            for text in self.rehearsal.take(viewer.who):
                viewer.hear(text)

    def timeout(self):
        self.rehearsal.timeout()
        self.deliver()

    def wait(self, seconds):
        until = self.now + seconds
        while self.deadline <= until:
            self.timeout()
        self.rehearsal.now = until

    def play_bots(self):
        self.rehearsal.play_bots()
        self.deliver()

    def run_to(self, phase):
        """Let the clock run until `phase` next begins."""
        while self.match.phase == phase:
            self.timeout()
        while self.match.phase != phase:
            assert self.deadline < float("inf"), f"stuck in {self.match.phase}"
            self.timeout()


class Person:
    """A player or a spectator, whose `state` is only what the messages add up to."""

    def __init__(self, table, who, tag):
        self.table, self.who, self.tag = table, who, tag
        self.texts, self.messages = [], []
        self.state = self.offer = None
        self.connected = True

    @property
    def seat(self):
        return self.table.match.seat_of(self.who)

    @property
    def me(self):
        return self.state["players"][0]

    def sees(self, player_id):
        return next(p for p in self.state["players"] if p["player_id"] == player_id)

    def hear(self, text):
        self.texts.append(text)
        self.messages.append(message := orjson.loads(text))
        match message:
            case {"type": "FULL_GAME_STATE"}:
                self.state = message
            case {"type": "state_delta"} if self.state:
                self.state = apply_delta(self.state, message)
            case {"type": "discover_offer" | "choose_one_offer"}:
                self.offer = message
        if self.offer and self.offer["request_id"] != self.me["offer_id"]:
            self.offer = None

    def got(self, kind):
        return [m for m in self.messages if isinstance(m, dict) and m["type"] == kind]

    def forget(self):
        self.texts, self.messages = [], []

    def send(self, request):
        """Returns the messages that this brought the sender."""
        heard = len(self.messages)
        self.table.rehearsal.send(self.who, read_request(request).act(self.who))
        self.table.deliver()
        return self.messages[heard:]

    def do(self, action, **fields):
        answer = self.send({"action": action, **fields})[0]
        if answer["type"] == "error":
            raise Refusal(answer["code"], answer["message"])
        return answer

    def refusal(self, action, **fields):
        """The error's code. It must have changed nothing."""
        before = self.table.dump()
        answer = self.send({"action": action, **fields})[0]
        assert answer["type"] == "error", answer
        assert self.table.dump() == before
        return answer["code"]

    def skip_fight(self):
        heard = len(self.messages)
        self.send({"action": "ANIMATION_DONE"})
        self.table.wait(0)
        return self.messages[heard:]

    def play_turn(self):
        refused = False
        while self.state["phase"] == "recruit" and not self.me["flags"]["ready"]:
            refused = self.send(choose(self.state, self.offer, refused))[0]["type"] == "error"

    def leave(self):
        self.table.rehearsal.leave(self.who)
        self.connected = False
        self.table.deliver()

    def come_back(self):
        self.forget()
        self.table.rehearsal.join(self.who, Return(self.who), self.tag)
        self.connected = True
        self.table.deliver()

    def stock(self, *, shop=None, hand=None, board=None, **figures):
        """Arrange this tavern, with cards given by name and really taken from the pool."""
        tavern, pool = self.seat.tavern, self.table.match.pool
        for place, names in {"shop": shop, "hand": hand, "board": board}.items():
            if names is not None:
                for minion in filter(None, getattr(tavern, place)):
                    put_back(pool, minion)
                minions = [name and self._draw(ID_OF[name]) for name in names]
                padding = [None] * (7 - len(minions)) if place == "board" else []
                setattr(tavern, place, minions + padding)
        for name, value in figures.items():
            setattr(tavern, name, value)
        if "health" in figures:
            self.seat.outlook = Outlook.of(tavern)
        self.table.rehearsal.scene.memo = self.table.game.memo(self.table.match)
        self.do("GET_STATE")

    def _draw(self, card_id):
        self.table.match.pool[card_id] -= 1
        return self.seat.tavern.mint(card_id)


def without_timers(state):
    return {**state, "players": [{**player, "timer_ms": 0} for player in state["players"]]}


def fights_in(messages):
    """Each whole fight among these messages, as its start, its events' payloads and its result."""
    fights = []
    for message in messages:
        match message:
            case {"type": "combat_start"}:
                start, payloads = message, []
            case {"type": "combat_event"}:
                payloads.append(message["payload"])
            case {"type": "combat_result"}:
                fights.append((start, payloads, message))
    return fights
