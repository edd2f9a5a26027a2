"""Rooms: the game task, its player tasks, and the directory that finds them."""
