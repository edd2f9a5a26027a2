"""Requests to commands, and state and events to what each viewer may see."""
