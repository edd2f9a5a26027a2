"""Events to frames for each viewer, to the stored history, and to the asker's answer."""

from collections.abc import Iterable, Sequence
from typing import Any

import orjson

from algo import rules
from algo.protocol.board import Table, private_part, spectator_board
from algo.protocol.views import DETAILS, AlgoScene, connections, room_for
from algo.rules.commands import (
    Arrived,
    Asked,
    Attack,
    Attacked,
    AttackerChosen,
    Command,
    Event,
    Finished,
    OfferRematch,
    Registered,
    Started,
    Stayed,
    TurnBegan,
)
from gamehall import CoreCommand, Departed, Packet, json_packet, packet

_RESULTS = {True: b'{"result":true}', False: b'{"result":false}', None: b""}


def tell(scene: AlgoScene, command: Command | CoreCommand, events: Sequence[Event]) -> None:
    if isinstance(command, Arrived | Departed):
        _tell_presence(scene, command)
        return
    scene.memo.forget()
    for event in events:
        _tell_event(scene, event)
    _tell_details(scene)
    if isinstance(command, Asked):
        scene.answer(_answer(scene, command, events))


def history(records: Iterable[bytes], ids: Sequence[str]) -> bytes:
    """The frames that a spectator got, from what `tell` recorded."""

    def frame(name: str, detail: Any, table: Table | None = None) -> tuple[str, object]:
        return _frame(name, detail, spectator_board(table, ids)) if table else (name, detail)

    return orjson.dumps([frame(*orjson.loads(record)) for record in records])


def _tell_event(scene: AlgoScene, event: Event) -> None:
    state = scene.state
    match event:
        case Attacked(Attack(target_player, target_hand_index, guess), result):
            _announce_board(scene, "attacked", (target_player, target_hand_index, guess, result))
        case TurnBegan(player):
            drawn = private_part(state, player)["your_attacker_card_from_deck"]
            _whisper(scene, player, "your_turn", drawn)
        case Stayed():
            _announce_board(scene, "stayed")
        case AttackerChosen(hand_index):
            _announce(scene, "attacker_card_chosen", hand_index)
        case Registered(count):
            _announce(scene, "player_registered", count)
        case Started():
            _announce_board(scene, "game_started", personal=False)
            for player in range(1, state.num_players + 1):
                _whisper(scene, player, "your_hand", private_part(state, player)["your_hand"])
        case Finished(winner):
            _announce(scene, "game_finished", winner)


def _announce(scene: AlgoScene, name: str, detail: int) -> None:
    frame = orjson.dumps((name, detail))
    scene.record(frame)
    scene.broadcast(packet(frame))


def _announce_board(
    scene: AlgoScene, name: str, attack: Sequence[int] | None = None, *, personal: bool = True
) -> None:
    state, views, viewers = scene.state, scene.memo, scene.viewers

    def packet_for(player: int | None) -> Packet:
        return json_packet(_frame(name, attack, orjson.Fragment(views.board(state, player))))

    table, _ = views.public(state)
    scene.record(orjson.dumps((name, attack, table)))
    told = []
    for player, seat in enumerate(state.seats if personal else (), 1):
        for who in connections(seat.session, viewers):
            scene.send(who, packet_for(player))
            told.append(who)
    if len(told) < len(viewers):
        scene.broadcast(packet_for(None), skip=told)


def _frame(name: str, attack: Sequence[int] | None, board: object) -> tuple[str, object]:
    if attack is None:
        return name, board
    target_player, target_hand_index, guess, result = attack
    return name, {
        "board": board,
        "target_player": target_player,
        "target_hand_index": target_hand_index,
        "guess": guess,
        "result": result,
    }


def _whisper(scene: AlgoScene, player: int, name: str, detail: object) -> None:
    for who in connections(scene.state.seats[player - 1].session, scene.viewers):
        scene.send(who, json_packet((name, detail)))


def _tell_presence(scene: AlgoScene, command: Arrived | Departed) -> None:
    if scene.state.player_of(command.who.removesuffix(DETAILS)):
        _tell_details(scene)
    elif isinstance(command, Arrived) and command.who.endswith(DETAILS):
        scene.reply(_room_packet(scene, None))


def _tell_details(scene: AlgoScene) -> None:
    packets: dict[int | None, Packet] = {}
    for who in scene.viewers:
        if who.endswith(DETAILS):
            session = who.removesuffix(DETAILS)
            player = scene.state.player_of(session)
            if player not in packets:
                packets[player] = _room_packet(scene, session)
            scene.send(who, packets[player])


def _room_packet(scene: AlgoScene, session: str | None) -> Packet:
    return packet(b'["room",%b]' % room_for(session, True, scene))


def _answer(scene: AlgoScene, asked: Asked, events: Sequence[Event]) -> bytes:
    if isinstance(asked.action, OfferRematch):
        return orjson.dumps({"roomid": scene.state.rematch})
    if asked.receipt is not None:
        return _RESULTS[scene.state.receipts[asked.receipt]]
    return _RESULTS[rules.result_of(events)]
