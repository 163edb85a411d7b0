"""A view becomes messages."""
