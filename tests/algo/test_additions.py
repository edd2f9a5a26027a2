"""Names, computer players, leaving, clocks and details, on the mock clock."""

import pytest
import trio

from algo.client import AlgoClient, Events, misses_in
from tests.algo.rooms import algo_hall, attack_on, heard, names, refusal_of, seated, win_at_once


@pytest.fixture
async def endpoint():
    async with algo_hall(bot_seconds=1) as (_, endpoint):
        yield endpoint


async def details(client, room, *fields):
    shown = await client.room(room, details=True)
    return [shown[field] for field in fields]


async def test_names_are_listed_once_someone_gives_one(autojump_clock, endpoint):
    room, (first, second, third) = await seated(endpoint, 3, registered=1)
    assert "names" not in await first.room(room)
    await second.register(room, "  <b>Zoe\u0308</b> ")
    assert (await first.room(room))["names"] == [None, "<b>Zoë</b>"]
    await third.register(room, "🂡" * 24)
    assert (await AlgoClient(endpoint).room(room))["names"] == [None, "<b>Zoë</b>", "🂡" * 24]


@pytest.mark.parametrize("name", ["", "  ", "x" * 25, "a\nb", "a\0b", "a\u2028b", 7])
async def test_a_bad_name_takes_no_seat(autojump_clock, endpoint, name):
    room, (client, _) = await seated(endpoint, registered=0)
    assert await refusal_of(client.register(room, name)) == (400, "bad_request")
    assert (await client.room(room))["registered"] == 0


async def test_every_tab_gets_private_events_and_what_tabs_send_is_ignored(
    autojump_clock, endpoint
):
    room, (first, second) = await seated(endpoint, registered=0)
    async with (
        first.events(room) as early,
        endpoint.websocket(f"/room/{room}/ws") as no_cookie,
    ):
        await first.register(room)
        async with first.events(room) as late:
            await late.websocket.send_message('["stay"]')
            await late.websocket.send_message(b"\xff")
            assert await heard(late) == []
            await second.register(room)
            start = await heard(late)
        assert names(start) == ["player_registered", "game_started", "your_hand", "your_turn"]
        assert await heard(early) == [("player_registered", 1), *start]
        assert await heard(Events(no_cookie)) == [("player_registered", 1), *start[:2]]


async def test_only_a_player_seats_a_computer_and_it_takes_its_turn(autojump_clock, endpoint):
    room, (person, stranger) = await seated(endpoint, registered=1)
    assert await refusal_of(stranger.add_bot(room)) == (403, "not_a_player")
    await person.add_bot(room)
    assert await details(person, room, "status", "computers") == ["playing", [False, True]]
    async with person.events(room) as events:
        await person.attack(room, 2, 1, (await person.board(room))["your_hand"][0])
        assert names(await heard(events, 0.9)) == ["attacked"]
        assert names(await heard(events, 0.2))[0] == "attacked"


async def test_leaving_before_the_start_moves_later_seats_down(autojump_clock, endpoint):
    room, (first, second, _) = await seated(endpoint, 3, registered=2)
    async with second.events(room) as events:
        await first.leave(room)
        assert await heard(events) == [("player_registered", 1)]
    assert await refusal_of(first.leave(room)) == (403, "not_a_player")
    await first.register(room)
    assert [(await client.room(room))["your_index"] for client in (first, second)] == [2, 1]


async def test_one_who_leaves_a_game_becomes_a_spectator_of_the_computer(autojump_clock, endpoint):
    room, (first, second) = await seated(endpoint)
    async with first.events(room) as events:
        await first.leave(room)
        await second.leave(room)
        assert await refusal_of(first.stay(room)) == (403, "not_a_player")
        rest = await heard(events, 200)
    assert rest[-1][0] == "game_finished"
    assert rest == (await first.history(room))[3:]
    assert "your_hand" not in await first.board(room)


async def test_someone_who_holds_up_the_game_for_two_minutes_can_be_replaced(
    autojump_clock, endpoint
):
    room, players = await seated(endpoint, 3)
    await trio.sleep(100)
    await players[0].play(room, await attack_on(room, players, 2, right=True))
    await trio.sleep(119)
    assert await refusal_of(players[1].add_bot(room, 1)) == (400, "not_holding_up")
    await trio.sleep(2)
    assert await details(players[1], room, "replaceable") == [1]
    assert await refusal_of(players[1].add_bot(room, 3)) == (400, "not_holding_up")
    assert await refusal_of(players[1].add_bot(room, 4)) == (400, "bad_target")
    assert await refusal_of(players[0].add_bot(room, 1)) == (400, "bad_target")
    assert await refusal_of(AlgoClient(endpoint).add_bot(room, 1)) == (403, "not_a_player")
    await players[1].add_bot(room, 1)
    await trio.sleep(20)
    assert await details(players[0], room, "your_index", "computers") == [
        None,
        [True, False, False],
    ]
    assert (await players[1].board(room))["current_turn"] != 1


async def test_holding_up_counts_though_nobody_asked_for_the_room_meanwhile(
    autojump_clock, endpoint
):
    room, players = await seated(endpoint)
    await trio.sleep(3600)
    await players[1].add_bot(room, 1)
    assert await details(players[1], room, "computers") == [[True, False]]


async def test_without_turn_seconds_nobody_moves_for_you(autojump_clock, endpoint):
    room, (first, _) = await seated(endpoint)
    async with first.events(room) as events:
        assert await heard(events, 4000) == []


async def test_the_computer_finishes_one_turn_when_the_clock_runs_out(autojump_clock, endpoint):
    room, (first, second, _) = await seated(endpoint, 3, turn_seconds=30)
    async with second.events(room) as events:
        assert await heard(events, 30.9) == []
        assert await details(first, room, "covering", "seconds_left") == [True, None]
        assert names(await heard(events, 0.2))[0] == "attacked"
        await trio.sleep(10)
        assert (await first.board(room))["current_turn"] != 1
        assert await details(first, room, "covering", "your_index") == [False, 1]


async def test_each_move_winds_the_clock_and_takes_the_turn_back(autojump_clock, endpoint):
    room, players = await seated(endpoint, turn_seconds=10)
    async with players[0].events(room) as events:
        for wait in 9.9, 10.5:
            await trio.sleep(wait)
            await players[0].play(room, await attack_on(room, players, 2, right=True))
        assert names(await heard(events, 9.9)) == ["attacked", "attacked"]


async def test_the_clock_runs_only_while_a_player_is_connected(autojump_clock, endpoint):
    room, (first, second) = await seated(endpoint, turn_seconds=30)
    async with AlgoClient(endpoint).events(room) as watching:
        assert await heard(watching, 50) == []
        async with second.events(room), second.events(room, details=True):
            await trio.sleep(10)
        async with first.events(room):
            async with first.events(room):
                await trio.sleep(5)
            await trio.sleep(5)
            assert await details(first, room, "seconds_left", "clock_running") == [10, True]
        assert await heard(watching, 500) == []
        assert await details(first, room, "seconds_left", "clock_running") == [10, False]
        async with first.events(room):
            assert await heard(watching, 10.9) == []
            assert names(await heard(watching, 0.2))[0] == "attacked"


async def test_a_tab_opened_before_registering_runs_the_clock_until_its_player_leaves(
    autojump_clock, endpoint
):
    room, (first, second) = await seated(endpoint, registered=1, turn_seconds=30)
    async with second.events(room):
        await second.register(room)
        await trio.sleep(10)
        await second.leave(room)
        await trio.sleep(100)
        assert await details(first, room, "seconds_left", "clock_running") == [20, False]


async def test_details_reach_only_the_tabs_that_asked(autojump_clock, endpoint):
    room, players = await seated(endpoint)
    first, second = players
    spectator = AlgoClient(endpoint)
    async with first.events(room) as plain, first.events(room, details=True) as detailed:
        assert await heard(detailed) == [("room", await first.room(room, details=True))]
        async with spectator.events(room, details=True) as watching, second.events(room):
            assert [shown["connected"] for _, shown in await heard(detailed)] == [[True, True]]
            await heard(watching)
            await first.play(room, await attack_on(room, players, 2, right=False))
            (attacked,) = await heard(plain)
            assert await heard(detailed) == [
                attacked,
                ("room", await first.room(room, details=True)),
            ]
            *_, (_, shown) = await heard(watching)
            assert shown == await spectator.room(room, details=True)
        assert [shown["connected"] for _, shown in await heard(detailed)] == [[True, False]]
        assert await heard(plain) == []
    history = await spectator.history(room)
    assert (shown["misses"], shown["history_length"]) == (misses_in(history), len(history))
    assert len(shown["misses"]) == 1


async def test_the_first_rematch_offered_stands(autojump_clock, endpoint):
    room, players = await seated(endpoint)
    one, another = [await player.create_room(2) for player in players]
    assert await refusal_of(players[0].offer_rematch(room, one)) == (400, "not_over")
    await win_at_once(room, players)
    assert await refusal_of(players[0].offer_rematch(room, "../x")) == (400, "bad_request")
    assert await refusal_of(AlgoClient(endpoint).offer_rematch(room, one)) == (403, "not_a_player")
    assert await players[0].offer_rematch(room, one) == one
    assert await players[1].offer_rematch(room, another) == one
    assert await details(players[1], room, "rematch") == [one]
