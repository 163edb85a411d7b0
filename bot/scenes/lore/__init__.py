"""Lorebooks, knowledge and core notes in play."""
