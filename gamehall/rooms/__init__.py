"""Rooms in play. Start with `game_task.py`."""
