"""A line's way, from intake to the outbox."""
