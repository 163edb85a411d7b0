"""The words by which a text is found."""

import regex

from bot.domain.words import stems

_DENIAL = regex.compile(r"(?i)\b(?:no|not|never|cannot|nor|without)\b|n['’]t\b")


def terms(text: str) -> list[str]:
    """Each once, in order. They hold only letters and digits, so none can be taken for FTS5's syntax."""
    return list(dict.fromkeys(stems(text)))


def denies(text: str) -> bool:
    """Such words are too common to search by, yet they tell a text from its opposite."""
    return _DENIAL.search(text) is not None
