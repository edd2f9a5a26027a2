"""The combat engine. Matches, the bot and the calculator all fight through `_resolve`."""

from collections.abc import Iterator

import attrs

from maw.rules.army import Aftermath, Army
from maw.rules.card import (
    DIVINE_SHIELD,
    REBORN,
    TAUNT,
    WINDFURY,
    after_attack,
    deathrattle,
    start_of_combat,
)
from maw.rules.combat_log import SideLog
from maw.rules.payloads import Payload, Survivor
from maw.rules.pcg import Pcg64
from maw.rules.side import Fighter, Lineup, Side

MOST_ATTACKS = 500
MOST_HAPPENINGS = 2_000

_BEATS = frozenset({"attack_start", "minion_died", "summon", "reborn_spawn"})


@attrs.frozen
class Fight:
    """A fight that is over, with its log. The dicts go by player id."""

    armies: tuple[Army, Army]
    seed: int
    first_attacker: str
    winner: str | None
    loser: str | None
    damage: int
    events: list[Payload]
    survivors: dict[str, list[Survivor]]
    aftermath: dict[str, Aftermath]

    @property
    def beats(self) -> int:
        """The attacks, deaths and summons, which set how long the log takes to play."""
        return sum(event["kind"] in _BEATS for event in self.events)


def fight(a: Army, b: Army, seed: int, coin_winner: str | None = None) -> Fight:
    """Fight once, with a log. `coin_winner` overrules the coin, if one is tossed."""
    chance = Pcg64(seed)
    events: list[Payload] = []
    logs = SideLog(a.player_id, events), SideLog(b.player_id, events)
    sides = Side(Lineup.of(a), chance, logs[0]), Side(Lineup.of(b), chance, logs[1])
    first, second = _order(*sides)
    if coin_winner == second.army.player_id and len(first.minions) == len(second.minions):
        first, second = second, first

    winner = loser = None
    damage = _resolve(first, second)
    if damage:
        winner, loser = (first.army, second.army) if damage > 0 else (second.army, first.army)
    damage = 0 if loser and loser.ghost else abs(damage)
    winner_id = winner.player_id if winner else None
    events.append({"kind": "combat_end", "winner": winner_id, "damage_to_hero": damage})
    return Fight(
        armies=(a, b),
        seed=seed,
        first_attacker=first.army.player_id,
        winner=winner_id,
        loser=loser.player_id if loser else None,
        damage=damage,
        events=events,
        survivors={side.army.player_id: list(map(_survivor, side.minions)) for side in sides},
        aftermath={
            log.player_id: Aftermath(side.lasting, frozenset(log.dead), log.gains)
            for side, log in zip(sides, logs, strict=True)
        },
    )


def outcomes(a: Army, b: Army, seed: int) -> Iterator[tuple[int, int]]:
    """Fight again and again with no log, on one stream.

    Each item is the damage that `a` deals (negative if it loses, 0 for a tie), and the number
    of deaths, triggers and summons, as a measure of the work done.
    """
    chance = Pcg64(seed)
    lineup_a, lineup_b = Lineup.of(a), Lineup.of(b)
    while True:
        side_a = Side(lineup_a, chance)
        first, second = _order(side_a, Side(lineup_b, chance))
        damage = _resolve(first, second)
        yield damage if first is side_a else -damage, first.happenings + second.happenings


def _order(a: Side, b: Side) -> tuple[Side, Side]:
    lead = len(a.minions) - len(b.minions)
    return (a, b) if lead > 0 or (lead == 0 and a.chance.below(2) == 0) else (b, a)


def _resolve(first: Side, second: Side) -> int:
    """Returns the damage that `first` deals: negative if it loses, 0 for a tie."""
    first.happenings += first.announce(start_of_combat)
    second.happenings += second.announce(start_of_combat)
    side, enemy = first, second
    attacks = 0
    enemy_passed = False
    again = None  # a Windfury attacker that is owed its second attack
    while side.minions and enemy.minions:
        if attacks >= MOST_ATTACKS or side.happenings + enemy.happenings >= MOST_HAPPENINGS:
            return 0
        attacker = again or side.next_attacker()
        if attacker is not None:
            attacks += 1
            _attack(side, attacker, enemy)
            if attacker.flags & WINDFURY and again is None and attacker.health > 0:
                again = attacker
                continue
        elif enemy_passed:
            return 0
        enemy_passed = attacker is None
        again = None
        side, enemy = enemy, side
    return _damage(first) - _damage(second)


def _attack(side: Side, attacker: Fighter, enemy: Side) -> None:
    targets = [fighter for fighter in enemy.minions if fighter.flags & TAUNT] or enemy.minions
    target = targets[side.chance.below(len(targets))]
    if side.log and enemy.log:
        side.log.attack(attacker, enemy.log, target)

    dealt, taken = attacker.attack, target.attack
    if target.flags & DIVINE_SHIELD:
        dealt = _absorb(enemy, target)
    if attacker.flags & DIVINE_SHIELD and taken:
        taken = _absorb(side, attacker)
    target.health -= dealt
    attacker.health -= taken
    if side.log and enemy.log:
        side.log.damage(attacker, taken, enemy.log, target, dealt)

    abilities = attacker.card.abilities
    if after_attack in abilities:
        side.happenings += 1
        side.run(abilities[after_attack], attacker, attacker)

    attacker_died, target_died = attacker.health <= 0, target.health <= 0
    if attacker_died:
        side.remove(attacker)
    if target_died:
        enemy.remove(target)
    if attacker_died and deathrattle in abilities:
        side.run_deathrattle(attacker, dead=True)
    if target_died and deathrattle in target.card.abilities:
        enemy.run_deathrattle(target, dead=True)
    if attacker_died and attacker.flags & REBORN:
        side.revive(attacker)
    if target_died and target.flags & REBORN:
        enemy.revive(target)


def _absorb(side: Side, shielded: Fighter) -> int:
    shielded.flags &= ~DIVINE_SHIELD
    if side.log:
        side.log.shield_popped(shielded)
    return 0


def _damage(side: Side) -> int:
    if not side.minions:
        return 0
    return side.army.tavern_tier + sum([fighter.card.sim_tier for fighter in side.minions])


def _survivor(fighter: Fighter) -> Survivor:
    return {
        "instance_id": fighter.id,
        "card_id": fighter.card_id,
        "attack": fighter.attack,
        "health": fighter.health,
    }
