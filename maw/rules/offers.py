"""An open offer as its player is told it."""

from typing import Literal, TypedDict

from maw.rules.cards import CARDS
from maw.rules.catalogue import CardEntry, card_entry
from maw.rules.recruit import options_of
from maw.rules.tavern import Tavern


class DiscoverFields(TypedDict):
    type: Literal["discover_offer"]
    request_id: str
    source: str
    options: list[CardEntry]


class ChooseOneOption(TypedDict):
    option: str
    text: str
    attack: int
    health: int
    keyword: str


class ChooseOneFields(TypedDict):
    type: Literal["choose_one_offer"]
    request_id: str
    source: str
    target_id: str
    options: list[ChooseOneOption]


def offer_fields(tavern: Tavern) -> DiscoverFields | ChooseOneFields | None:
    offer = tavern.offer
    if offer is None:
        return None
    if offer.kind == "discover":
        return {
            "type": "discover_offer",
            "request_id": offer.id,
            "source": offer.source,
            "options": [_discover_option(tavern, card_id) for card_id in offer.cards],
        }
    return {
        "type": "choose_one_offer",
        "request_id": offer.id,
        "source": offer.source,
        "target_id": offer.target_id,
        "options": [
            {
                "option": option.name,
                "text": option.text(offer.times),
                "attack": option.attack * offer.times,
                "health": option.health * offer.times,
                "keyword": option.keyword_name,
            }
            for option in options_of(offer)
        ],
    }


def _discover_option(tavern: Tavern, card_id: str) -> CardEntry:
    card = CARDS[card_id]
    attack, health = tavern.lasting.bonus_for(card)
    entry = card_entry(card)
    entry["attack"] += attack
    entry["health"] += health
    return entry
