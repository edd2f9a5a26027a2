"""Gamehall and its peers, side by side on the same work. `python -m bench --help` says how."""
