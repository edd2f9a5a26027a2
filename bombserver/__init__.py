"""Bomb: pass it on, fast. `docs/bomb.md` has the rules and the protocol."""

from bombserver.game import Bomb, BombSettings

__all__ = ["Bomb", "BombSettings"]
