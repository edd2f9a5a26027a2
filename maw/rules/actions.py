"""A player's actions in their tavern: what they cost, what must hold, and what they do."""

from gamehall import Refusal
from maw.rules import recruit
from maw.rules.cards import CARDS
from maw.rules.commands import (
    Action,
    Buy,
    ChooseOne,
    DiscoverChoice,
    Freeze,
    HeroPower,
    Move,
    Play,
    Refresh,
    Sell,
    TavernAction,
    Upgrade,
)
from maw.rules.events import Acted
from maw.rules.pool import Pool
from maw.rules.tavern import Tavern


def real_cost(tavern: Tavern, action: Action) -> int:
    match action:
        case Buy():
            return tavern.minion_cost
        case Refresh():
            return tavern.refresh_cost
        case Upgrade():
            return tavern.upgrade_cost
        case HeroPower():
            return tavern.hero.power_cost
    return 0


def perform(tavern: Tavern, pool: Pool, action: TavernAction) -> Acted:
    match action:
        case Buy():
            slot = _shop_slot(tavern, action)
            bought = recruit.buy(tavern, pool, slot)
            return Acted(f"Bought {bought.card.name}", bought_from=slot)
        case Play(instance_id, hand_slot, board_slot, target_id):
            if instance_id is None:
                assert hand_slot is not None
                instance_id = recruit.hand_id_at(tavern, hand_slot)
            recruit.play(tavern, pool, instance_id, board_slot, target_id)
            return Acted("Played a minion")
        case Sell(instance_id):
            recruit.sell(tavern, pool, instance_id)
            return Acted("Sold a minion")
        case Move(instance_id, board_slot):
            recruit.move(tavern, pool, instance_id, board_slot)
            return Acted("Moved a minion")
        case Refresh():
            recruit.refresh(tavern, pool)
            return Acted("Refreshed the shop")
        case Upgrade():
            recruit.upgrade(tavern, pool)
            return Acted(f"Upgraded the tavern to tier {tavern.tier}")
        case Freeze(shop_slot, frozen):
            recruit.freeze(tavern, pool, shop_slot, frozen)
            return Acted("Changed what is frozen" if tavern.shop_frozen else "Nothing is frozen")
        case HeroPower(target_id):
            recruit.use_power(tavern, pool, target_id)
            return Acted(f"Used the power of {tavern.hero.name}")
        case DiscoverChoice(offer_id, card_id):
            recruit.discover(tavern, pool, offer_id, card_id)
            return Acted(f"Discovered {CARDS[card_id].name}")
        case ChooseOne(option):
            return Acted(f"Chose {option}", chosen_for=recruit.choose_one(tavern, pool, option))


def _shop_slot(tavern: Tavern, buy: Buy) -> int:
    """Raises STATE_MISMATCH unless the card there is all that the buyer says it is."""
    if buy.shop_slot is not None and not 0 <= buy.shop_slot < len(tavern.shop):
        return buy.shop_slot  # A shop never shrinks, so this is a mistake and not old news.
    if buy.expected_card_id is None and buy.expected_id is None:
        if buy.shop_slot is None:
            assert buy.card_id is not None
            return recruit.shop_slot_of(tavern, buy.card_id)
        if buy.card_id is None:
            return buy.shop_slot
    for slot, minion in enumerate(tavern.shop):
        if (
            minion is not None
            and buy.shop_slot in (None, slot)
            and buy.card_id in (None, minion.card_id)
            and buy.expected_card_id in (None, minion.card_id)
            and buy.expected_id in (None, minion.id)
        ):
            return slot
    raise Refusal(
        "STATE_MISMATCH", "That card is no longer there. Choose again from the new state."
    )
