"""What a minion is worth beside others, in points of attack and health.

It goes by what a card is declared to do, so a new card needs nothing here.
"""

from collections.abc import Sequence
from functools import cache

from maw.rules.card import (
    DIVINE_SHIELD,
    REBORN,
    TAUNT,
    WINDFURY,
    Ability,
    Card,
    battlecry,
    deathrattle,
    on_overflow,
    start_of_combat,
)
from maw.rules.effects import (
    IT,
    MOST_SUMMONS_PER_TRIGGER,
    YOUR_MINIONS,
    Bonus,
    Buff,
    ChooseOne,
    Consume,
    RunLeftmostDeathrattle,
    Summon,
    SummonRandom,
)
from maw.rules.minion import Minion

_BODY = 1.5
"""Any body takes a hit and deals one, whatever its stats."""
_SHOP_CARD = 4.5
"""The stats of a usual card in a shop."""
_TURNS_AHEAD = 2.5
"""How often a repeating gain is expected to pay."""
_KIN = 0.4
"""For each tribesman: the cards that a tribe will draw later work together."""


def worth(minion: Minion, others: Sequence[Minion]) -> float:
    """On a board with `others`, once its Battlecry is spent."""
    card = minion.card
    points = _body(minion.attack, minion.health, minion.flags)
    if minion.flags & REBORN:
        points += _body(minion.base_attack, 1, card.flags)
    points += _KIN * sum(card.tribe in other.card.kinds for other in others)
    points += sum(
        _ability(ability, minion, others)
        for trigger, ability in card.abilities.items()
        if trigger is not battlecry
    )
    if card.extra_deathrattles:
        echoed = sum(deathrattle_worth(other, others) for other in others)
        points += 0.6 * echoed * card.extra_deathrattles * _times(minion)
    return points


def battlecry_worth(minion: Minion, others: Sequence[Minion]) -> float:
    """What playing it gains at once, from its own Battlecry and from those who greet it."""
    ability = minion.card.abilities.get(battlecry)
    points = _ability(ability, minion, others) if ability else 0.0
    for other in others:
        for greeting in other.card.abilities.values():
            if greeting.tribe in minion.card.kinds:
                buffs = (effect for effect in greeting.effects if isinstance(effect, Buff))
                points += sum(buff.attack + buff.health for buff in buffs) * _times(other)
    return points


def deathrattle_worth(minion: Minion, others: Sequence[Minion]) -> float:
    ability = minion.card.abilities.get(deathrattle)
    return _ability(ability, minion, others) if ability else 0.0


def _times(minion: Minion) -> int:
    return 2 if minion.golden else 1


def _body(attack: int, health: int, flags: int) -> float:
    points = _BODY + attack + health + 0.5 * bool(flags & TAUNT)
    return points + attack * (bool(flags & DIVINE_SHIELD) + 0.3 * bool(flags & WINDFURY))


def _ability(ability: Ability, minion: Minion, others: Sequence[Minion]) -> float:
    points = 0.0
    for effect in ability.effects:
        match effect:
            case Summon(card, count, per_attack):
                count = min(count * (minion.attack if per_attack else 1), MOST_SUMMONS_PER_TRIGGER)
                points += 0.7 * min(count, 4) * _summoned(card)
            case SummonRandom():
                points += 1.5 * _SHOP_CARD
            case Buff():
                points += (effect.attack + effect.health) * _reach(ability, effect, others)
            case Bonus():
                points += (effect.attack + effect.health) * (1 + _count(effect.key, others))
            case Consume(who, double):
                eaters = min(len(who.select([minion, *others], minion, minion)), 3)
                repeats = 1 if ability.trigger is battlecry else _TURNS_AHEAD
                points += eaters * repeats * _SHOP_CARD * (2 if double else 1)
            case ChooseOne(_, options):
                points += max(option.attack + option.health for option in options) + _BODY
            case RunLeftmostDeathrattle():
                points += max((deathrattle_worth(other, others) for other in others), default=0)
    return points * _times(minion)


def _reach(ability: Ability, buff: Buff, others: Sequence[Minion]) -> float:
    """How many times a buff is expected to land."""
    if ability.trigger is on_overflow:
        return 1.0 * sum(len(_brood(other.card)) > 1 for other in others) * _TURNS_AHEAD
    if buff.who is YOUR_MINIONS:
        return 0.6 * len(others)
    if buff.who is IT and ability.tribe:
        return 1 + 0.7 * _count(ability.tribe, others)
    return 1 if ability.trigger is start_of_combat or ability.tribe else _TURNS_AHEAD / 2


def _count(kind: str, minions: Sequence[Minion]) -> int:
    """How many of a kind these minions will summon in a fight."""
    return sum(kind in card.kinds for minion in minions for card in _brood(minion.card))


@cache
def _brood(card: Card) -> list[Card]:
    ability = card.abilities.get(deathrattle)
    return [
        effect.card
        for effect in (ability.effects if ability else ())
        if isinstance(effect, Summon)
        for _ in range(effect.count * (card.attack if effect.per_attack else 1))
    ]


@cache
def _summoned(card: Card) -> float:
    return _body(card.attack, card.health, card.flags) * (2 if card.flags & REBORN else 1)
