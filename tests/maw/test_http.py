"""Maw's HTTP routes, and what a real server leaves on disk."""

import jsonschema
import pytest

from maw.bot import choose
from maw.client import connect
from maw.protocol.requests import ACTIONS
from maw.server import QUEUE_KEY
from tests.maw.table import fights_in
from tests.maw.wire import heard, maw_hall
from tests.serving import RAISED_LIMITS, Server


async def test_the_page_the_catalogue_and_the_schema_are_served_to_any_origin(server):
    async with server.endpoint("maw") as maw:
        replies = [
            await maw.request("GET", path, headers={"origin": "https://elsewhere.test"})
            for path in ("/", "/api/cards", "/api/schema.json")
        ]
    page, cards, schema = replies
    assert page.headers["content-type"].startswith("text/html")
    assert [reply.headers["access-control-allow-origin"] for reply in (cards, schema)] == ["*"] * 2
    assert sum(card["copies"] for card in cards.json()["minions"]) == 192
    assert (len(cards.json()["tokens"]), len(cards.json()["heroes"])) == (6, 4)

    jsonschema.Draft202012Validator.check_schema(schema.json())
    validator = jsonschema.Draft202012Validator(schema.json())
    assert validator.is_valid({"action": "SELL", "payload": {"instance_id": "a"}})
    assert validator.is_valid({"type": "session_closed", "reason": "timeout", "match_id": None})
    assert not validator.is_valid({"action": "SELL", "payload": {"instance_id": 1}})
    assert not validator.is_valid({"type": "session_closed", "reason": "bored", "match_id": None})
    assert all(f'"{action}"'.encode() in schema.body for action in ACTIONS)


async def test_a_replay_comes_at_the_end_and_is_what_a_spectator_was_sent(autojump_clock):
    async with maw_hall() as guests:
        player, spectator = await guests.client(), await guests.client()
        await player.join(bots=3)
        await spectator.spectate(match_id=player.match_id)
        path = f"/api/matches/{player.match_id}"
        early = await guests.endpoint.request("GET", path)
        assert (early.status, early.json()["error"]) == (409, "not_finished")
        audit = await guests.endpoint.request("GET", f"{path}/audit")
        assert audit.json() == {"expected": 192, "counted": 192, "ok": True}

        await player.play(choose)
        await spectator.until(lambda: spectator.is_over)
        await guests.hall.restart()
        replay = (await guests.endpoint.request("GET", path)).json()
    rounds = replay["rounds"]
    fights = [fight for round_ in rounds for fight in round_["fights"]]
    messages = [m for fight in fights for m in (fight["start"], *fight["events"], fight["result"])]
    assert fights_in(messages) == fights_in(spectator.heard)
    assert [round_["leaderboard"] for round_ in rounds] == heard(spectator, "leaderboard_update")
    assert replay["game_over"] == spectator.game_over


async def test_the_audit_notices_cards_that_are_wrong_even_if_the_sum_is_right(autojump_clock):
    def swap_a_card(match):
        match.pool["CFM_315"] += 1
        match.pool["KAR_005"] -= 1

    async with maw_hall() as guests:
        player, *_ = await guests.recruiting()
        await guests.look(player, swap_a_card)
        audit = await guests.endpoint.request("GET", f"/api/matches/{player.match_id}/audit")
        assert audit.json() == {"expected": 192, "counted": 192, "ok": False}


@pytest.mark.parametrize("match_id", ["0" * 32, QUEUE_KEY, "%00"])
async def test_nothing_but_its_id_finds_a_match(match_id, autojump_clock):
    async with maw_hall() as guests:
        await guests.seated(1)
        for suffix in ("", "/audit"):
            reply = await guests.endpoint.request("GET", f"/api/matches/{match_id}{suffix}")
            assert reply.status == 404


async def test_a_token_is_in_no_file_log_metric_replay_or_message_but_its_welcome(tmp_path):
    heard = []
    with Server(tmp_path, "maw", env=RAISED_LIMITS) as server:
        async with (
            server.endpoint() as home,
            server.endpoint("maw") as maw,
            connect(maw, on_message=heard.append) as player,
            connect(maw, on_message=heard.append) as spectator,
        ):
            await player.join(bots=3)
            await spectator.spectate(match_id=player.match_id)
            async with player.offline():
                pass
            await player.play(lambda *view: {**choose(*view), "token": player.token})
            replay = await maw.request("GET", f"/api/matches/{player.match_id}")
            metrics = await home.request("GET", "/metrics")
    files = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert any(player.match_id.encode() in content for content in files)
    assert not any(player.token.encode() in text for text in (*files, replay.body, metrics.body))
    assert {message["type"] for message in heard if player.token in str(message)} == {"welcome"}
