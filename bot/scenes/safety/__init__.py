"""Limits, the X-card, the Concierge and moderation."""
