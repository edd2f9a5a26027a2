"""A match across restarts, crashes and a store that fails."""

import pytest
import trio

from maw.bot import choose
from tests.maw.table import Table, fights_in, without_timers
from tests.maw.wire import heard, maw_hall, refusal_of, settle


async def come_back(clients):
    for client in clients:
        await client.fetch_state()
    await settle()


@pytest.mark.parametrize("crash", [False, True])
async def test_a_match_goes_on_from_the_last_thing_that_anyone_was_told(crash, autojump_clock):
    async with maw_hall() as guests:
        clients = await guests.recruiting()
        purchase = {"action": "BUY", "shop_slot": 0, "request_id": "before"}
        await clients[0].request(purchase)
        states = [without_timers(client.state) for client in clients]
        await guests.hall.restart(crash=crash)
        await come_back(clients)
        assert [without_timers(client.state) for client in clients] == states
        assert (await clients[0].request(purchase))["duplicate"]
        reasons = [message["reason"] for message in heard(clients[0], "session_closed")]
        assert reasons == ([] if crash else ["shutdown"])


@pytest.mark.parametrize(("played", "length", "left"), [(10, 60, 50), (61, 60, 15), (6, 8, 8)])
async def test_downtime_costs_no_time_and_leaves_enough_to_come_back(
    played, length, left, autojump_clock
):
    async with maw_hall(recruit_seconds=length) as guests:
        client, *_ = await guests.recruiting()
        await trio.sleep(played)
        await guests.hall.stop()
        await trio.sleep(20)
        await guests.hall.start()
        await come_back([client])
        assert (client.state["turn"], client.me["timer_ms"]) == (1, left * 1000)


async def test_a_match_left_for_a_day_gives_up_its_code_and_can_still_go_on(autojump_clock):
    async with maw_hall() as guests:
        leaver = await guests.client()
        await leaver.join(room="friday", bots=3)
        await leaver.go_offline()
        for _ in range(2):  # Asking for the code does not renew its hold.
            await trio.sleep(11 * 3600)
            newcomer = await guests.client()
            assert await refusal_of(newcomer.join(room="friday")) == "ROOM_FULL"
            await newcomer.go_offline()
        await trio.sleep(3 * 3600)
        newcomer, returned = await guests.client(), await guests.client()
        assert (await newcomer.join(room="friday"))["match_id"] != leaver.match_id
        await returned.reconnect(leaver.token)
        assert (returned.match_id, heard(returned, "welcome")[0]["room"]) == (leaver.match_id, None)


async def test_a_fight_is_the_same_one_after_a_crash(autojump_clock):
    async with maw_hall() as guests:
        client = await guests.client()
        await client.join(bots=3)
        while not client.has_fight_to_watch:
            await client.until(lambda: client.has_move or client.has_fight_to_watch)
            if client.has_move:
                await client.move(choose(client.state, client.offer))
        await guests.hall.restart(crash=True)
        await come_back([client])
        first, again = fights_in(client.heard)
        assert first == again


async def test_crashes_do_not_change_how_a_match_turns_out(autojump_clock):
    async def crash_now_and_then(hall):
        for _ in range(8):
            await trio.sleep(1.3)
            await hall.restart(crash=True)

    async def play_slowly(client):
        while not client.is_over:
            await trio.sleep(0.1)
            if client.has_fight_to_watch:
                await client.animation_done()
            elif client.has_move:
                await client.move(choose(client.state, client.offer))

    replays = []
    for crashes in (False, True):
        async with maw_hall(seed=4) as guests:
            client = await guests.client()
            await client.join(bots=3)
            async with trio.open_nursery() as nursery:
                nursery.start_soon(play_slowly, client)
                if crashes:
                    await crash_now_and_then(guests.hall)
            replays.append(await guests.endpoint.request("GET", f"/api/matches/{client.match_id}"))
            assert len(heard(client, "welcome")) > (4 if crashes else 0)
    assert replays[0].status == 200
    assert replays[0].body == replays[1].body


@pytest.mark.parametrize("crash", [False, True])
@pytest.mark.parametrize("room", [None, "den"])
async def test_seats_in_a_lobby_outlast_a_restart(room, crash, autojump_clock):
    async with maw_hall() as guests:
        clients = await guests.seated(3, room=room)
        await guests.hall.restart(crash=crash)
        [fourth] = await guests.seated(1, room=room)
        await come_back(clients)
        assert {client.phase for client in (*clients, fourth)} == {"hero_select"}


async def test_while_the_store_fails_nothing_happens_and_then_play_resumes(autojump_clock):
    async with maw_hall() as guests:
        buyer, *_ = await guests.recruiting()
        guests.hall.store_fails = True
        async with trio.open_nursery() as nursery:
            nursery.start_soon(lambda: buyer.act("BUY", shop_slot=0))
            await trio.sleep(100)
            errors = {(error["code"], error["retryable"]) for error in heard(buyer, "error")}
            assert (errors, buyer.me["hand"]) == ({("STORE_UNAVAILABLE", True)}, [])
            guests.hall.store_fails = False
        assert (buyer.state["turn"], len(buyer.me["hand"])) == (1, 1)
        assert without_timers(buyer.state) == without_timers(await buyer.fetch_state())


def test_every_state_of_a_match_is_read_back_as_it_was_written():
    table, *people = Table.recruiting()
    while table.match.phase != "game_over":
        for person in people:
            if not person.me["is_dead"]:
                person.play_turn()
        assert table.game.load(table.dump()) == table.match
        table.timeout()


@pytest.mark.parametrize("join", [{}, {"room": "den"}, {"bots": 3}])
async def test_a_join_that_was_stored_but_not_answered_takes_no_second_seat(join, autojump_clock):
    async with maw_hall() as guests:
        unanswered, again = await guests.raw(), await guests.raw()
        await unanswered.send("JOIN", ticket="t" * 32, **join)
        welcome = await unanswered.next()
        await again.send("JOIN", ticket="t" * 32, **join)
        assert await again.next() == welcome
        await guests.hall.restart(crash=True)
        once_more = await guests.raw()
        await once_more.send("JOIN", ticket="t" * 32, **join)
        assert await once_more.next() == welcome


def test_a_fight_keeps_its_turn_when_sent_again_while_the_bots_move_first():
    table = Table(seed=1)
    person = table.arrive(bots=3)
    table.run_to("log_replay")
    fights = fights_in(person.messages)
    table.run_to("bots_first")
    table.rehearsal.scene.reset(table.game.load(table.dump()), table.now)
    person.come_back()
    assert fights_in(person.messages) == fights
