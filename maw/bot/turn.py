"""The bot's next action.

A turn always ends. Buying, refreshing, upgrading and powers use up gold, which only selling
brings back, at a loss. Cards go only from shop to hand to board to pool. Freezing and moving each
head for a state that does not depend on how things stand.
"""

from typing import Any

import attrs

from maw.bot.appraisal import battlecry_worth, worth
from maw.bot.ordering import best_order
from maw.bot.sight import Json, Sight, army_of
from maw.rules.card import KEYWORDS, REBORN, TOP_TIER
from maw.rules.cards import CARDS
from maw.rules.effects import choice_of
from maw.rules.heroes import HEROES, SYLVANAS
from maw.rules.minion import BOARD_SLOTS, Minion
from maw.rules.tavern import HAND_SIZE, SELL_PRICE

type Request = dict[str, Any]

_UPGRADE_FROM_TURN = {1: 2, 2: 5, 3: 7}
_DANGER_HEALTH = 12
_TWIN_WORTH = (0.0, 3.0, 25.0)
"""What one and two matching copies add: the hope of a triple, and a triple with its discover."""
_WORTH_BUYING = 2.0
_MOST_SPARES = 3


def choose(view: Json, offer: Json | None = None, refused: bool = False) -> Request:
    """The next request, given a `FULL_GAME_STATE` and the open offer's message.

    `refused` says that the last one was turned down. No view shows the pool, so only that can
    tell the bot to leave the pool alone.
    """
    if view["phase"] == "hero_select":
        return _select_hero(view)
    sight = Sight.of(view)
    if offer is not None:
        return _answer(sight, offer)
    return (
        _play(sight)
        or _buy(sight, at_least=_TWIN_WORTH[2])
        or _upgrade(sight, view["turn"])
        or (None if refused else _use_power(sight, spare_gold_only=True))
        or _buy(sight, at_least=_WORTH_BUYING)
        or (None if refused else _use_power(sight, spare_gold_only=False) or _refresh(sight))
        or _freeze(sight)
        or _move(sight)
        or _request("READY")
    )


def _request(action: str, **payload: object) -> Request:
    return {"action": action, "payload": payload}


def _select_hero(view: Json) -> Request:
    me, *others = view["players"]
    taken = {other["hero"]["card_id"] for other in others if other["hero_chosen"]}
    free = (card_id for card_id in (me["hero"]["card_id"], *HEROES) if card_id not in taken)
    return _request("SELECT_HERO", card_id=next(free))


def _answer(sight: Sight, offer: Json) -> Request:
    if offer["type"] == "discover_offer":
        options = (
            Minion("", one["card_id"], one["attack"], one["health"], CARDS[one["card_id"]].flags)
            for one in offer["options"]
        )
        best = max(options, key=lambda minion: _appeal(sight, minion))
        return _request("DISCOVER_CHOICE", request_id=offer["request_id"], card_id=best.card_id)

    target = next(minion for minion in sight.board if minion.id == offer["target_id"])

    def worth_with(option: Json) -> float:
        gifted = attrs.evolve(target, flags=target.flags | KEYWORDS[option["keyword"]])
        gifted.grow(option["attack"], option["health"])
        return worth(gifted, sight.others(target))

    return _request("CHOOSE_ONE", option=max(offer["options"], key=worth_with)["option"])


def _appeal(sight: Sight, minion: Minion) -> float:
    """Of a card that is not on the board yet."""
    points = worth(minion, sight.board) + battlecry_worth(minion, sight.board)
    return points + _TWIN_WORTH[min(sight.twins(minion), 2)]


def _weakest(sight: Sight) -> tuple[float, Minion | None]:
    """What the board must give up to take one more."""
    if len(sight.board) < BOARD_SLOTS:
        return 0.0, None
    costs = [
        (worth(minion, sight.others(minion)) + _TWIN_WORTH[min(sight.twins(minion), 1)], minion)
        for minion in sight.board
    ]
    return min(costs, key=lambda cost: cost[0])


def _play(sight: Sight) -> Request | None:
    if not sight.hand:
        return None
    best = max(sight.hand, key=lambda minion: _appeal(sight, minion))
    cost, weakest = _weakest(sight)
    if weakest is None:
        return _request("PLAY_MINION", instance_id=best.id, **_aim(sight, best))
    if _appeal(sight, best) > cost:
        return _request("SELL_MINION", instance_id=weakest.id)
    for minion in sight.hand:
        if not sight.twins(minion) or len(sight.hand) > _MOST_SPARES:
            return _request("SELL_MINION", instance_id=minion.id)
    return None


def _aim(sight: Sight, minion: Minion) -> dict[str, str]:
    choice = choice_of(minion.card)
    targets = [other for other in sight.board if choice and choice.tribe in other.card.kinds]
    if not targets:
        return {}
    return {"target_id": max(targets, key=lambda target: _reborn_gain(sight, target)).id}


def _reborn_gain(sight: Sight, minion: Minion) -> float:
    if minion.flags & REBORN:
        return 0.0
    card = minion.card
    returned = Minion("", card.id, minion.base_attack, 1, card.flags & ~REBORN, minion.golden)
    return worth(returned, sight.others(minion))


def _buy(sight: Sight, at_least: float) -> Request | None:
    if not sight.shop or len(sight.hand) >= HAND_SIZE:
        return None
    shortfall = sight.player["minion_cost"] - sight.player["gold"]
    if shortfall > SELL_PRICE:
        return None
    cost, weakest = _weakest(sight)

    def gain(slot: int) -> float:
        minion = sight.shop[slot]
        twins = sight.twins(minion)
        if twins == 2:
            return _appeal(sight, minion)
        return max(_appeal(sight, minion) - cost, _TWIN_WORTH[min(twins, 1)])

    best = max(sight.shop, key=gain)
    if gain(best) < at_least:
        return None
    if shortfall <= 0:
        return _request("BUY_MINION", shop_slot=best)
    # The minion that would make way anyway can pay the last coin.
    wanted = sight.shop[best]
    if weakest and weakest.card_id != wanted.card_id and _appeal(sight, wanted) > cost + at_least:
        return _request("SELL_MINION", instance_id=weakest.id)
    return None


def _upgrade(sight: Sight, turn: int) -> Request | None:
    player = sight.player
    tier = player["tavern_tier"]
    if tier == TOP_TIER or player["gold"] < player["upgrade_cost"]:
        return None
    if turn < _UPGRADE_FROM_TURN[tier] or player["health"] <= _DANGER_HEALTH:
        return None
    return _request("UPGRADE_TAVERN")


def _use_power(sight: Sight, *, spare_gold_only: bool) -> Request | None:
    player = sight.player
    hero = HEROES[player["hero"]["card_id"]]
    if hero.passive or player["hero"]["hero_power_used"] or player["gold"] < hero.power_cost:
        return None
    fallen = sum(minion.died_last_fight for minion in sight.board)
    pressing = hero is SYLVANAS and fallen > 1
    if (
        spare_gold_only
        and not pressing
        and player["gold"] % player["minion_cost"] < hero.power_cost
    ):
        return None
    if hero.needs_target:
        targets = [minion for minion in sight.board if not minion.flags & REBORN]
        if spare_gold_only or not targets:
            return None
        target = max(targets, key=lambda minion: _reborn_gain(sight, minion))
        return _request("HERO_POWER", target_id=target.id)
    usable = fallen if hero is SYLVANAS else len(sight.hand) < HAND_SIZE
    return _request("HERO_POWER") if usable else None


def _refresh(sight: Sight) -> Request | None:
    """With too little gold left to buy, a refresh may still find a third copy to freeze."""
    player = sight.player
    if player["gold"] < player["refresh_cost"]:
        return None
    if all(card and card["frozen"] for card in player["shop"]):
        return None
    return _freeze(sight) or _request("REFRESH")


def _freeze(sight: Sight) -> Request | None:
    for slot, minion in sight.shop.items():
        wanted = sight.twins(minion) == 2
        if minion.frozen != wanted:
            return _request("FREEZE", shop_slot=slot, frozen=wanted)
    return None


def _move(sight: Sight) -> Request | None:
    order = best_order(sight.army, army_of(sight.rival) if sight.rival else None)
    slots = [slot for slot, minion in enumerate(sight.army.board) if minion]
    for slot, standing, wanted in zip(slots, sight.board, order, strict=True):
        if standing is not wanted:
            return _request("MOVE_MINION", instance_id=wanted.id, target_board_slot=slot)
    return None
