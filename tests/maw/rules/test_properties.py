"""What holds for any boards and any actions, tried on seeded random ones."""

import copy
import random
from collections import Counter

import pytest

from gamehall import Refusal
from maw.calculator.armies import read_army
from maw.fights import combat_result, combat_start
from maw.rules.card import KEYWORDS
from maw.rules.cards import CARDS
from maw.rules.combat import fight, outcomes
from maw.rules.heroes import HEROES
from maw.rules.pool import full_pool
from tests.maw.log_reader import read_log
from tests.maw.rules.scenes import Player, cards_add_up


def random_army(player_id, dice):
    board = [
        {
            "card_id": dice.choice(list(CARDS)),
            "slot": slot,
            "attack": dice.randint(0, 9),
            "health": dice.randint(1, 15),
            "golden": dice.random() < 0.25,
            "keywords": [name for name in KEYWORDS if dice.random() < 0.2],
        }
        for slot in dice.sample(range(7), dice.choice([0, 2, 4, 5, 6, 7, 7]))
    ]
    player = {
        "tavern_tier": dice.randint(1, 4),
        "bonuses": {"Undead": {"attack": dice.randint(0, 2)}, "Beetle": {"health": 1}},
        "deaths": {"Eternal Knight": dice.randint(0, 3)},
    }
    return read_army(player_id, board, player)


def random_fight(seed):
    dice = random.Random(seed)
    return fight(random_army("p1", dice), random_army("p2", dice), seed)


def test_a_reader_with_no_rules_ends_with_the_survivors():
    kinds = set()
    for seed in range(2_000):
        fought = random_fight(seed)
        survivors = read_log(combat_start("", fought), fought.events)
        assert survivors == combat_result("", fought)["survivors"], seed
        kinds.update(event["kind"] for event in fought.events)
    assert len(kinds) == 13, "every kind of event came up"


def test_a_fight_goes_the_same_way_without_a_log_and_leaves_its_armies_alone():
    for seed in range(1_000):
        dice = random.Random(seed)
        armies = random_army("p1", dice), random_army("p2", dice)
        before = copy.deepcopy(armies)
        fought = fight(*armies, seed)
        damage, _ = next(outcomes(*armies, seed))
        assert damage == (fought.damage if fought.winner == "p1" else -fought.damage), seed
        assert armies == before


def random_action(player, dice):
    tavern = player.tavern
    slot = dice.randint(-1, 7)
    ids = [minion.id for minion in tavern.everything()] + ["nobody"]
    if tavern.offer:
        return dice.choice(
            [
                ("discover", None, dice.choice([*tavern.offer.cards, "KAR_005"])),
                ("choose_one", dice.choice(["reborn", "windfury", "neither"])),
            ]
        )
    held = dice.choice([minion.id for minion in tavern.hand] or ids)
    return dice.choice(
        [
            *[("buy", dice.randint(-1, 4))] * 5,
            ("play", held),
            ("play", held, slot, dice.choice(ids)),
            ("sell", dice.choice(ids)),
            ("move", dice.choice(ids), slot),
            ("freeze", dice.choice([None, slot])),
            ("use_power", dice.choice([None, *ids])),
            ("refresh",),
            ("upgrade",),
        ]
    )


@pytest.mark.parametrize("seed", range(4))
def test_cards_add_up_and_refusals_change_nothing_whatever_four_players_do(seed):
    dice, pool, codes = random.Random(seed), full_pool(), Counter()
    players = [Player(hero, pool=pool, seed=(seed, hero.id)) for hero in HEROES.values()]
    for turn in range(1, 25):
        for player in players:
            player.start_turn(turn)
        for player in dice.choices(players, k=80):
            action, *args = random_action(player, dice)
            before = repr((player.tavern, pool))
            try:
                getattr(player, action)(*args)
            except Refusal as refusal:
                codes[refusal.code] += 1
                assert repr((player.tavern, pool)) == before
            tavern = player.tavern
            plain = Counter(m.card_id for m in (*tavern.board, *tavern.hand) if m and m.copies == 1)
            assert max(plain.values(), default=0) < 3
            assert len(tavern.hand) <= 10
            assert 0 <= tavern.gold <= 10
            assert cards_add_up(*players)
        for player in players:
            player.settle_offers()
            player.end_turn()
            player.fights("Imp Mama", "Rat Pack")
    assert len(codes) >= 6
    for player in players:
        player.retire()
    assert pool == full_pool()
