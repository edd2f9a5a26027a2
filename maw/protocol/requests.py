"""A client's message to a typed request, or to a refusal that names the field."""

from base64 import b64encode
from hashlib import blake2b
from typing import Any

import attrs
import orjson

from gamehall import Refusal, structure, tidy_name
from maw.rules import commands
from maw.rules.commands import Act, Action, Buy, DiscoverChoice, Play

ID_LENGTH = 64
NAME_LENGTH = 32
ROOM_LENGTH = 64
TICKET_LENGTH = 32
"""At least: enough for 128 random bits in hex."""
MOST_BOTS = 3


@attrs.frozen
class Join:
    name: str | None = None
    room: str | None = None
    bots: int | None = None
    ticket: str | None = attrs.field(default=None, repr=False)
    """A secret of the client's making. Sent again, it gets the same seat and token."""


@attrs.frozen
class Reconnect:
    token: str = attrs.field(repr=False)


@attrs.frozen
class Spectate:
    match_id: str | None = None
    room: str | None = None


type Entrance = Join | Reconnect | Spectate

ENTRANCES: dict[str, type[Entrance]] = {"JOIN": Join, "RECONNECT": Reconnect, "SPECTATE": Spectate}
ACTIONS: dict[str, type[Entrance | Action]] = {
    **ENTRANCES,
    "ADD_BOT": commands.AddBot,
    "SELECT_HERO": commands.SelectHero,
    "BUY_MINION": Buy,
    "BUY": Buy,
    "PLAY_MINION": Play,
    "PLAY": Play,
    "SELL_MINION": commands.Sell,
    "SELL": commands.Sell,
    "MOVE_MINION": commands.Move,
    "MOVE": commands.Move,
    "REFRESH": commands.Refresh,
    "UPGRADE_TAVERN": commands.Upgrade,
    "FREEZE": commands.Freeze,
    "HERO_POWER": commands.HeroPower,
    "DISCOVER_CHOICE": DiscoverChoice,
    "CHOOSE_ONE": commands.ChooseOne,
    "READY": commands.Ready,
    "END_TURN": commands.Ready,
    "ANIMATION_DONE": commands.AnimationDone,
    "GET_STATE": commands.GetState,
    "CONCEDE": commands.Concede,
}
_NAMES = {kind: name for name, kind in reversed(ACTIONS.items())}


@attrs.frozen
class Envelope:
    """What any request may carry beside its payload."""

    action: str
    token: str | None = attrs.field(default=None, repr=False)
    request_id: str | None = None
    nonce: str | None = None
    version: int | None = None
    cost: int | None = None
    player_id: str | None = None


@attrs.frozen
class Request:
    envelope: Envelope
    body: Entrance | Action
    request_id: str | None
    is_repeatable: bool
    """Whether `request_id` is the request's own, so that a repeat can be recognised."""

    def act(self, who: str) -> Act:
        """The command for the rules, which never see a token."""
        claims, action = self.envelope, self.body
        assert not isinstance(action, Join | Reconnect | Spectate)
        mark = _mark(self.request_id, action) if self.is_repeatable else None
        return Act(
            who, action, self.request_id, mark, claims.version, claims.cost, claims.player_id
        )


def read_request(message: dict[str, Any]) -> Request:
    """Raises a `bad_request` or `UNKNOWN_ACTION` refusal."""
    payload = message.get("payload")
    if payload is None:
        fields = outside = message
    elif type(payload) is dict:
        fields = message | payload
        fields["request_id"] = payload.get("request_id")  # An offer's id, never the request's.
        outside = payload | message
        outside["request_id"] = message.get("request_id")
    else:
        raise _bad("payload must be a JSON object.")
    envelope = structure(outside, Envelope)
    for field, text in (("request_id", envelope.request_id), ("nonce", envelope.nonce)):
        if text is not None and len(text) > ID_LENGTH:
            raise _bad(f"{field} can have {ID_LENGTH} characters at most.")
    kind = ACTIONS.get(envelope.action)
    if kind is None:
        raise Refusal("UNKNOWN_ACTION", f"There is no such action. Use: {', '.join(ACTIONS)}.")
    body: Entrance | Action = _checked(structure(fields, kind))
    request_id = envelope.nonce if envelope.request_id is None else envelope.request_id
    is_the_offers = type(body) is DiscoverChoice and body.request_id == request_id
    return Request(envelope, body, request_id, request_id is not None and not is_the_offers)


def request_id_of(message: dict[str, Any]) -> str | None:
    """The id for the answer to a request that may be faulty in any way."""
    request_id = message.get("request_id")
    if request_id is None:
        request_id = message.get("nonce")
    return request_id if type(request_id) is str and len(request_id) <= ID_LENGTH else None


def _checked(body: Entrance | Action) -> Entrance | Action:
    match body:
        case Buy(shop_slot=None, card_id=None):
            raise _bad("shop_slot is missing. Give it, or a card_id.")
        case Play(instance_id=None, source_hand_slot=None):
            raise _bad("instance_id is missing. Give it, or a source_hand_slot.")
        case Join(name, room, bots, ticket):
            if bots is not None and not 0 <= bots <= MOST_BOTS:
                raise _bad(f"bots must be from 0 to {MOST_BOTS}.")
            if ticket is not None and len(ticket) < TICKET_LENGTH:
                raise _bad(f"ticket must be {TICKET_LENGTH} or more random characters.")
            name, room = _typed("name", name, NAME_LENGTH), _typed("room", room, ROOM_LENGTH)
            return Join(name, room, bots, ticket)
        case Spectate(match_id, room):
            room = _typed("room", room, ROOM_LENGTH)
            if match_id is None and room is None:
                raise _bad("match_id is missing. Give it, or a room.")
            return Spectate(match_id, room)
    return body


def _typed(field: str, text: str | None, longest: int) -> str | None:
    """Text that a person typed, tidied. A blank is as good as none."""
    return tidy_name(field, text or "", longest) or None


def _mark(request_id: str | None, action: Action) -> str:
    """Marks are stored, so this must give the same in every release."""
    given = {name: value for name, value in attrs.asdict(action).items() if value is not None}
    text = orjson.dumps((request_id, _NAMES[type(action)], given), option=orjson.OPT_SORT_KEYS)
    return b64encode(blake2b(text, digest_size=6).digest()).decode()


def _bad(message: str) -> Refusal:
    return Refusal("bad_request", message)
