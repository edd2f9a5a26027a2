"""The finite stock of cards that a match's players share."""

from collections.abc import Collection, Sequence

from gamehall import Chance
from maw.rules.card import COPIES_BY_TIER
from maw.rules.cards import MINIONS
from maw.rules.minion import Minion

type Pool = dict[str, int]
"""The copies left, by card id."""

type Column = tuple[int, tuple[int, ...]]
"""A chance in percent, and the tiers that share it."""

_IDS_BY_TIER = {
    tier: [card.id for card in MINIONS if card.sim_tier == tier] for tier in COPIES_BY_TIER
}


def full_pool() -> Pool:
    return {card.id: card.copies for card in MINIONS}


def in_stock(pool: Pool, tiers: Sequence[int], but: Collection[str] = ()) -> list[str]:
    return [id for tier in tiers for id in _IDS_BY_TIER[tier] if pool.get(id) and id not in but]


def draw(pool: Pool, chance: Chance, card_ids: Sequence[str]) -> str:
    """Take out one of the copies left of these cards, each copy as likely as any other."""
    card_id = card_ids[_weighted(chance, [pool[id] for id in card_ids])]
    pool[card_id] -= 1
    return card_id


def draw_by_odds(pool: Pool, chance: Chance, columns: Sequence[Column]) -> str | None:
    """Pick a column that still has cards, then a copy in it."""
    stocked = [(odds, ids) for odds, tiers in columns if (ids := in_stock(pool, tiers))]
    if not stocked:
        return None
    _, card_ids = stocked[_weighted(chance, [odds for odds, _ in stocked])]
    return draw(pool, chance, card_ids)


def put_back(pool: Pool, minion: Minion) -> None:
    if copies := minion.copies:
        pool[minion.card_id] += copies


def _weighted(chance: Chance, weights: Sequence[int]) -> int:
    point = chance.below(sum(weights))
    index = 0
    while (point := point - weights[index]) >= 0:
        index += 1
    return index
