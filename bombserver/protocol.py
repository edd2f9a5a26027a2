"""Packets to commands, and events to what each player is sent."""

import re
from collections.abc import Sequence

import attrs

from bombserver.rules import (
    MOST_BOMBS,
    BoardDue,
    BombMoved,
    Command,
    Enter,
    Event,
    Expelled,
    Pass,
    Player,
    Sit,
    Strayed,
    Table,
)
from gamehall import CoreCommand, Departed, Packet, Refusal, Scene, packet

STEPS = {b"L3": -3, b"L1": -1, b"R1": 1, b"R2": 2}
POLICY_VIOLATION = 1008
_POSITIONS = range(-(2**31), 2**32)
_OLLEH = re.compile(rb"olleh\n(-?)0*(\d{1,10})\n?")
_MOVE = re.compile(rb"move\n0*(\d{1,10}) (L3|L1|R1|R2)\n?")
_CLOSES = {
    "afk": (4001, "afk"),
    "strays": (POLICY_VIOLATION, "Too many moves for bombs that you do not hold."),
}
_STATUSES = [
    [packet(b"status\n%d %s" % (index, side)) for side in (b"L", b"X", b"R")]
    for index in range(MOST_BOMBS)
]


def parse_olleh(who: str, message: bytes) -> Sit:
    if not (found := _OLLEH.fullmatch(message)) or int(found[1] + found[2]) not in _POSITIONS:
        if _MOVE.fullmatch(message):
            raise Refusal("bad_request", "Send olleh before any move.")
        raise Refusal("bad_request", "Expected olleh, a newline, and a 32-bit position.")
    return Sit(who, int(found[1] + found[2]))


def parse_move(who: str, message: bytes) -> Pass:
    if not (found := _MOVE.fullmatch(message)):
        if _OLLEH.fullmatch(message):
            raise Refusal("bad_request", "Send olleh only once.")
        raise Refusal("bad_request", "Expected move, a newline, a bomb, and L3, L1, R1 or R2.")
    return Pass(who, int(found[1]), STEPS[found[2]])


@attrs.define
class Screen:
    """What one player was last sent."""

    player: Player
    statuses: list[Packet]
    board: Packet


type Screens = dict[str, Screen]


def tell(
    scene: Scene[Table, Screens], command: Command | CoreCommand, events: Sequence[Event]
) -> None:
    if type(command) is not Pass:
        _tell_of_seats(scene, command)
    newcomer = command.who if type(command) is Sit else None
    for event in events:
        match event:
            case BombMoved():
                _show_bomb(scene, event.bomb, newcomer)
            case BoardDue():
                _show_board(scene)
            case Strayed(who, bomb):
                scene.send(who, scene.memo[who].statuses[bomb])
            case Expelled(who, why):
                scene.dismiss(who, *_CLOSES[why])


def _tell_of_seats(scene: Scene[Table, Screens], command: Command | CoreCommand) -> None:
    table = scene.state
    match command:
        case Enter():
            scene.reply(packet(b"hello\n%d" % len(table.bombs)))
        case Sit(who) if player := table.people[who]:
            statuses = [_status(table, bomb, player) for bomb in range(len(table.bombs))]
            scene.memo[who] = screen = Screen(player, statuses, _board(table))
            name = packet(f"name\n{player.look.name}\n{player.look.colour}".encode())
            scene.reply(b"".join([name, *statuses, screen.board]))
        case Departed(who):
            scene.memo.pop(who, None)


def _show_bomb(scene: Scene[Table, Screens], bomb: int, newcomer: str | None) -> None:
    table = scene.state
    holder = table.bombs[bomb].holder
    for who, screen in scene.memo.items():
        status = _status(table, bomb, screen.player)
        if status is not screen.statuses[bomb] or (screen.player is holder and who != newcomer):
            screen.statuses[bomb] = status
            scene.send(who, status)


def _show_board(scene: Scene[Table, Screens]) -> None:
    board = _board(scene.state)
    for who, screen in scene.memo.items():
        if board != screen.board:
            screen.board = board
            scene.board(who, board)


def _status(table: Table, bomb: int, viewer: Player) -> Packet:
    left, here, right = _STATUSES[bomb]
    holder = table.bombs[bomb].holder
    return here if holder is viewer else left if holder and holder.seat < viewer.seat else right


def _board(table: Table) -> Packet:
    ranked = sorted(table.ring, key=lambda player: -player.score)
    rows = [f"{player.look.name}\n{player.look.colour}\n{player.score}\n" for player in ranked]
    return packet("".join(["board\n", *rows]).encode())
