"""A fight as messages: `combat_start`, each `combat_event`, and `combat_result`."""

from hashlib import sha256
from typing import Literal, TypedDict

import orjson

from maw.rules.army import Army
from maw.rules.combat import Fight
from maw.rules.lasting import LastingFields
from maw.rules.minion import auras
from maw.rules.payloads import Payload, Survivor


class Combatant(TypedDict):
    slot: int
    instance_id: str
    card_id: str
    name: str
    attack: int
    health: int
    is_golden: bool
    keywords: list[str]
    auras: list[str]


class CombatPlayer(LastingFields):
    tavern_tier: int
    ghost: bool


class CombatStart(TypedDict):
    type: Literal["combat_start"]
    match_id: str
    pairing: list[str]
    combat_seed: int
    first_attacker: str
    boards: dict[str, list[Combatant]]
    players: dict[str, CombatPlayer]


class CombatEvent(TypedDict):
    type: Literal["combat_event"]
    event_uuid: str
    step: int
    payload: Payload


class CombatResult(TypedDict):
    type: Literal["combat_result"]
    match_id: str
    pairing: list[str]
    damage: dict[str, int]
    survivors: dict[str, list[Survivor]]
    digest: str


def combat_start(match_id: str, fight: Fight) -> CombatStart:
    return {
        "type": "combat_start",
        "match_id": match_id,
        "pairing": [army.player_id for army in fight.armies],
        "combat_seed": fight.seed,
        "first_attacker": fight.first_attacker,
        "boards": {army.player_id: _board(army) for army in fight.armies},
        "players": {
            army.player_id: {
                "tavern_tier": army.tavern_tier,
                "ghost": army.ghost,
                **army.lasting.as_json(),
            }
            for army in fight.armies
        },
    }


def combat_events(fight: Fight) -> list[CombatEvent]:
    prefix = f"evt-{fight.seed:x}"
    return [
        {"type": "combat_event", "event_uuid": f"{prefix}-{step}", "step": step, "payload": payload}
        for step, payload in enumerate(fight.events, 1)
    ]


def combat_result(match_id: str, fight: Fight) -> CombatResult:
    log = orjson.dumps(fight.events, option=orjson.OPT_SORT_KEYS)
    return {
        "type": "combat_result",
        "match_id": match_id,
        "pairing": [army.player_id for army in fight.armies],
        "damage": {fight.loser: fight.damage} if fight.loser else {},
        "survivors": fight.survivors,
        "digest": f"sha256:{sha256(log).hexdigest()}",
    }


def _board(army: Army) -> list[Combatant]:
    return [
        {
            "slot": slot,
            "instance_id": minion.id,
            "card_id": minion.card_id,
            "name": minion.card.name,
            "attack": minion.attack,
            "health": minion.health,
            "is_golden": minion.golden,
            "keywords": minion.keywords,
            "auras": auras(army.board, minion),
        }
        for slot, minion in enumerate(army.board)
        if minion
    ]
