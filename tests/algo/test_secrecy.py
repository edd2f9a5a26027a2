"""Two games that differ only in what a viewer may not know look the same to them, byte for byte."""

from itertools import pairwise

import attrs
import pytest
import trio

from algo import Algo, bot
from algo.client import AlgoClient
from algo.protocol import views
from gamehall import Chance
from tests.algo.rooms import algo_hall, post
from tests.algo.tables import act, dealt, sight

PROBES = [
    ("register", {}),
    ("bot", {"player": 1}),
    ("choose_attacker_card", {"hand_index": 30}),
    *(
        ("attack", {"target_player": player, "target_hand_index": index, "guess": 24})
        for player, index in [(1, 1), (2, 2), (2, 30)]
    ),
]


def plan(num_players, seed, length):
    """Some moves, by player, and the state that they lead to."""
    state, chance, moves = dealt(num_players, seed), Chance.seeded(seed), []
    while len(moves) < length and state.winner is None:
        moves.append((state.turn, bot.casual_move(sight(state)[0], chance)))
        act(state, *moves[-1])
    return moves, state


def other_values(state, viewer):
    """Another deck that fits all that the viewer has seen. Viewer 0 is a spectator."""
    known = {*state.face_up, *(state.hands[viewer - 1] if viewer else ())}
    if viewer == state.turn:
        known.add(state.attacker)
    unknown = [card for card in range(24) if card not in known]
    values, chance = state.values, Chance.seeded(viewer)
    for _ in range(300):
        one, other, tried = chance.pick(unknown), chance.pick(unknown), values.copy()
        tried[one], tried[other] = tried[other], tried[one]
        if (
            tried[one] % 2 == tried[other] % 2
            and all(tried[a] < tried[b] for hand in state.hands for a, b in pairwise(hand))
            and all(tried[card] != guess for card, guess in state.misses)
        ):
            values = tried if tried != state.values else values
    assert values != state.values
    return values


async def all_that_is_seen(viewer, num_players, values, moves):
    class Stacked(Algo):
        def create(self, setup, room_id, chance):
            return attrs.evolve(super().create(setup, room_id, chance), values=values)

    seen = []
    async with algo_hall(Stacked) as (_, endpoint):
        clients = [AlgoClient(endpoint, seed=seat) for seat in range(num_players + 1)]
        me = clients[viewer]
        room = await clients[1].create_room(num_players, turn_seconds=60)

        async def look_everywhere():
            replies = [await post(me, room, *probe) for probe in PROBES]
            assert all(reply.status in (400, 403) for reply in replies)
            for path in "", "?details", "/history":
                address = f"/api/v1/room/{room}{path}"
                replies.append(await endpoint.request("GET", address, headers=me.headers))
            seen.extend((reply.status, reply.body) for reply in replies)
            async with me.events(room, details=True) as reconnected:
                seen.append(await reconnected.websocket.get_message())
            await trio.sleep(1)

        async with me.events(room) as plain, me.events(room, details=True) as detailed:
            for client in clients[1:]:
                await client.register(room)
            for player, move in moves:
                await look_everywhere()
                seen.append(await clients[player].play(room, move))
            await look_everywhere()
            for events in plain, detailed:
                with trio.move_on_after(1):
                    while True:
                        seen.append(await events.websocket.get_message())
    assert not any(client.token in str(seen) for client in clients)
    return seen


async def looks_the_same(viewer, num_players, length):
    moves, state = plan(num_players, seed=length, length=length)
    worlds = state.values, other_values(state, viewer)
    one, other = [await all_that_is_seen(viewer, num_players, deck, moves) for deck in worlds]
    assert len(one) > 10 * len(moves)
    return one == other


@pytest.mark.parametrize("viewer", [0, 1, 2])
@pytest.mark.parametrize(("num_players", "length"), [(2, 0), (2, 9), (3, 5), (3, 14), (4, 11)])
async def test_hidden_cards_make_no_difference_to_a_viewer(
    autojump_clock, viewer, num_players, length
):
    assert await looks_the_same(viewer, num_players, length)


async def test_the_check_notices_a_leak(autojump_clock, monkeypatch):
    monkeypatch.setattr(views, "misses", lambda state, ids: {ids[0]: state.values[-3:]})
    assert not await looks_the_same(0, 2, 3)
