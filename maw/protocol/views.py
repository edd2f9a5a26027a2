"""What one viewer may know of a match. Each view is built up from what is allowed."""

from functools import cache
from typing import Any, cast

from maw.protocol.messages import (
    BoardCard,
    ChooseOneOffer,
    DiscoverOffer,
    FullGameState,
    GameOver,
    HandCard,
    LastCombat,
    LeaderboardUpdate,
    LobbyNotice,
    PhaseName,
    PlayerView,
    ShopCard,
)
from maw.rules import lobby
from maw.rules.catalogue import catalogue
from maw.rules.match import SEAT_IDS, Match, Outlook, Phase, Seat
from maw.rules.minion import Minion, auras
from maw.rules.offers import offer_fields
from maw.rules.pairing import next_opponents
from maw.rules.referee import phase_for
from maw.rules.tavern import audit
from maw.rules.timer import timer_ms


def full_state(match: Match, viewer: Seat | None, now: float) -> FullGameState:
    """For a player, or with no `viewer` for a spectator."""
    opponents = next_opponents(match)
    players = [own_view(viewer, opponents)] if viewer else []
    players += [public_view(seat, opponents) for seat in match.seats if seat is not viewer]
    return state_of(match, viewer, players, now)


def state_of(
    match: Match, viewer: Seat | None, players: list[PlayerView], now: float
) -> FullGameState:
    """`full_state`, from views that are at hand."""
    phase, turn = phase_for(match, viewer)
    left = timer_ms(match, now)
    state: FullGameState = {
        "type": "FULL_GAME_STATE",
        "match_id": match.id,
        "you": viewer.id if viewer else None,
        "phase": phase_name(phase),
        "turn": turn,
        "players": [{**player, "timer_ms": left} for player in players],
    }
    if phase is Phase.HERO_SELECT:
        state["heroes"] = catalogue()["heroes"]
    return state


def phase_name(phase: Phase) -> PhaseName:
    return cast("PhaseName", phase.value)


def public_view(
    seat: Seat, opponents: dict[str, str], known_board: list[BoardCard] | None = None
) -> PlayerView:
    """Of the live tavern, only the hero may be read here."""
    view = _player(seat, seat.outlook, opponents)
    view["lasting"] = seat.army.lasting.as_json()
    view["board"] = known_board or _board(seat.army.board, is_own=False)
    return view


def own_view(seat: Seat, opponents: dict[str, str]) -> PlayerView:
    tavern = seat.tavern
    view = _player(seat, Outlook.of(tavern), opponents)
    view["version"] = seat.version
    view["lasting"] = tavern.lasting.as_json()
    view["offer_id"] = tavern.offer.id if tavern.offer else None
    view["board"] = _board(tavern.board, is_own=True)
    view["hand"] = [_hand_card(minion, index) for index, minion in enumerate(tavern.hand)]
    view["shop"] = [
        _shop_card(minion, slot, view["minion_cost"]) if minion else None
        for slot, minion in enumerate(tavern.shop)
    ]
    return view


def open_offer(seat: Seat) -> DiscoverOffer | ChooseOneOffer | None:
    fields = offer_fields(seat.tavern)
    return fields and cast("DiscoverOffer | ChooseOneOffer", {**fields, "player_id": seat.id})


def lobby_notice(match: Match, viewer: Seat | None, now: float) -> LobbyNotice:
    return {
        "type": "server_message",
        "code": "WAITING_FOR_OPPONENT",
        "message": f"Waiting for opponents: {len(match.seats)} of {len(SEAT_IDS)} seats are taken.",
        "seated": [
            {"player_id": s.id, "name": s.name, "is_bot": s.is_bot, "connected": s.connected}
            for s in match.seats
        ],
        "add_bot_in_ms": round(lobby.bot_wait(match, viewer, now) * 1000) if viewer else 0,
    }


def leaderboard(match: Match, health_before: dict[str, int]) -> LeaderboardUpdate:
    opponents = {
        player_id: opponent_id
        for bout in match.bouts
        for player_id, opponent_id in (bout.pairing, bout.pairing[::-1])
        if player_id != bout.ghost
    }
    return {
        "type": "leaderboard_update",
        "match_id": match.id,
        "turn": match.turn,
        "players": [
            {
                "player_id": seat.id,
                "opponent_id": opponents.get(seat.id),
                "delta_health": seat.outlook.health - health_before[seat.id],
                "is_dead": seat.is_dead,
                "tavern_level": seat.outlook.tier,
                "health": seat.outlook.health,
            }
            for seat in match.seats
        ],
    }


def game_over(match: Match, viewer: Seat | None) -> GameOver:
    best_first = sorted(match.seats, key=lambda seat: (seat.place or 0, -seat.outlook.health))
    message: GameOver = {
        "type": "game_over",
        "match_id": match.id,
        "place": viewer.place if viewer else None,
        "winner": None,
        "standings": [
            {
                "player_id": seat.id,
                "name": seat.name,
                "hero": seat.tavern.hero_id,
                "place": seat.place,
                "health": seat.outlook.health,
            }
            for seat in best_first
        ],
    }
    if match.phase is Phase.GAME_OVER:
        message["winner"] = best_first[0].id
        message["card_audit"] = audit(match.pool, [seat.tavern for seat in match.seats])
    return message


def audit_totals(match: Match) -> dict[str, int | bool]:
    """Sums only: in play, each card's own count would show what rivals hold."""
    counts = audit(match.pool, [seat.tavern for seat in match.seats]).values()
    return {
        "expected": sum(count["total"] for count in counts),
        "counted": sum(count["in_pool"] + count["held"] for count in counts),
        "ok": all(count["in_pool"] + count["held"] == count["total"] for count in counts),
    }


def _player(seat: Seat, figures: Outlook, opponents: dict[str, str]) -> PlayerView:
    """The callers add `lasting` and `board`."""
    hero, fought = seat.tavern.hero, seat.last_combat
    view = {
        "player_id": seat.id,
        "name": seat.name,
        "is_bot": seat.is_bot,
        "hero": {
            "card_id": hero.id,
            "name": hero.name,
            "health": figures.health,
            "armor": figures.armor,
            "hero_power_cost": hero.power_cost,
            "hero_power_used": figures.power_used,
        },
        "hero_chosen": seat.hero_chosen,
        "health": figures.health,
        "armor": figures.armor,
        "gold": figures.gold,
        "max_gold": figures.max_gold,
        "tavern_tier": figures.tier,
        "minion_cost": figures.minion_cost,
        "upgrade_cost": figures.upgrade_cost,
        "refresh_cost": figures.refresh_cost,
        "timer_ms": 0,
        "flags": {"shop_frozen": figures.shop_frozen, "ready": seat.ready},
        "version": 0,
        "connected": seat.connected,
        "is_dead": seat.is_dead,
        "place": seat.place,
        "next_opponent": opponents.get(seat.id),
        "last_combat": fought
        and LastCombat(opponent_id=fought.opponent_id, result=fought.result, damage=fought.damage),
        "offer_id": None,
        "hand": [],
        "shop": [],
    }
    return cast("PlayerView", view)


def _card(minion: Minion) -> dict[str, Any]:
    card = _printed(minion.card_id, minion.golden, minion.flags).copy()
    card["instance_id"], card["attack"], card["health"] = minion.id, minion.attack, minion.health
    return card


@cache
def _printed(card_id: str, golden: bool, flags: int) -> dict[str, Any]:
    """All that such minions have in common. Views share its lists, so nothing may change them."""
    minion = Minion("", card_id, 0, 0, flags, golden)
    return {
        "instance_id": minion.id,
        "card_id": card_id,
        "name": minion.card.name,
        "base_attack": minion.base_attack,
        "base_health": minion.base_health,
        "attack": minion.attack,
        "health": minion.health,
        "tier": minion.card.tier,
        "sim_tier": minion.card.sim_tier,
        "is_golden": golden,
        "keywords": minion.keywords,
        "auras": [],
    }


def _shop_card(minion: Minion, slot: int, cost: int) -> ShopCard:
    card = _card(minion)
    card["slot"], card["cost"], card["frozen"] = slot, cost, minion.frozen
    return cast("ShopCard", card)


def _hand_card(minion: Minion, index: int) -> HandCard:
    card = _card(minion)
    card["hand_index"] = index
    return cast("HandCard", card)


def _board(board: list[Minion | None], *, is_own: bool) -> list[BoardCard]:
    cards = []
    for slot, minion in enumerate(board):
        if minion is not None:
            card = _card(minion)
            card["slot"], card["auras"] = slot, auras(board, minion)
            card["has_divine_shield"] = minion.has_divine_shield
            card["reborn_used"] = False  # Only a fight's own copies are ever reborn.
            card["died_last_fight"] = is_own and minion.died_last_fight
            cards.append(card)
    return cast("list[BoardCard]", cards)
