"""Recalling a thing once, however often it was said."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import TypeVar

from .terms import denies, terms

T = TypeVar("T")

# Ways of saying the same, which is all that many rewordings differ in.
_FILLERS = frozenset(terms("called named said says told mentioned really actually still know remember got way"))


def once(ranked: Iterable[T], source_and_text: Callable[[T], tuple[Hashable, str]]) -> list[T]:
    """Drops what adds no term to a better text from the same source. One new word may be the whole point."""
    kept: list[tuple[T, Hashable, frozenset[str]]] = []
    for each in ranked:
        source, text = source_and_text(each)
        stance, said = (source, denies(text)), _said(text)
        if not any(stance == other and said <= known and 2 * len(said) >= len(known) for _, other, known in kept):
            kept.append((each, stance, said))
    return [each for each, _, _ in kept]


@lru_cache(maxsize=512)
def _said(text: str) -> frozenset[str]:
    return frozenset(terms(text)) - _FILLERS
