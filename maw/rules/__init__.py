"""Maw's rules. Start at `referee`, which takes every command of a match."""
