"""Maw on the wire: `requests` reads what clients send, and `telling` says what each may know."""
