"""For testing a game: one room with no Trio, or the whole server with no sockets or disk."""

from gamehall.testing.memory_hall import MemoryHall, memory_hall
from gamehall.testing.rehearsal import Rehearsal

__all__ = ["MemoryHall", "Rehearsal", "memory_hall"]
