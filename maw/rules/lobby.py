"""Filling the four seats, and choosing heroes."""

from math import inf

from gamehall import Refusal
from maw.rules import timer
from maw.rules.commands import Arrive
from maw.rules.events import Acted, Event, SeatsChanged
from maw.rules.heroes import HEROES
from maw.rules.match import SEAT_IDS, Match, Outlook, Pace, Phase, Seat
from maw.rules.tavern import Tavern

PRIVATE_HOLD_SECONDS = 120.0
PUBLIC_HOLD_SECONDS = 15.0
"""Only after a restart: the server dropped those players, they did not drop out."""
WAIT_FOR_PEOPLE_SECONDS = 30.0

_OWN_HEROES = dict(zip(SEAT_IDS, HEROES, strict=True))
_BOT_NAMES = dict(zip(SEAT_IDS, ("Gristle", "Marrow", "Tusk", "Gullet"), strict=True))


def arrive(match: Match, arrival: Arrive, pace: Pace, now: float) -> list[Event]:
    if match.phase is not Phase.LOBBY:
        raise Refusal("ROOM_FULL", "That room's match is in play. Watch it, or pick another code.")
    match.seats = [seat for seat in match.seats if seat.who != arrival.formerly]
    is_first = not match.people
    if is_first:
        match.seats.clear()
    _seat(match, arrival.who, arrival.name, now)
    for _ in range(arrival.bots if is_first else 0):
        _seat(match, None, None, now)
    return [SeatsChanged(), *start_if_full(match, pace, now)]


def bot_wait(match: Match, seat: Seat, now: float) -> float:
    """How long until this player may add a bot."""
    return max(0.0, seat.seated_at + WAIT_FOR_PEOPLE_SECONDS - now) if match.is_public else 0.0


def add_bot(match: Match, pace: Pace, now: float) -> list[Event]:
    bot = _seat(match, None, None, now)
    return [Acted(f"Added {bot.name}"), SeatsChanged(), *start_if_full(match, pace, now)]


def unseat(match: Match, *whos: str | None) -> list[Event]:
    staying = [seat for seat in match.seats if seat.who not in whos]
    if len(staying) == len(match.seats):
        return []
    match.seats = staying if any(not seat.is_bot for seat in staying) else []
    return [SeatsChanged()]


def hold(match: Match, seat: Seat, now: float) -> None:
    seat.held_until = now + (PUBLIC_HOLD_SECONDS if match.is_public else PRIVATE_HOLD_SECONDS)


def first_hold_ends(match: Match) -> float:
    return min((s.held_until for s in match.seats if s.held_until is not None), default=inf)


def end_holds(match: Match, now: float) -> list[Event]:
    ended = (s.who for s in match.seats if s.held_until is not None and s.held_until <= now)
    return unseat(match, *ended)


def start_if_full(match: Match, pace: Pace, now: float) -> list[Event]:
    """Friends may start without one of them. Strangers are never given an empty chair."""
    if len(match.seats) < len(SEAT_IDS):
        return []
    if match.is_public and not all(seat.connected for seat in match.seats):
        return []
    for seat in match.seats:
        seat.held_until = None
        seat.version += 1
    return [timer.begin(match, Phase.HERO_SELECT, pace.hero_seconds, now)]


def select_hero(match: Match, seat: Seat, card_id: str) -> Event:
    if card_id not in HEROES:
        raise Refusal("INVALID_CHOICE", f"There is no such hero. Pick from {', '.join(HEROES)}.")
    name = HEROES[card_id].name
    if card_id not in _free_heroes(match, seat):
        raise Refusal("HERO_TAKEN", f"Another player has chosen {name}. Pick another hero.")
    _give_hero(seat, card_id)
    return Acted(f"Chose {name}")


def deal_heroes(match: Match) -> None:
    """For those who did not choose. Own heroes go out first, so that nobody else is dealt one."""
    for seat in match.seats:
        if not seat.hero_chosen and _OWN_HEROES[seat.id] in _free_heroes(match, seat):
            _give_hero(seat, _OWN_HEROES[seat.id])
    for seat in match.seats:
        if not seat.hero_chosen:
            _give_hero(seat, _free_heroes(match, seat)[0])


def _free_heroes(match: Match, chooser: Seat) -> list[str]:
    taken = {s.tavern.hero_id for s in match.seats if s.hero_chosen and s is not chooser}
    return [hero_id for hero_id in HEROES if hero_id not in taken]


def _give_hero(seat: Seat, hero_id: str) -> None:
    seat.tavern.hero_id = hero_id
    seat.hero_chosen = True
    seat.outlook = Outlook.of(seat.tavern)
    seat.version += 1


def _seat(match: Match, who: str | None, name: str | None, now: float) -> Seat:
    """Seat a person, or with no `who` a bot."""
    if len(match.seats) == len(SEAT_IDS):
        match.seats.remove(next(seat for seat in match.seats if not seat.connected))
    taken = {seat.id for seat in match.seats}
    player_id = next(free for free in SEAT_IDS if free not in taken)
    tavern = Tavern.new(_OWN_HEROES[player_id], match.secret.stream(f"tavern {player_id}"))
    seat = Seat(
        id=player_id,
        who=who or f"bot {player_id}",
        name=(name or f"Player {player_id[1]}") if who else _BOT_NAMES[player_id],
        is_bot=who is None,
        seated_at=now,
        tavern=tavern,
        outlook=Outlook.of(tavern),
        army=tavern.army(player_id),
    )
    match.seats.insert(SEAT_IDS.index(player_id), seat)
    return seat
