"""A player's turn in the tavern.

Each action checks first, in the order of the protocol's error codes, and changes things only then.
So one that raises `Refusal` has changed nothing.
"""

from gamehall import Refusal
from maw.rules.army import Aftermath
from maw.rules.card import TOP_TIER, end_of_turn, start_of_turn
from maw.rules.cards import CARDS
from maw.rules.effects import Option, choice_of
from maw.rules.minion import BOARD_SLOTS, DIED_LAST_FIGHT, FROZEN, LENT_REBORN, Minion
from maw.rules.pool import Pool, put_back
from maw.rules.tavern import FIRST_TURN_GOLD, MOST_GOLD, SELL_PRICE, Offer, Tavern
from maw.rules.tavern_stage import TavernStage

# The turn's edges


def start_turn(tavern: Tavern, pool: Pool, turn: int) -> None:
    tavern.gold = tavern.max_gold = min(FIRST_TURN_GOLD + turn - 1, MOST_GOLD)
    tavern.power_used = False
    if turn > 1:
        tavern.discount += 1
    stage = TavernStage(tavern, pool)
    stage.roll()
    stage.announce(start_of_turn)


def settle_offers(tavern: Tavern, pool: Pool) -> None:
    """Take the first option of each offer, until none is left."""
    while offer := tavern.offer:
        if offer.kind == "discover":
            discover(tavern, pool, offer.id, offer.cards[0])
        else:
            choose_one(tavern, pool, options_of(offer)[0].name)


def end_turn(tavern: Tavern, pool: Pool) -> None:
    TavernStage(tavern, pool).announce(end_of_turn)


def after_fight(tavern: Tavern, pool: Pool, aftermath: Aftermath) -> None:
    stage = TavernStage(tavern, pool)
    for kind, (attack, health) in aftermath.lasting.bonuses.items():
        had_attack, had_health = tavern.lasting.bonuses.get(kind, (0, 0))
        stage.add_bonus(kind, attack - had_attack, health - had_health)
    tavern.lasting = aftermath.lasting
    for minion in stage.minions:
        minion.grow(*aftermath.gains.get(minion.id, (0, 0)))
        minion.flags &= ~(LENT_REBORN | DIED_LAST_FIGHT)
        if minion.id in aftermath.died:
            minion.flags |= DIED_LAST_FIGHT


def retire(tavern: Tavern, pool: Pool) -> None:
    """Give all of a dead player's cards back to the pool."""
    for minion in tavern.everything():
        put_back(pool, minion)
    for offer in tavern.offers:
        for card_id in offer.cards:
            pool[card_id] += 1
    tavern.shop, tavern.hand, tavern.offers = [], [], []
    tavern.board = [None] * BOARD_SLOTS


# The shop


def shop_slot_of(tavern: Tavern, card_id: str) -> int:
    for slot, minion in enumerate(tavern.shop):
        if minion and minion.card_id == card_id:
            return slot
    raise Refusal("INVALID_CHOICE", "Your shop has no card with that card_id.")


def buy(tavern: Tavern, pool: Pool, slot: int) -> Minion:
    """Returns the card as it was bought. It may have gone into a triple since."""
    minion = _on_sale(tavern, slot)
    tavern.need_gold(tavern.minion_cost)
    tavern.need_hand_room()
    tavern.gold -= tavern.minion_cost
    tavern.shop[slot] = None
    minion.flags &= ~FROZEN
    TavernStage(tavern, pool).add_to_hand(minion)
    return minion


def sell(tavern: Tavern, pool: Pool, instance_id: str) -> None:
    minion = tavern.owned(instance_id)
    tavern.remove(minion)
    put_back(pool, minion)
    tavern.gold = min(tavern.gold + SELL_PRICE, MOST_GOLD)


def refresh(tavern: Tavern, pool: Pool) -> None:
    stage = TavernStage(tavern, pool)
    tavern.need_gold(tavern.refresh_cost)
    if all(minion.frozen for minion in tavern.shop if minion):
        if all(tavern.shop):
            raise Refusal(
                "SHOP_IS_FROZEN", "Every card in your shop is frozen. Unfreeze one first."
            )
        if not any(stage.pool_has(tiers) for _, tiers in tavern.level.columns):
            raise Refusal("POOL_EMPTY", "The pool has no card left that your tavern may show.")
    tavern.gold -= tavern.refresh_cost
    stage.roll()


def freeze(tavern: Tavern, pool: Pool, slot: int | None = None, frozen: bool | None = None) -> None:
    minions = list(filter(None, tavern.shop)) if slot is None else [_on_sale(tavern, slot)]
    if frozen is None:
        frozen = not any(minion.frozen for minion in minions)
    for minion in minions:
        minion.flags = minion.flags | FROZEN if frozen else minion.flags & ~FROZEN


def upgrade(tavern: Tavern, pool: Pool) -> None:
    # With no upgrade to pay for, a lack of gold would be the wrong thing to tell the player.
    if tavern.tier == TOP_TIER:
        raise Refusal("MAX_TIER", f"Your tavern is at tier {TOP_TIER}, the highest there is.")
    tavern.need_gold(tavern.upgrade_cost)
    tavern.gold -= tavern.upgrade_cost
    tavern.tier += 1
    tavern.discount = 0
    tavern.shop += [None] * (tavern.level.shop_slots - len(tavern.shop))


def _on_sale(tavern: Tavern, slot: int) -> Minion:
    if not 0 <= slot < len(tavern.shop):
        raise Refusal("ERR_INVALID_SLOT", f"Your shop's slots are 0 to {len(tavern.shop) - 1}.")
    if minion := tavern.shop[slot]:
        return minion
    raise Refusal("ERR_INVALID_SLOT", f"Shop slot {slot} is empty. Pick another, or refresh.")


# The hand and the board


def hand_id_at(tavern: Tavern, index: int) -> str:
    if not 0 <= index < len(tavern.hand):
        message = f"That hand slot is empty: you hold {len(tavern.hand)}, counted from 0."
        raise Refusal("ERR_INVALID_SLOT", message)
    return tavern.hand[index].id


def play(
    tavern: Tavern,
    pool: Pool,
    instance_id: str,
    slot: int | None = None,
    target_id: str | None = None,
) -> None:
    board = tavern.board
    full = all(board)
    if slot is not None and not full:
        _check_board_slot(slot)
        if board[slot]:
            raise Refusal("ERR_INVALID_SLOT", f"Board slot {slot} is taken. Pick a free one.")
    minion = tavern.owned(instance_id)
    if minion in board:
        raise Refusal("UNKNOWN_INSTANCE", f"{minion.card.name} is on your board, not in your hand.")
    target = _battlecry_target(tavern, minion, target_id)
    if full:
        message = f"Your board holds {BOARD_SLOTS} minions at most. Sell one first."
        raise Refusal("BOARD_IS_FULL", message)
    tavern.remove(minion)
    TavernStage(tavern, pool).play(minion, board.index(None) if slot is None else slot, target)


def move(tavern: Tavern, pool: Pool, instance_id: str, slot: int) -> None:
    _check_board_slot(slot)
    board = tavern.board
    minion = tavern.owned(instance_id)
    if minion not in board:
        raise Refusal("UNKNOWN_INSTANCE", f"{minion.card.name} is in your hand. Play it first.")
    origin = board.index(minion)
    board[origin], board[slot] = board[slot], minion


def _check_board_slot(slot: int) -> None:
    if not 0 <= slot < BOARD_SLOTS:
        raise Refusal("ERR_INVALID_SLOT", f"The board's slots are 0 to {BOARD_SLOTS - 1}.")


def _battlecry_target(tavern: Tavern, minion: Minion, target_id: str | None) -> Minion:
    choice = choice_of(minion.card)
    if choice is None or target_id is None or target_id == minion.id:
        return minion
    target = tavern.target(target_id)
    if choice.tribe not in target.card.kinds:
        raise Refusal("NO_TARGET", f"{target.card.name} is no {choice.tribe}. Pick one that is.")
    return target


# The hero


def use_power(tavern: Tavern, pool: Pool, target_id: str | None = None) -> None:
    hero = tavern.hero
    if hero.power is None:
        raise Refusal("NO_TARGET", f"{hero.name}'s power is passive: it is always at work.")

    def pay() -> None:
        tavern.need_gold(hero.power_cost)
        if tavern.power_used:
            raise Refusal("HERO_POWER_USED", "You have used your power. It is back next turn.")
        tavern.gold -= hero.power_cost
        tavern.power_used = True

    hero.power(TavernStage(tavern, pool), target_id, pay)


# Offers


def discover(tavern: Tavern, pool: Pool, offer_id: str | None, card_id: str) -> None:
    offer = tavern.offer
    if offer is None or offer.kind != "discover":
        raise Refusal("INVALID_CHOICE", "You have no discover offer open.")
    if offer_id not in (None, offer.id):
        raise Refusal("INVALID_CHOICE", f"The open offer's request_id is {offer.id}.")
    if card_id not in offer.cards:
        raise Refusal("INVALID_CHOICE", f"Choose one of {', '.join(offer.cards)}.")
    for other in offer.cards:
        if other != card_id:
            pool[other] += 1
    stage = TavernStage(tavern, pool)
    stage.close_offer()
    stage.add_to_hand(tavern.mint(card_id))


def choose_one(tavern: Tavern, pool: Pool, name: str) -> str:
    """Returns the instance id of the minion that gained by it."""
    offer = tavern.offer
    if offer is None or offer.kind != "choose_one":
        raise Refusal("INVALID_CHOICE", "You have no choose-one offer open.")
    options = {option.name: option for option in options_of(offer)}
    if name not in options:
        raise Refusal("INVALID_CHOICE", f"Choose one of {', '.join(options)}.")
    option, target = options[name], tavern.target(offer.target_id)
    target.grow(option.attack * offer.times, option.health * offer.times)
    target.flags |= option.keyword
    TavernStage(tavern, pool).close_offer()
    return target.id


def options_of(offer: Offer) -> tuple[Option, ...]:
    choice = choice_of(CARDS[offer.source])
    return choice.options if choice else ()
