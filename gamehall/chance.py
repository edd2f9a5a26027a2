"""Randomness that can be stored with a game and that no player can predict."""

from collections.abc import MutableSequence, Sequence
from hashlib import blake2b

import attrs


@attrs.define
class Chance:
    """A stream of random numbers: keyed BLAKE2b over a counter.

    Keep it in the game's state, and a restart draws what would have been drawn anyway.
    """

    key: str = attrs.field(repr=False)
    drawn: int = 0

    @classmethod
    def seeded(cls, seed: object) -> Chance:
        """A repeatable stream, for tests and for an operator's chosen seed."""
        return cls(blake2b(str(seed).encode(), digest_size=32).hexdigest())

    def stream(self, purpose: str) -> Chance:
        """A separately keyed stream. Seeing one tells nothing of another, or of this one."""
        return Chance(self._hash(b"stream " + purpose.encode()).hex())

    def take(self, size: int) -> bytes:
        """The next `size` bytes, 32 at most."""
        self.drawn += 1
        return self._hash(b"draw %d" % self.drawn)[:size]

    def below(self, bound: int) -> int:
        # With 256 bits to reduce, the bias of the remainder is too small to ever show.
        return int.from_bytes(self.take(32)) % bound

    def pick[T](self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def shuffle[T](self, items: MutableSequence[T]) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]

    def _hash(self, message: bytes) -> bytes:
        return blake2b(message, key=bytes.fromhex(self.key), digest_size=32).digest()


def fingerprint(credential: str) -> str:
    """What stands for a token or a cookie in rules and in the store."""
    return blake2b(credential.encode(), digest_size=16).hexdigest()
