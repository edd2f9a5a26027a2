"""Connections: joining, tokens, reconnecting, spectating and being closed."""

from functools import partial
from uuid import UUID

import pytest
import trio
from trio_websocket import ConnectionClosed

from gamehall import Limits
from maw import Maw
from maw.client import SessionOver
from tests.maw.table import fights_in
from tests.maw.wire import heard, maw_hall, refusal_of, settle


async def test_four_sockets_that_only_connect_start_a_match_after_a_second(autojump_clock):
    async with maw_hall() as guests:
        sockets = [await guests.raw(path) for path in ("/", "/ws", "/", "/ws?x=1")]
        welcomes = [await socket.next() for socket in sockets]
        assert trio.current_time() == 1
        assert sorted(welcome["player_id"] for welcome in welcomes) == ["p1", "p2", "p3", "p4"]
        assert {UUID(welcome["token"]).version for welcome in welcomes} == {4}
        assert (await sockets[0].next("FULL_GAME_STATE"))["phase"] == "hero_select"


@pytest.mark.parametrize(
    ("path", "request_"),
    [("/ws?join=manual", None), ("/", {"token": "wrong"}), ("/", {"token": 5})],
)
async def test_a_socket_that_chooses_for_itself_is_not_seated_and_is_closed_in_a_minute(
    path, request_, autojump_clock
):
    async with maw_hall() as guests:
        socket = await guests.raw(path)
        if request_:
            await socket.refusal("RECONNECT", **request_)
        await trio.sleep(30)
        assert await socket.refusal("READY") == "AUTH_FAILED"
        closed = await socket.next()
        assert closed == {"type": "session_closed", "reason": "timeout", "match_id": None}
        assert trio.current_time() == 60


async def test_a_reconnect_sent_five_seconds_after_connecting_works_and_frees_the_other_seat(
    autojump_clock,
):
    async with maw_hall() as guests:
        player, *_ = await guests.recruiting(room="den")
        [waiting] = await guests.seated(1)
        socket = await guests.raw("/")
        await trio.sleep(5)
        assert (await socket.next())["match_id"] == waiting.match_id
        await socket.send("RECONNECT", payload={"token": player.token})
        assert (await socket.next("welcome"))["match_id"] == player.match_id
        assert (await socket.next())["phase"] == "recruit"
        await settle()
        assert len(waiting.heard[-1]["seated"]) == 1


@pytest.mark.parametrize("room", [None, "den"])
async def test_joining_again_gives_up_the_old_seat_before_taking_a_new_one(room, autojump_clock):
    async with maw_hall() as guests:
        first, _, third = await guests.seated(3, room=room)
        old_token = third.token
        assert (await third.join(room=room, name="Again"))["player_id"] == "p3"
        await third.join(room="elsewhere")
        await settle()
        assert (first.state, len(first.heard[-1]["seated"])) == (None, 2)
        assert await refusal_of(third.reconnect(old_token)) == "AUTH_FAILED"


async def test_a_replaced_socket_is_told_so_and_closing_late_does_not_unseat_the_new_one(
    autojump_clock,
):
    async with maw_hall() as guests:
        player, rival, *_ = await guests.recruiting()
        old, new = await guests.raw(), await guests.client()
        await old.send("RECONNECT", token=player.token)
        await old.next("FULL_GAME_STATE")
        [link] = [link for link in guests.hall.links if link is old.socket._stream]
        link.up.stalled = True
        await old.send("SELL", instance_id="late")
        await new.reconnect(player.token)
        assert (await old.next())["reason"] == "replaced"
        link.cut()
        await trio.sleep(3)
        await new.act("REFRESH")
        assert rival.state["players"][1]["connected"]
        assert not heard(new, "error")
        with pytest.raises(SessionOver, match="replaced"):
            await player.act("READY")


async def test_reconnecting_on_the_same_socket_keeps_the_seat(autojump_clock):
    async with maw_hall() as guests:
        [client] = await guests.seated(1)
        await client.reconnect(client.token)
        assert (await client.fetch_state())["players"][0]["connected"]


async def test_a_wrong_token_is_refused_in_its_place_in_the_order_and_changes_nothing(
    autojump_clock,
):
    async with maw_hall() as guests:
        player, rival, *_ = await guests.recruiting()
        buy = {"action": "BUY", "shop_slot": 0, "request_id": "b"}
        await player.request({**buy, "token": player.token})
        assert await refusal_of(player.request({**buy, "token": rival.token})) == "AUTH_FAILED"
        assert await refusal_of(player.request({"action": "BUY", "token": "x"})) == "BAD_REQUEST"
        assert await refusal_of(player.request({"action": "X", "token": "x"})) == "UNKNOWN_ACTION"
        assert await refusal_of(player.act("READY", token="x", cost=9)) == "AUTH_FAILED"
        assert await refusal_of(player.reconnect("x")) == "AUTH_FAILED"
        await player.act("READY")


async def test_a_socket_with_a_wrong_token_gets_nothing_when_the_right_one_comes(autojump_clock):
    async with maw_hall() as guests:
        player, *_ = await guests.recruiting()
        stranger = await guests.client()
        assert await refusal_of(stranger.reconnect(player.token[:-1])) == "AUTH_FAILED"
        async with player.offline():
            pass
        await player.act("REFRESH")
        await trio.sleep(10)
        assert [message["type"] for message in stranger.heard] == ["error"]


async def test_answers_keep_the_order_of_requests_whoever_refuses_them(autojump_clock):
    async with maw_hall() as guests:
        socket = await guests.raw()
        await socket.send("JOIN", room="den")
        await socket.next("server_message")
        for number, action in enumerate(["READY", "NO", "ADD_BOT", 5, "READY"]):
            await socket.send(action, request_id=str(number))
        answers = [await socket.next() for _ in range(6)]
        assert [a["request_id"] for a in answers if a["type"] != "server_message"] == list("01234")


async def test_coming_back_brings_the_state_the_offer_the_fight_or_the_ending(autojump_clock):
    def offer_a_choice(match):
        match.seats[0].tavern.hand.append(match.seats[0].tavern.mint("BG27_084"))

    async def types_on_return(client):
        async with client.offline():
            client.heard.clear()
        await settle()
        return list(dict.fromkeys(message["type"] for message in client.heard))[2:]

    async with maw_hall() as guests:
        player, *_ = await guests.recruiting()
        await guests.look(player, offer_a_choice)
        await player.act("PLAY", source_hand_slot=0)
        assert await types_on_return(player) == ["choose_one_offer"]
        await player.until(lambda: player.has_fight_to_watch)
        fights = fights_in(player.heard)
        assert await types_on_return(player) == ["combat_start", "combat_event", "combat_result"]
        assert fights_in(player.heard) == fights
        await player.until(lambda: player.phase == "recruit")
        await player.act("CONCEDE")
        assert await types_on_return(player) == ["game_over"]


async def test_a_code_is_taken_while_its_match_is_in_play_however_it_is_typed(autojump_clock):
    async with maw_hall() as guests:
        players = [await guests.client() for _ in range(5)]
        for player, room in zip(players, ["Café", " café ", "CAFÉ", "cafe\u0301"], strict=False):
            assert (await player.join(room=room))["room"] == "Café"
        assert await refusal_of(players[4].join(room="café")) == "ROOM_FULL"
        for player in players[:3]:
            await player.act("CONCEDE")
        old_match = players[0].match_id
        assert (await players[0].join(room="café"))["match_id"] != old_match


async def test_asking_for_some_bots_makes_a_private_lobby_with_a_code_for_friends(autojump_clock):
    async with maw_hall() as guests:
        host, friend, alone = [await guests.client() for _ in range(3)]
        code = (await host.join(bots=2))["room"]
        assert (await friend.join(room=code, bots=3))["player_id"] == "p4"
        assert (await alone.join(bots=3))["room"] is None


async def test_conceding_in_a_lobby_leaves_the_socket_free_to_join_again(autojump_clock):
    async with maw_hall() as guests:
        socket = await guests.raw()
        for action in ("JOIN", "CONCEDE", "GET_STATE", "JOIN"):
            await socket.send(action, request_id=action)
        assert [(await socket.next())["type"] for _ in range(5)] == [
            "welcome", "server_message", "state_delta", "error", "welcome"
        ]  # fmt: skip


async def test_a_spectator_sees_both_fights_but_cannot_act_or_keep_the_clock_running(
    autojump_clock,
):
    async with maw_hall() as guests:
        player, by_code, by_id = [await guests.client() for _ in range(3)]
        await player.join(room="den", bots=3)
        await by_code.spectate(room="DEN")
        await by_id.spectate(match_id=player.match_id)
        assert await refusal_of(by_id.act("READY")) == "AUTH_FAILED"
        for wrong in ({"room": "attic"}, {"match_id": "0" * 32}, {"match_id": "queue"}):
            assert await refusal_of(by_id.spectate(**wrong)) == "NO_TARGET"
        await player.until(lambda: player.has_fight_to_watch)
        async with player.offline():
            await trio.sleep(600)
        assert len(fights_in(by_id.heard)) == 2
        assert by_id.state == by_code.state
        assert (by_id.state["you"], by_id.state["turn"]) == (None, 1)


async def test_the_log_setting_gives_every_socket_the_array_form(autojump_clock):
    async with maw_hall(log="array") as guests:
        client = await guests.client()
        await client.join(bots=3)
        await client.until(lambda: client.has_fight_to_watch)
        [log] = [message for message in client.heard if isinstance(message, list)]
        assert (log[0]["you"], log[-1]["payload"]["kind"]) == ("p1", "combat_end")


async def test_a_flood_is_refused_as_retryable_before_anything_else_is_checked(autojump_clock):
    async with maw_hall(Limits(messages_per_second=5)) as guests:
        socket = await guests.raw()
        for number in range(12):
            await socket.send("NO", request_id=str(number))
        errors = [await socket.next() for _ in range(12)]
        assert errors[0]["code"] == "UNKNOWN_ACTION"
        last = errors[-1]
        assert (last["code"], last["request_id"], last["retryable"]) == ("RATE_LIMITED", "11", True)


async def test_a_full_server_refuses_a_new_match_as_retryable(autojump_clock):
    async with maw_hall(Limits(rooms=1)) as guests:
        await guests.seated(1)
        socket = await guests.raw()
        await socket.send("JOIN", room="den", request_id="j")
        error = await socket.next()
        assert (error["code"], error["request_id"], error["retryable"]) == (
            "SERVER_FULL",
            "j",
            True,
        )


async def test_a_fault_in_the_rules_is_an_internal_error_that_changes_nothing(
    monkeypatch, autojump_clock
):
    def lose_the_gold_and_fail(tavern, _pool):
        tavern.gold = 0
        raise ZeroDivisionError

    async with maw_hall() as guests:
        player, *_ = await guests.recruiting()
        monkeypatch.setattr("maw.rules.recruit.refresh", lose_the_gold_and_fail)
        assert await refusal_of(player.act("REFRESH")) == "INTERNAL"
        assert (await player.act("BUY", shop_slot=0))["payload"]["gold_change"] == -3


async def test_a_fault_in_a_timeout_closes_that_match_with_an_error(monkeypatch, autojump_clock):
    async with maw_hall() as guests:
        socket = await guests.raw()
        await socket.send("JOIN", bots=3)
        await socket.next("FULL_GAME_STATE")
        monkeypatch.setattr(Maw, "apply", None)
        assert (await socket.next("session_closed"))["reason"] == "error"
        with pytest.raises(ConnectionClosed):
            await socket.next()


@pytest.mark.parametrize("way", [{"bots": 3}, {"bots": 1}])
async def test_a_join_that_races_its_own_resend_takes_one_seat(way, autojump_clock):
    async with maw_hall() as guests:
        sockets = [await guests.raw(), await guests.raw()]
        async with trio.open_nursery() as nursery:
            for socket in sockets:
                nursery.start_soon(partial(socket.send, "JOIN", ticket="t" * 32, **way))
        assert await sockets[0].next("welcome") == await sockets[1].next("welcome")
