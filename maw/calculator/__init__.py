"""Fights outside a match: the odds of a match-up, and a saved fight run again."""
