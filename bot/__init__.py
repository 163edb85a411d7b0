"""Soirée: a Discord bot for moderated community roleplay."""
