"""Where durable rooms are kept."""
