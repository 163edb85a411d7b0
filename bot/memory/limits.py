"""A proposal's limit, for when the model has let it fall. This knows English only."""

import regex

from bot.domain.words import stems

from .assent import sentences_of

_LIMIT = regex.compile(
    r"\b(?:until|till|unless|(?:as|so) long as|only (?:if|while)|on (?:the |one )?condition|provided that"
    r"|for (?:an?|the|one|two|three|\d+) (?:hour|night|day|week|month|year)s?)\b[^.!?;,*_“”\"\n]{0,120}",
    regex.IGNORECASE,
)


def limit_in(said: str, terms: str) -> str:
    """One that stands in a sentence about these terms, or in the next."""
    matter, follows = set(stems(terms)), False
    for sentence in sentences_of(said):
        is_about = not matter.isdisjoint(stems(sentence))
        if (is_about or follows) and (found := _LIMIT.search(sentence)):
            return found[0].strip()
        follows = is_about
    return ""
