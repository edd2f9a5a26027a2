"""One connection's place in a room: the channels from the game task to its player task."""

from typing import Any

import attrs
import trio

from gamehall.channels import drain
from gamehall.net.packet import Packet

BACKLOG_BYTES = 1024 * 1024


@attrs.frozen
class Dismissal:
    """The disconnect. It travels with the status, to come after what was said before it."""

    code: int
    reason: str


class Member:
    __slots__ = (
        "_boards", "_statuses", "backlog", "board", "connection", "has_board", "scope", "status",
        "tag", "who",
    )  # fmt: skip

    def __init__(self, who: str, tag: Any, connection: int) -> None:
        self.who, self.tag, self.connection = who, tag, connection
        self.backlog = 0
        """Bytes that the game task has sent, and the peer has not yet taken."""
        self.scope = trio.CancelScope()
        self.has_board = False
        self._statuses, self.status = trio.open_memory_channel[Packet | Dismissal](BACKLOG_BYTES)
        self._boards, self.board = trio.open_memory_channel[Packet](1)

    def deliver(self, status: Packet, board: Packet | None) -> None:
        """One commit's output. It never waits: a member too far behind is dropped instead."""
        if self.backlog > BACKLOG_BYTES:
            self.scope.cancel()
            return
        if board:
            stale = self.has_board and drain(self.board)
            self._boards.send_nowait(board)
            self.has_board = True
            if stale and not status:
                return  # The player task has a wake-up coming already.
        self.backlog += len(status)
        self._send(status)

    def release(self, dismissal: Dismissal | None) -> None:
        if dismissal:
            self._send(dismissal)
        self._statuses.close()

    def _send(self, item: Packet | Dismissal) -> None:
        try:
            self._statuses.send_nowait(item)
        except trio.WouldBlock:
            self.scope.cancel()
