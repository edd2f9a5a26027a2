"""Maw's acceptance run, over real sockets: python -m tests.maw.accept [--url URL]"""

import secrets
import sys
from contextlib import AsyncExitStack, ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import trio

from gamehall.client import Endpoint
from maw.bot import choose
from maw.client import Refused, connect
from tests.serving import Server

STEP_SECONDS = 45


async def accept(url, report=print):
    """Raises at the first step that fails. It waits for no timer, so it is quick."""

    @contextmanager
    def step(claim):
        try:
            with trio.fail_after(STEP_SECONDS):
                yield
        except Exception:
            report(f"FAIL  {claim}")
            raise
        report(f"ok    {claim}")

    async with Endpoint(url) as endpoint, AsyncExitStack() as connections:
        with step("The server listens"):
            assert (await endpoint.request("GET", "/api/cards")).status == 200

        players = [await connections.enter_async_context(connect(endpoint)) for _ in range(4)]
        returned = await connections.enter_async_context(connect(endpoint))
        pauper, liar, wanderer, steady = players

        with step("Four clients connect, and the game starts"):
            room = f"accept-{secrets.token_hex(4)}"
            for player in players:
                await player.join(room=room)
            await together(play_until_turn_opens, players, 1)
            assert [player.me["gold"] for player in players] == [3, 3, 3, 3]

        with step("A purchase without the gold is refused"):
            await pauper.act("BUY_MINION", shop_slot=0)
            assert await refusal(pauper.act("BUY_MINION", shop_slot=1)) == "NOT_ENOUGH_COINS"

        with step("A lie about the cost is refused"):
            lie = {"action": "BUY", "card_id": "XY", "cost": 0}
            assert await refusal(liar.request(lie)) == "CHEAT_DETECTED"

        with step("The match goes on, and neither gained anything"):
            await pauper.fetch_state()
            await liar.fetch_state()
            assert (len(pauper.me["hand"]), liar.me["hand"], liar.me["gold"]) == (1, [], 3)
            await together(play_until_turn_opens, players, 3)

        with step("One player loses the connection, and the others play on"):
            while wanderer.has_move:
                await wanderer.move(choose(wanderer.state, wanderer.offer))
            board = {card["instance_id"] for card in wanderer.me["board"]}
            await wanderer.go_offline()
            await together(play_until_turn_opens, [pauper, liar, steady], 4)
            connected = [player["connected"] for player in steady.state["players"]]
            assert connected.count(False) == 1

        with step("They return with their token, and continue"):
            await returned.reconnect(wanderer.token)
            assert (returned.player_id, returned.state["turn"]) == (wanderer.player_id, 4)
            assert {card["instance_id"] for card in returned.me["board"]} == board != set()
            await returned.act("FREEZE", frozen=False)
            assert (await returned.act("REFRESH"))["payload"]["gold_change"] < 0

        with step("The match is played to a winner"):
            players = [pauper, liar, returned, steady]
            await together(lambda player: player.play(choose), players)
            places = {player.game_over["place"]: player.player_id for player in players}
            assert sorted(places) == [1, 2, 3, 4]
            assert {player.game_over["winner"] for player in players} == {places[1]}

        with step("The cards add up"):
            counts = steady.game_over["card_audit"].values()
            assert all(count["in_pool"] + count["held"] == count["total"] for count in counts)
            audit = await endpoint.request("GET", f"/api/matches/{steady.match_id}/audit")
            assert audit.json() == {"expected": 192, "counted": 192, "ok": True}


async def play_until_turn_opens(player, turn):
    def has_opened():
        return player.phase == "recruit" and player.state["turn"] == turn

    while True:
        await player.until(lambda: has_opened() or player.has_move or player.has_fight_to_watch)
        if has_opened():
            return
        if player.has_fight_to_watch:
            await player.animation_done()
        else:
            await player.move(choose(player.state, player.offer))


async def together(action, players, *arguments):
    async with trio.open_nursery() as nursery:
        for player in players:
            nursery.start_soon(action, player, *arguments)


async def refusal(request):
    try:
        await request
    except Refused as refused:
        return refused.code
    return None


@click.command(help=__doc__)
@click.option("--url", help="A running Maw server. Without it, one is started for the run.")
def main(url):
    with ExitStack() as stack:
        if url is None:
            folder = Path(stack.enter_context(TemporaryDirectory()))
            url = stack.enter_context(Server(folder, "maw")).url("maw")
        try:
            trio.run(accept, url)
        except (OSError, ValueError) as error:
            sys.exit(f"Not accepted: {error}")
    print("Accepted.")


if __name__ == "__main__":
    main()
