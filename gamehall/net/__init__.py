"""HTTP and WebSocket on one port. Nothing here knows of rooms or games."""
