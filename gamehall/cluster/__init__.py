"""Several processes as one server. PostgreSQL does the agreeing; `docs/cluster.md` says how."""
