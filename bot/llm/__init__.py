"""Profiles, providers, the spending gate, and cleaning a reply."""
