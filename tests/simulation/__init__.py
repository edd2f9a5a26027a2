"""The whole server, its players and their bad luck, all from one seed on the mock clock."""
