"""Restarts, a failing store, and requests that are sent again."""

import orjson
import pytest
import trio

from algo import Algo, AlgoSettings, bot
from algo.client import AlgoClient
from algo.protocol.events import history
from gamehall import Chance
from tests.algo.rooms import algo_hall, attack_on, heard, post, refusal_of, seated, win_at_once

DAY = 24 * 60 * 60


@pytest.mark.parametrize("crash", [False, True])
async def test_a_game_restarted_after_every_move_is_the_same_game(autojump_clock, crash):
    async def history_with(restarts):
        async with algo_hall() as (hall, endpoint):
            room, players = await seated(endpoint, 3)
            chance = Chance.seeded(0)
            while (board := await players[0].board(room))["winner"] is None:
                player = players[board["current_turn"] - 1]
                await player.play(room, bot.casual_move(await player.board(room), chance))
                if restarts:
                    await hall.restart(crash=crash)
            return await players[0].history(room)

    assert await history_with(restarts=True) == await history_with(restarts=False)


async def test_a_room_that_left_memory_comes_back_as_it_was(autojump_clock):
    async with algo_hall() as (_, endpoint):
        room, players = await seated(endpoint)
        await players[0].play(room, await attack_on(room, players, 2, right=False))
        before = await players[1].board(room), await players[1].history(room)
        await trio.sleep(2 * DAY)
        assert (await players[1].board(room), await players[1].history(room)) == before


async def test_a_room_that_never_started_is_deleted_after_a_day(autojump_clock):
    async with algo_hall() as (_, endpoint):
        looked_at, _ = await seated(endpoint, registered=1)
        forgotten, (client, _) = await seated(endpoint, registered=1)
        await trio.sleep(DAY - 60)
        assert (await client.room(looked_at))["registered"] == 1
        await trio.sleep(DAY / 4)
        assert await refusal_of(client.room(forgotten)) == (404, "no_such_room")


async def test_computers_play_on_after_a_crash(autojump_clock):
    async with algo_hall(bot_seconds=1) as (hall, endpoint):
        room, players = await seated(endpoint)
        for player in players:
            await player.leave(room)
        await trio.sleep(3.5)
        await hall.restart(crash=True)
        async with players[0].events(room) as events:
            assert (await heard(events, 200))[-1][0] == "game_finished"


async def test_a_restart_stops_the_clock_and_leaves_time_to_come_back(autojump_clock):
    async with algo_hall() as (hall, endpoint):
        room, (first, _) = await seated(endpoint, turn_seconds=30)
        async with first.events(room):
            await trio.sleep(28)
        await hall.restart(crash=False)
        await first.room(room)
        await trio.sleep(60)
        shown = await first.room(room, details=True)
        assert (shown["seconds_left"], shown["clock_running"]) == (15, False)


async def test_a_move_that_cannot_be_stored_is_seen_by_nobody_and_can_be_sent_again(autojump_clock):
    async with algo_hall() as (hall, endpoint):
        room, players = await seated(endpoint)
        attack = await attack_on(room, players, 2, right=True)
        before = await players[1].board(room)
        async with players[1].events(room) as events:
            hall.store_fails = True
            assert await refusal_of(players[0].play(room, attack)) == (503, "store_unavailable")
            assert (await heard(events), await players[1].board(room)) == ([], before)
            hall.store_fails = False
            assert await players[0].resend() == {"result": True}
            assert len(await heard(events)) == 1


async def test_a_wrong_guess_resent_when_the_turn_is_back_is_not_made_again(autojump_clock):
    async with algo_hall() as (hall, endpoint):
        room, players = await seated(endpoint)
        await players[0].play(room, await attack_on(room, players, 2, right=False))
        await players[1].play(room, await attack_on(room, players, 1, right=False))
        before = await players[0].history(room)
        await hall.restart(crash=True)
        assert await players[0].resend() == {"result": False}
        assert await players[0].history(room) == before


async def test_every_post_of_a_room_arriving_again_at_any_later_time_changes_nothing(
    autojump_clock,
):
    async with algo_hall(bot_seconds=0) as (_, endpoint):
        sent, request = [], endpoint.request

        class Recording:
            async def request(self, method, *args, **options):
                reply = await request(method, *args, **options)
                if method == "POST":
                    sent.append((args, options, reply))
                return reply

        client, chance = AlgoClient(Recording()), Chance.seeded(0)

        async def all_come_again():
            await trio.sleep(1)
            before = await client.room(room, details=True)
            for args, options, first in sent:
                again = await request("POST", *args, **options)
                assert (again.status, again.body) == (first.status, first.body)
            assert await client.room(room, details=True) == before

        room = await client.create_room(3)
        for step in client.register, client.leave, client.register, client.add_bot, client.add_bot:
            await step(room)
            await all_come_again()
        while (board := await client.board(room))["winner"] is None:
            await client.play(room, bot.casual_move(board, chance))
            await all_come_again()
        await client.offer_rematch(room, await client.create_room(2))
        await all_come_again()
        assert len(sent) > 8


async def test_making_a_room_is_not_repeated_by_a_restart_or_a_race(autojump_clock):
    async with algo_hall() as (hall, endpoint):
        client, made = AlgoClient(endpoint), []

        async def create(client):
            headers = client.headers | {"idempotency-key": "1"}
            reply = await endpoint.request(
                "POST", "/api/v1/room", {"num_players": 2}, headers=headers
            )
            made.append(reply.json()["roomid"])

        async with trio.open_nursery() as nursery:
            for _ in range(5):
                nursery.start_soon(create, client)
        await hall.restart(crash=True)
        await create(client)
        assert len(set(made)) == 1
        await create(AlgoClient(endpoint))
        assert len(set(made)) == 2


async def test_the_winning_move_can_be_resent(autojump_clock):
    async with algo_hall() as (_, endpoint):
        room, players = await seated(endpoint)
        await win_at_once(room, players)
        assert await players[0].resend() == {"result": True}


async def test_a_key_that_could_not_be_honoured_is_refused(autojump_clock):
    async with algo_hall() as (_, endpoint):
        room, (client, _) = await seated(endpoint, registered=0)
        for headers, code in [
            ({"idempotency-key": "1", "cookie": "other=1"}, "no_session"),
            ({"idempotency-key": "k" * 129}, "bad_request"),
        ]:
            assert (await post(client, room, "register", **headers)).json()["error"] == code
        assert (await client.room(room))["registered"] == 0


def test_a_room_stored_by_the_first_release_still_loads():
    stored = (
        b'{"num_players":2,"values":[0,5,2,7,9],"id_key":"00",'
        b'"seats":[{"session":"ab","name":"Ada"},{"session":null,"name":null}],'
        b'"hands":[[0,1],[2,3]],"face_up":[2],"drawn":5,"misses":[[3,5]],"turn":1,"attacker":4,'
        b'"can_stay":true,"winner":null,'
        b'"clock":{"seconds":30,"ends":42.5,"stopped_at":null,"expired":false},'
        b'"patience_ends":132.5,"history_length":5,"receipts":{"a1":true,"b2":null},'
        b'"creation_receipt":null,"rematch":null}'
    )
    game = Algo(AlgoSettings())
    state = game.load(stored)
    assert (state.player_of("ab"), state.drawn_attacker, game.deadline(state)) == (1, 4, 42.5)
    assert (state.misses, state.receipts) == ([(3, 5)], {"a1": True, "b2": None})


def test_a_history_stored_by_the_first_release_still_reads():
    record = b'["attacked",[2,1,2,true],[true,1,2,null,[[[0,-2]],[[1,2],[2,-1]]],[4,-1],[3,-2]]]'
    board = {
        "can_stay": True,
        "current_turn": 1,
        "num_players": 2,
        "next_turn": 2,
        "winner": None,
        "hands": [[[0, True, "a"]], [[2, False, "b"], [1, True, "c"]]],
        "deck_top": [1, True, "e"],
        "attacker_card": [1, [0, True, "d"]],
    }
    attack = {"target_player": 2, "target_hand_index": 1, "guess": 2, "result": True}
    assert orjson.loads(history([record], "abcde")) == [["attacked", {"board": board, **attack}]]
