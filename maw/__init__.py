"""Maw: four players recruit minions, whose boards then fight by themselves."""

from maw.game import Maw, MawSettings

__all__ = ["Maw", "MawSettings"]
