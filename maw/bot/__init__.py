"""Maw's computer player. It sees what a person in its seat sees, and remembers nothing."""

from maw.bot.turn import choose

__all__ = ["choose"]
