"""Keeps what is private out of a public reply."""

from .covers import Embed, blown
from .sentences import words_of
from .whispers import Whisper, take_whispers

__all__ = ["Embed", "Whisper", "blown", "take_whispers", "words_of"]
