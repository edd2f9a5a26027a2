"""Deadlines, races and cancellation, through the whole server on the mock clock."""

import pytest
import trio

from gamehall.rooms import letters
from maw import Maw
from maw.bot import choose
from maw.client import Refused
from maw.rules.commands import Act, Refresh
from tests.maw.table import ID_OF
from tests.maw.wire import heard, maw_hall, refusal_of, settle, time_of


def in_phase(client, phase):
    return client.until(lambda: client.phase == phase)


def ticks(client):
    return [
        (time, event["value"])
        for time, message in zip(client.times, client.heard, strict=True)
        for event in message.get("events", ())
        if event["op"] == "timer_tick"
    ]


async def test_an_action_at_61_9_seconds_is_applied_and_one_at_62_1_refused(autojump_clock):
    async with maw_hall() as guests:
        early, late, *_ = await guests.recruiting()
        await trio.sleep(61.9)
        assert (await early.act("BUY", shop_slot=0))["payload"]["gold_change"] == -3
        await trio.sleep(0.2)
        assert await refusal_of(late.act("BUY", shop_slot=0)) == "WRONG_PHASE"


async def test_an_action_that_is_queued_when_the_deadline_fires_is_applied(autojump_clock):
    async with maw_hall() as guests:
        client, *_ = await guests.recruiting()
        who = await guests.look(client, lambda match: match.seats[0].who)
        await trio.sleep(61.9)
        room = guests.hall.rooms("maw").in_memory[client.match_id]
        for _ in range(2):  # Posting does not yield, so the game task has seen neither yet.
            await room.post(letters.Act(Act(who, Refresh())))
        assert client.me["gold"] == 3
        autojump_clock.jump(1)
        await in_phase(client, "log_replay")
        assert client.me["gold"] == 1


async def test_deadlines_do_not_drift_over_thirty_turns_of_a_slow_game_task(
    autojump_clock, monkeypatch
):
    slow_by, apply = 0.37, Maw.apply
    async with maw_hall() as guests:
        client, *_ = await guests.recruiting()
        began = trio.current_time()

        def slow_apply(*arguments):
            autojump_clock.jump(slow_by)
            return apply(*arguments)

        monkeypatch.setattr(Maw, "apply", slow_apply)
        await client.until(lambda: client.state["turn"] == 31)
        # Each turn is 60 s, 2 of grace and 2 of replay. Only the last step's slowness shows.
        assert trio.current_time() - began == pytest.approx(30 * 64 + slow_by, abs=1e-6)


async def test_the_timer_is_announced_every_five_seconds_and_at_zero(autojump_clock):
    async with maw_hall(hero_seconds=7.5, recruit_seconds=10) as guests:
        client, *_ = await guests.seated()
        await in_phase(client, "log_replay")
        assert [state["players"][0]["timer_ms"] for state in heard(client, "FULL_GAME_STATE")] == [
            7500,
            10_000,
        ]
        assert ticks(client) == [
            (2.5, 5000), (7.5, 0), (12.5, 5000), (17.5, 0), (19.5, 0), (19.5, 2000)
        ]  # fmt: skip


async def test_hero_choice_ends_after_twenty_seconds(autojump_clock):
    async with maw_hall() as guests:
        client, *_ = await guests.seated()
        await in_phase(client, "recruit")
        assert (trio.current_time(), client.me["hero_chosen"]) == (20, True)


@pytest.mark.parametrize("replay_seconds", [30, 2.1])
async def test_the_replay_lasts_as_long_as_the_longer_log_plays_up_to_its_limit(
    replay_seconds, autojump_clock
):
    async with maw_hall(replay_seconds=replay_seconds) as guests:
        clients = await guests.recruiting()
        for client in clients:
            await client.act("BUY", shop_slot=0)
            await client.act("PLAY", source_hand_slot=0)
            await client.act("READY")
        await clients[0].until(lambda: clients[0].state["turn"] == 2)
        beats = ("attack_start", "minion_died", "summon", "reborn_spawn")
        longest = max(
            sum(event["payload"]["kind"] in beats for event in heard(client, "combat_event"))
            for client in clients
        )
        assert longest > 0
        assert trio.current_time() == pytest.approx(min(0.4 * longest + 2, replay_seconds))


async def test_the_clock_runs_for_a_missing_player_and_stops_only_when_all_are_gone(autojump_clock):
    async with maw_hall() as guests:
        p1, p2, p3, p4 = await guests.recruiting()
        async with p1.offline(), p2.offline(), p3.offline():
            await trio.sleep(10)
            async with p4.offline():
                await trio.sleep(3600)
        assert (p1.state["turn"], p1.me["timer_ms"]) == (1, 50_000)


async def test_no_timer_fires_after_the_match_is_over_but_the_one_that_closes_it(autojump_clock):
    async with maw_hall() as guests:
        *losers, winner = await guests.seated()
        for loser in losers:
            await loser.act("CONCEDE")
        await winner.until(lambda: winner.is_over)
        said = len(winner.heard)
        await trio.sleep(3600)
        closed = {"type": "session_closed", "reason": "finished", "match_id": winner.match_id}
        assert (winner.heard[said:], time_of(winner, closed.__eq__)) == ([closed], 60)
        assert guests.hall.rooms("maw").in_memory == {}


async def test_of_two_who_refresh_at_once_at_most_one_is_shown_the_last_mama_bear(autojump_clock):
    def leave_one_bear(match):
        match.pool.update(dict.fromkeys(match.pool, 0) | {ID_OF["Mama Bear"]: 1})
        for seat in match.seats:
            seat.tavern.tier, seat.tavern.shop = 4, [None] * 5

    async def refresh(client):
        await client.fetch_state()
        try:
            await client.act("REFRESH")
        except Refused as refused:
            assert refused.code == "POOL_EMPTY"

    async with maw_hall() as guests:
        clients = (await guests.recruiting())[:2]
        await guests.look(clients[0], leave_one_bear)
        async with trio.open_nursery() as nursery:
            for client in clients:
                nursery.start_soon(refresh, client)
        shown = [card["name"] for client in clients for card in client.me["shop"] if card]
        assert shown == ["Mama Bear"]


async def test_a_purchase_sent_twice_in_one_breath_buys_once(autojump_clock):
    async with maw_hall() as guests:
        client, *_ = await guests.recruiting()
        raw = await guests.raw()
        await raw.send("RECONNECT", token=client.token)
        await raw.next("FULL_GAME_STATE")
        for _ in range(2):
            await raw.send("BUY", shop_slot=0, request_id="once")
        answers = [await raw.next("state_delta") for _ in range(2)]
        assert [answer.get("duplicate") for answer in answers] == [None, True]


@pytest.mark.parametrize("room", ["den", None])
async def test_fifty_joins_at_once_never_share_a_seat(room, autojump_clock):
    seats, refusals = [], []

    async def join(client):
        try:
            await client.join(room=room)
            seats.append((client.match_id, client.player_id))
        except Refused as refused:
            refusals.append(refused.code)

    async with maw_hall() as guests:
        clients = [await guests.client() for _ in range(50)]
        async with trio.open_nursery() as nursery:
            for client in clients:
                nursery.start_soon(join, client)
    assert refusals == ["ROOM_FULL"] * (46 if room else 0)
    assert len(set(seats)) == len(seats) == 50 - len(refusals)
    assert len({match_id for match_id, _ in seats}) == (1 if room else 13)


@pytest.mark.parametrize("seconds", [0, 0.05, 0.35, 1, 3])
@pytest.mark.parametrize("crash", [False, True])
async def test_stopping_at_any_point_leaves_no_task_or_socket_behind(
    seconds, crash, autojump_clock
):
    def task_names(task):
        for nursery in task.child_nurseries:
            for child in nursery.child_tasks:
                yield child.name
                yield from task_names(child)

    async with maw_hall() as guests:
        client = await guests.client()
        await client.join(bots=3)
        with trio.move_on_after(seconds):
            await client.play(choose)
        await guests.hall.stop(crash=crash)
        await settle()
        assert all(link.down.ended for link in guests.hall.links)
        running = list(task_names(trio.lowlevel.current_task()))
        assert running == ["maw.client.Client.stay_connected"]
        await guests.hall.start()


@pytest.mark.parametrize("messages", [1, 3, 8, 21, 55, 144])
async def test_a_match_whose_tasks_are_cancelled_at_any_point_is_still_played_out(
    messages, autojump_clock
):
    async with maw_hall() as guests:
        client = await guests.client()
        await client.join(bots=3)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(client.play, choose)
            await client.until(lambda: len(client.heard) >= messages)
            guests.hall.rooms("maw").in_memory[client.match_id].scope.cancel()
            await client.until(lambda: len(heard(client, "welcome")) == 2 and client.has_move)
            await client.act("CONCEDE")
        counts = client.game_over["card_audit"].values()
        assert all(count["in_pool"] + count["held"] == count["total"] for count in counts)
