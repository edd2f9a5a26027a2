"""Where rooms are kept: one interface, on SQLite or PostgreSQL."""
