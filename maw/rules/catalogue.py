"""Every card and hero, as `/api/cards` lists them."""

from typing import TypedDict

from maw.rules.card import Card
from maw.rules.cards import MINIONS, TOKENS
from maw.rules.effects import choice_of
from maw.rules.heroes import HEROES, Hero


class CardEntry(TypedDict):
    card_id: str
    name: str
    attack: int
    health: int
    tier: int
    sim_tier: int
    tribe: str | None
    keywords: list[str]
    text: str
    golden_text: str
    target_tribe: str | None
    copies: int


class HeroEntry(TypedDict):
    card_id: str
    name: str
    text: str
    hero_power_cost: int
    passive: bool
    needs_target: bool


class Catalogue(TypedDict):
    minions: list[CardEntry]
    tokens: list[CardEntry]
    heroes: list[HeroEntry]


def catalogue() -> Catalogue:
    return {
        "minions": [card_entry(card) for card in MINIONS],
        "tokens": [card_entry(card) for card in TOKENS],
        "heroes": [_hero_entry(hero) for hero in HEROES.values()],
    }


def card_entry(card: Card) -> CardEntry:
    choice = choice_of(card)
    return {
        "card_id": card.id,
        "name": card.name,
        "attack": card.attack,
        "health": card.health,
        "tier": card.tier,
        "sim_tier": card.sim_tier,
        "tribe": card.tribe,
        "keywords": card.keywords(card.flags),
        "text": card.text(),
        "golden_text": card.text(golden=True),
        "target_tribe": choice.tribe if choice else None,
        "copies": card.copies,
    }


def _hero_entry(hero: Hero) -> HeroEntry:
    return {
        "card_id": hero.id,
        "name": hero.name,
        "text": hero.text,
        "hero_power_cost": hero.power_cost,
        "passive": hero.passive,
        "needs_target": hero.needs_target,
    }
