"""The shapes of a fight's events."""

from typing import Literal, TypedDict


class Named(TypedDict):
    player_id: str
    slot: int
    instance_id: str


class Mention(Named):
    kind: Literal["set_attacker", "set_target", "divine_shield_pop", "minion_died"]


class AttackStart(TypedDict):
    kind: Literal["attack_start"]
    attacker: Named
    defender: Named


class Damage(Named):
    amount: int
    new_health: int


class DamageResolve(TypedDict):
    kind: Literal["damage_resolve"]
    entries: list[Damage]


class SummonPreview(TypedDict):
    player_id: str
    card_id: str
    attack: int
    health: int
    slot: None


class DeathrattleTrigger(Named):
    kind: Literal["deathrattle_trigger"]
    source: Named
    summons: list[SummonPreview]
    log: str


class Arrival(Named):
    kind: Literal["summon", "reborn_spawn"]
    card_id: str
    name: str
    attack: int
    health: int
    keywords: list[str]
    is_golden: bool
    reborn_used: bool


class StatChange(Named):
    kind: Literal["stat_change"]
    attack: int
    health: int
    permanent: bool


class MinionMoved(Named):
    kind: Literal["minion_moved"]
    to: int


class BoardFull(TypedDict):
    kind: Literal["log"]
    level: str
    message: Literal["BoardFull"]
    player_id: str
    card_id: str
    name: str


class CombatEnd(TypedDict):
    kind: Literal["combat_end"]
    winner: str | None
    damage_to_hero: int


type Payload = (
    Mention
    | AttackStart
    | DamageResolve
    | DeathrattleTrigger
    | Arrival
    | StatChange
    | MinionMoved
    | BoardFull
    | CombatEnd
)


class Survivor(TypedDict):
    instance_id: str
    card_id: str
    attack: int
    health: int
