"""Lorebooks and pages: reading them, and what a scene wakes in them."""
