"""A connection's end of a room: commands in, and the player task that carries packets out."""

from typing import TYPE_CHECKING

import trio

from gamehall.net.packet import Packet
from gamehall.net.websocket import Socket
from gamehall.rooms.letters import Act, Leave, Say
from gamehall.rooms.member import Dismissal, Member

if TYPE_CHECKING:
    from gamehall.rooms.room import Room

LEAVE_SECONDS = 2.0


class Seat[Command]:
    __slots__ = ("_finished", "_member", "_room", "_socket", "_waiter")

    def __init__(self, room: Room, member: Member, socket: Socket) -> None:
        self._room, self._member, self._socket = room, member, socket
        self._finished = True
        self._waiter: trio.Event | None = None

    @property
    def room_id(self) -> str:
        return self._room.id

    @property
    def who(self) -> str:
        return self._member.who

    async def send(self, command: Command) -> None:
        """Returns once it is queued. The answer comes through the game's `tell` or `refuse`."""
        await self._room.post(Act(command, self._member))

    async def say(self, packet: Packet) -> None:
        """Send to this connection, after the answers to its earlier commands."""
        await self._room.post(Say(self._member, packet))

    async def leave(self) -> None:
        """Returns once the room knows, and all that it had said has gone out."""
        if self._socket.seat is self:
            self._socket.seat = None
        with trio.CancelScope(shield=True):  # Else a full inbox could leave a ghost in the room.
            await self._room.post(Leave(self._member))
        if not self._finished:
            self._waiter = trio.Event() if self._waiter is None else self._waiter
            with trio.move_on_after(LEAVE_SECONDS) as patience:
                await self._waiter.wait()
            if patience.cancelled_caught and self._member.backlog:
                self._member.scope.cancel()

    async def take(self) -> None:
        """Make this the socket's seat, in place of any other."""
        socket = self._socket
        if socket.seat:
            await socket.seat.leave()
        await socket.accept()
        socket.seat, self._finished = self, False
        if not self._room.start(self._player_task):
            await self._player_task()  # The room has ended; its last words are waiting.

    async def _player_task(self) -> None:
        member, socket = self._member, self._socket
        cut_short = True
        try:
            with member.scope:
                while not isinstance(status := await member.status.receive(), Dismissal):
                    if member.has_board:
                        member.has_board = False
                        await socket.send(status + member.board.receive_nowait())
                    else:
                        await socket.send(status)
                    member.backlog -= len(status)
                cut_short = False
                socket.close(status.code, status.reason)
        except trio.EndOfChannel:
            cut_short = False
        finally:
            if cut_short:
                socket.drop("backlog" if member.scope.cancel_called else "error")
            self._finished = True
            if self._waiter is not None:
                self._waiter.set()
