"""PCG64 (XSL-RR 128/64): the generator behind every fight, which any client can reproduce."""

_MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645
_MASK_128 = (1 << 128) - 1
_MASK_64 = (1 << 64) - 1
_DOUBLED = (1 << 64) + 1

INCREMENT = 0x5851F42D4C957F2D14057B7EF767814F


class Pcg64:
    __slots__ = ("state",)

    def __init__(self, seed: int) -> None:
        self.state = ((INCREMENT + seed) * _MULTIPLIER + INCREMENT) & _MASK_128

    def below(self, bound: int) -> int:
        """The next 64-bit output, scaled to `range(bound)`. A bound of 1 draws nothing."""
        if bound == 1:
            return 0
        self.state = state = (self.state * _MULTIPLIER + INCREMENT) & _MASK_128
        folded = (state >> 64) ^ (state & _MASK_64)
        # Shifting two copies side by side rotates one of them.
        return ((folded * _DOUBLED >> (state >> 122)) & _MASK_64) * bound >> 64
