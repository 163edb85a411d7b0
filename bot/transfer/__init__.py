"""Bringing a campaign in, and taking it out."""
