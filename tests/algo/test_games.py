"""Whole games against the real process, with every event checked."""

from contextlib import AsyncExitStack

import pytest
import trio

from algo import bot
from algo.client import AlgoClient, misses_in
from algo.rules.commands import Attack, ChooseAttacker, Stay
from gamehall import Chance
from tests.algo.rooms import attack_on, seated
from tests.serving import Server

PRIVATE = {"your_player_index", "your_hand", "your_attacker_card_from_deck"}


def public(board):
    return {field: value for field, value in board.items() if field not in PRIVATE}


def event_for(move, result, board):
    match move:
        case Attack(player, index, guess):
            target = {"target_player": player, "target_hand_index": index}
            return "attacked", {"board": board, **target, "guess": guess, "result": result}
        case Stay():
            return "stayed", board
        case ChooseAttacker(index):
            return "attacker_card_chosen", index


async def play_through(endpoint, num_players, choose):
    """Plays `choose`'s moves to the end, and gives the history."""
    room, players = await seated(endpoint, num_players, registered=0)
    spectator = AlgoClient(endpoint)
    viewers = [*players, spectator]
    history, colours = [], {}

    async with AsyncExitStack() as stack:
        sockets = [await stack.enter_async_context(viewer.events(room)) for viewer in viewers]

        async def all_hear(events):
            assert [await socket.next() for socket in sockets] == events
            history.append(events[-1])

        async def turn_begins(boards):
            turn = boards[-1]["current_turn"]
            drawn = boards[turn - 1]["your_attacker_card_from_deck"]
            assert await sockets[turn - 1].next() == ("your_turn", drawn)

        for count, player in enumerate(players, 1):
            await player.register(room)
            await all_hear([("player_registered", count)] * len(viewers))
        boards = [await viewer.board(room) for viewer in viewers]
        await all_hear([("game_started", boards[-1])] * len(viewers))
        for socket, board in zip(sockets[:-1], boards, strict=False):
            assert await socket.next() == ("your_hand", board["your_hand"])
        await turn_begins(boards)

        while boards[-1]["winner"] is None:
            turn = boards[-1]["current_turn"]
            move = await choose(room, players, boards[turn - 1], history)
            result = await players[turn - 1].play(room, move)
            if isinstance(move, Attack):
                truth = boards[move.target_player - 1]["your_hand"][move.target_hand_index - 1]
                assert result == (move.guess == truth)

            boards = [await viewer.board(room) for viewer in viewers]
            assert all(public(board) == boards[-1] for board in boards)
            for face, _, uuid in (card for hand in boards[-1]["hands"] for card in hand):
                assert colours.setdefault(uuid, face % 2) == face % 2
            await all_hear([event_for(move, result, board) for board in boards])
            if winner := boards[-1]["winner"]:
                await all_hear([("game_finished", winner)] * len(viewers))
            elif boards[-1]["current_turn"] != turn:
                await turn_begins(boards)

    end = boards[-1]
    still_in = [n for n, hand in enumerate(end["hands"], 1) if any(card[1] for card in hand)]
    assert (still_in, end["next_turn"]) == ([end["winner"]], None)
    assert await spectator.history(room) == await players[0].history(room) == history
    return history


@pytest.mark.parametrize("num_players", [2, 3, 4])
async def test_a_whole_game_is_played_and_watched(server, num_players):
    chance = Chance.seeded(num_players)

    async def choose(room, players, board, history):
        if board["current_turn"] == 1:
            return bot.best_move(board, misses_in(history))
        return bot.casual_move(board, chance)

    async with server.endpoint("algo") as endpoint:
        await play_through(endpoint, num_players, choose)


async def test_a_game_goes_on_through_an_empty_deck(server):
    async def always_wrong(room, players, board, history):
        if board["attacker_card"] is None:
            assert board["deck_top"] is None
            return bot.casual_move(board, Chance.seeded(0))
        return await attack_on(room, players, board["next_turn"], right=False)

    async with server.endpoint("algo") as endpoint:
        history = await play_through(endpoint, 3, always_wrong)
    # Fifteen draws, then players 1 and 2 each lose three chosen cards and player 3 two.
    assert sum(name == "attacker_card_chosen" for name, _ in history) == 8
    assert history[-1] == ("game_finished", 3)


async def test_a_killed_server_goes_on_and_its_files_hold_no_cookie(tmp_path):
    with Server(tmp_path, "algo", env={"GAMEHALL_ALGO_BOT_SECONDS": "0"}) as server:
        async with server.endpoint("algo") as endpoint:
            room, players = await seated(endpoint)
            await players[0].play(room, await attack_on(room, players, 2, right=True))
            board = await players[0].board(room)
        server.kill()
        server.start()
        async with server.endpoint("algo") as endpoint:
            players = [AlgoClient(endpoint, player.token) for player in players]
            assert await players[0].board(room) == board
            async with AlgoClient(endpoint).events(room) as events:
                for player in players:
                    await player.leave(room)
                with trio.fail_after(60):
                    assert await events.until("game_finished") in (1, 2)
        server.stop()
        kept = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
        kept += server.log().encode()
    assert room.encode() in kept
    for player in players:
        assert player.token.encode() not in kept
        assert bytes.fromhex(player.token) not in kept
