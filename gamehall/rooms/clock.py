"""Room time, against Trio's."""

from math import inf


class RoomClock:
    """Methods take a moment on Trio's clock, since a letter counts from when it arrived."""

    __slots__ = ("_origin", "_stopped_at")

    def __init__(self, room_time: float) -> None:
        self._origin = 0.0
        self._stopped_at: float | None = room_time

    def read(self, moment: float) -> float:
        return moment - self._origin if self._stopped_at is None else self._stopped_at

    def moment_of(self, room_time: float) -> float:
        return self._origin + room_time if self._stopped_at is None else inf

    def stop(self, room_time: float) -> None:
        self._stopped_at = room_time

    def start(self, moment: float) -> None:
        if self._stopped_at is not None:
            self._origin, self._stopped_at = moment - self._stopped_at, None
