"""Sockets, HTTP and WebSocket. Knows nothing of rooms."""
