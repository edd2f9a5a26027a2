"""Each game as the load generator plays it, in every server's own protocol."""
