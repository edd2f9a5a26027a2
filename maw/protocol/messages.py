"""Every message that the server sends, as a type. `/api/schema.json` is made from these."""

from typing import Any, Literal, NotRequired, TypedDict

from maw.fights import CombatEvent, CombatResult, CombatStart
from maw.rules.catalogue import HeroEntry
from maw.rules.lasting import LastingFields
from maw.rules.offers import ChooseOneFields, DiscoverFields
from maw.rules.tavern import CardCount

type PhaseName = Literal[
    "lobby", "hero_select", "recruit", "combat_calc", "log_replay", "game_over"
]
type CloseReason = Literal["replaced", "timeout", "shutdown", "finished", "error"]
type ErrorCode = Literal[
    "RATE_LIMITED",
    "BAD_REQUEST",
    "UNKNOWN_ACTION",
    "AUTH_FAILED",
    "CHEAT_DETECTED",
    "WRONG_PHASE",
    "OFFER_PENDING",
    "STATE_MISMATCH",
    "ERR_INVALID_SLOT",
    "UNKNOWN_INSTANCE",
    "INVALID_CHOICE",
    "NO_TARGET",
    "NOT_ENOUGH_COINS",
    "HAND_IS_FULL",
    "BOARD_IS_FULL",
    "POOL_EMPTY",
    "HERO_POWER_USED",
    "HERO_TAKEN",
    "MAX_TIER",
    "SHOP_IS_FROZEN",
    "ROOM_FULL",
    "SERVER_FULL",
    "STORE_UNAVAILABLE",
    "INTERNAL",
]


# The state


class CardView(TypedDict):
    instance_id: str
    card_id: str
    name: str
    base_attack: int
    base_health: int
    attack: int
    health: int
    tier: int
    sim_tier: int
    is_golden: bool
    keywords: list[str]
    auras: list[str]


class ShopCard(CardView):
    slot: int
    cost: int
    frozen: bool


class HandCard(CardView):
    hand_index: int


class BoardCard(CardView):
    slot: int
    has_divine_shield: bool
    reborn_used: bool
    died_last_fight: bool


class HeroView(TypedDict):
    card_id: str
    name: str
    health: int
    armor: int
    hero_power_cost: int
    hero_power_used: bool


class Flags(TypedDict):
    shop_frozen: bool
    ready: bool


class LastCombat(TypedDict):
    opponent_id: str
    result: Literal["win", "loss", "tie"]
    damage: int


class PlayerView(TypedDict):
    player_id: str
    name: str
    is_bot: bool
    hero: HeroView
    hero_chosen: bool
    health: int
    armor: int
    gold: int
    max_gold: int
    tavern_tier: int
    minion_cost: int
    upgrade_cost: int
    refresh_cost: int
    timer_ms: int
    flags: Flags
    version: int
    connected: bool
    is_dead: bool
    place: int | None
    next_opponent: str | None
    last_combat: LastCombat | None
    lasting: LastingFields
    offer_id: str | None
    board: list[BoardCard]
    hand: list[HandCard]
    shop: list[ShopCard | None]


class FullGameState(TypedDict):
    type: Literal["FULL_GAME_STATE"]
    match_id: str
    you: str | None
    phase: PhaseName
    turn: int
    players: list[PlayerView]
    heroes: NotRequired[list[HeroEntry]]


# Changes to the state


class NumberOp(TypedDict):
    op: Literal["gold", "hero_health", "armor", "timer_tick"]
    player_id: str
    value: int


class FilledSlot(ShopCard):
    index: int


class EmptiedSlot(TypedDict):
    index: int
    card_id: None


class ShopUpdate(TypedDict):
    op: Literal["shop_update"]
    player_id: str
    slots: list[FilledSlot | EmptiedSlot]


class HandAdd(TypedDict):
    op: Literal["hand_add"]
    player_id: str
    card: HandCard


class HandRemove(TypedDict):
    op: Literal["hand_remove"]
    player_id: str
    hand_index: int
    instance_id: str


class Choice(TypedDict):
    choice: str


class BoardPut(BoardCard):
    op: Literal["board_insert", "board_update"]
    player_id: str
    meta: NotRequired[Choice]


class BoardRemove(TypedDict):
    op: Literal["board_remove"]
    player_id: str
    slot: int
    instance_id: str


class FreezeState(TypedDict):
    op: Literal["freeze_state"]
    player_id: str
    value: bool


class PlayerUpdate(TypedDict):
    op: Literal["player_update"]
    player_id: str
    fields: dict[str, Any]


class PhaseOp(TypedDict):
    op: Literal["phase"]
    value: PhaseName


class LogOp(TypedDict):
    op: Literal["log"]
    level: Literal["info"]
    message: str


type Op = (
    NumberOp
    | ShopUpdate
    | HandAdd
    | HandRemove
    | BoardPut
    | BoardRemove
    | FreezeState
    | PlayerUpdate
    | PhaseOp
    | LogOp
)


class CardReference(TypedDict):
    instance_id: str
    card_id: str


class Gist(TypedDict, total=False):
    gold_change: int
    hand_add: CardReference
    shop_remove: int


class StateDelta(TypedDict):
    type: Literal["state_delta"]
    match_id: str
    events: list[Op]
    payload: Gist
    version: int
    server_time_ms: int
    request_id: str | None
    duplicate: NotRequired[Literal[True]]


# The rest


class Welcome(TypedDict):
    type: Literal["welcome"]
    token: str
    player_id: str
    match_id: str
    room: str | None


class Seated(TypedDict):
    player_id: str
    name: str
    is_bot: bool
    connected: bool


class LobbyNotice(TypedDict):
    type: Literal["server_message"]
    code: Literal["WAITING_FOR_OPPONENT"]
    message: str
    seated: list[Seated]
    add_bot_in_ms: int


class DiscoverOffer(DiscoverFields):
    player_id: str


class ChooseOneOffer(ChooseOneFields):
    player_id: str


class FightStart(CombatStart):
    turn: int
    ghost: str | None
    you: NotRequired[str]
    """In the array form only: the id that `player` stands for."""


class LeaderboardEntry(TypedDict):
    player_id: str
    opponent_id: str | None
    delta_health: int
    is_dead: bool
    tavern_level: int
    health: int


class LeaderboardUpdate(TypedDict):
    type: Literal["leaderboard_update"]
    match_id: str
    turn: int
    players: list[LeaderboardEntry]


class Standing(TypedDict):
    player_id: str
    name: str
    hero: str
    place: int | None
    health: int


class GameOver(TypedDict):
    type: Literal["game_over"]
    match_id: str
    place: int | None
    winner: str | None
    standings: list[Standing]
    card_audit: NotRequired[dict[str, CardCount]]


class SessionClosed(TypedDict):
    type: Literal["session_closed"]
    reason: CloseReason
    match_id: str | None


class Error(TypedDict):
    type: Literal["error"]
    code: ErrorCode
    message: str
    request_id: str | None
    retryable: bool


type Message = (
    Welcome
    | LobbyNotice
    | FullGameState
    | StateDelta
    | DiscoverOffer
    | ChooseOneOffer
    | FightStart
    | CombatEvent
    | CombatResult
    | LeaderboardUpdate
    | GameOver
    | SessionClosed
    | Error
)
type ArrayLog = list[FightStart | CombatEvent]
