"""Rooms in play. Start with `room.py`: it holds the game task."""
