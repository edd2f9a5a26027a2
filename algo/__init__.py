"""Algo: guess the hidden cards. `docs/algo.md` has the rules and the protocol."""

from algo.game import Algo, AlgoSettings

__all__ = ["Algo", "AlgoSettings"]
