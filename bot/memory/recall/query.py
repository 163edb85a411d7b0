"""What to search for: whatever is new to the character."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import regex

from bot.domain.line import Line

from .passages import spans
from .terms import terms

MOST_TERMS = 32
MOST_LINES = 4
FADING = 0.5
"""What a line weighs beside the one after it."""
ENOUGH_TERMS = 2
"""With fewer, as in "Go on", the new lines do not say what the talk is about, and earlier ones are added."""
OLD = 0.25
"""What such an earlier line keeps of its weight."""
LONGEST_READ = 2000
MOST_EMBEDDED = 2

_NOT_ADDRESSED = r"(?i)(?<!, ?|@)\b\L<names>\b(?!,)"


class Query(NamedTuple):
    terms: dict[str, float]
    """With their weights, at most 1."""
    texts: list[tuple[str, float]]
    """To embed, with their weights."""
    subjects: frozenset[str]
    """Speakers who are spoken of, whose own words are likely to be wanted."""
    speakers: frozenset[str]


def query_for(lines: Sequence[Line], character_id: int, own_names: Collection[str]) -> Query:
    """Back to the character's own last line; and past it when there is little else, as on a nudge."""
    speakers = frozenset((*own_names, *(line.speaker for line in lines)))
    names = {term for speaker in speakers for term in terms(speaker)}
    weights: dict[str, float] = {}
    texts: list[tuple[str, float]] = []
    subjects: frozenset[str] = frozenset()
    weight, is_new = 1.0, True
    for line in reversed(lines[-MOST_LINES:]):
        is_new = is_new and line.character_id != character_id
        if not is_new and len(weights.keys() - names) >= ENOUGH_TERMS:
            break
        if not is_new and weights.keys() - names:
            weight *= OLD
        text = line.text[-LONGEST_READ:]
        spoken_of = _spoken_of(text, speakers)
        subjects = spoken_of if line is lines[-1] else subjects
        # A name that only calls on someone says nothing of the matter.
        calls = names.difference(*map(terms, spoken_of))
        found = [term for term in terms(text) if term not in calls]
        # In a long post, long words are the likeliest to be rare, and the end is what wants an answer.
        for term in sorted(found, key=len)[::-1]:
            weights.setdefault(term, weight)
        if set(found) - names:
            texts.append((gist(text, speakers), weight))
            weight *= FADING
    return Query(dict(list(weights.items())[:MOST_TERMS]), texts[:MOST_EMBEDDED], subjects, speakers)


def gist(text: str, names: Collection[str]) -> str:
    """What is embedded of a line: its last passage, with no names, which sway a small model more than all else."""
    text = text[-LONGEST_READ:]
    start, stop = (spans(text) or [(0, 0)])[-1]
    return regex.sub(r"\b\L<names>\b(?:['’]s)?", "", text[start:stop], names=sorted(names))


def _spoken_of(text: str, names: Collection[str]) -> frozenset[str]:
    found = {name.casefold() for name in regex.findall(_NOT_ADDRESSED, text, names=sorted(names))}
    return frozenset(name for name in names if name.casefold() in found)
