"""Finds who a line speaks to, and who it merely names."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

import regex

from bot.domain.naming import EVERYDAY, TITLES, any_of, short_forms
from bot.domain.prose import LINK_OR_EMOJI

from . import vocatives

K = TypeVar("K")

# In these scripts a name may touch the next word, or its own particle.
_UNSPACED = "".join(
    rf"\p{{{script}}}" for script in ("Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar")
)
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}ー\ufe0f]]"
_KATAKANA = r"[\p{Katakana}ー]"
_EDGE = rf"(?!(?<={_LETTER}){_LETTER}|(?<={_KATAKANA}){_KATAKANA})"
# Hebrew and Arabic write "and", "to" and the like onto the front of a name.
_AFTER_PREFIX = rf"(?<=(?<!{_LETTER})[ובלכמשوفبلك]{{1,2}})"

_NOT_PROSE = regex.compile(LINK_OR_EMOJI)
# Normalising takes time by the square of a pile of accents.
_PILED_ACCENTS = regex.compile(r"(?<=[\p{M}\uff9e\uff9f]{8})[\p{M}\uff9e\uff9f]++")


@dataclass(frozen=True)
class Address(Generic[K]):
    key: K
    direct: bool
    """Spoken to, rather than spoken of."""


class _Rank(IntEnum):
    DIRECT = 0
    NAMED = 1
    DOUBTFUL = 2


class _Hit(NamedTuple):
    start: int
    end: int
    name: str
    owners: tuple[int, ...]


def addressed(text: str, names: Mapping[K, Sequence[str]]) -> list[Address[K]]:
    """Each key that the text names, once: those spoken to in order, then those spoken of, the surer first."""
    roster = _roster(tuple(map(tuple, names.values())))
    written = _plain(_NOT_PROSE.sub(" ", text))
    lowered = _lower(written)
    ranked = [
        (rank, hit.start, hit.owners)
        for group in _lists(lowered, roster.find(lowered))
        for hit, rank in _rank(group, written, lowered)
        if rank is _Rank.DIRECT or hit.name not in roster.bare_titles
    ]
    best: dict[int, _Rank] = {}
    for rank, _, owners in sorted(ranked):
        for owner in owners:
            best.setdefault(owner, rank)
    keys = list(names)
    return [Address(keys[owner], direct=rank is _Rank.DIRECT) for owner, rank in best.items()]


def _plain(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", _PILED_ACCENTS.sub("", text)).replace("’", "'")


def _lower(text: str) -> str:
    """Unlike casefold, this leaves every character in its place."""
    return text.replace("İ", "I").lower().replace("ς", "σ")


class _Roster:
    """Everything that anyone may be called. Owners are positions in the list that it was made from."""

    def __init__(self, names: Sequence[Sequence[str]]) -> None:
        whole: defaultdict[str, set[int]] = defaultdict(set)
        short: defaultdict[str, set[int]] = defaultdict(set)
        for owner, spellings in enumerate(names):
            for spelling in spellings:
                name = " ".join(_lower(_plain(spelling)).split())
                whole[name].add(owner)
                for word in short_forms(name):
                    short[word].add(owner)
        distinctive = {word: owners for word, owners in short.items() if len(owners) == 1}
        self._owners = {name: tuple(sorted(owners)) for name, owners in (distinctive | whole).items() if name}
        self.bare_titles = TITLES - whole.keys()
        initials = "".join(sorted({regex.escape(name[0]) for name in self._owners}))
        # The look at the first letter spares most places the slower tests.
        self._pattern = regex.compile(
            rf"(?=[{initials}\n])(?:{_EDGE}|{_AFTER_PREFIX}){any_of(frozenset(self._owners))}{_EDGE}(?!'t\b)", regex.V1
        )

    def find(self, lowered: str) -> list[_Hit]:
        hits: list[_Hit] = []
        for found in self._pattern.finditer(lowered, overlapped=True):
            name = " ".join(found[0].split())
            hit = _Hit(*found.span(), name, self._owners[name])
            if hits and hit.start < hits[-1].end:
                hits[-1] = max(hits[-1], hit, key=lambda rival: rival.end - rival.start)
            elif hits and hit.owners == hits[-1].owners and lowered[hits[-1].end : hit.start] == " ":
                # "Captain Voss" for Captain Elena Voss: surely a name, whatever its words are alone.
                hits[-1] = hit._replace(start=hits[-1].start, name="")
            else:
                hits.append(hit)
        return hits


_roster = lru_cache(maxsize=512)(_Roster)


def _lists(lowered: str, hits: Sequence[_Hit]) -> list[list[_Hit]]:
    """Groups the names that stand together, as in "Mira, Kit and Bram"."""
    groups: list[list[_Hit]] = []
    for hit in hits:
        if groups and vocatives.joiner(lowered, groups[-1][-1].end, hit.start):
            groups[-1].append(hit)
        else:
            groups.append([hit])
    return groups


def _rank(group: Sequence[_Hit], written: str, lowered: str) -> Iterator[tuple[_Hit, _Rank]]:
    def capitalised(hit: _Hit) -> bool:
        return not written[hit.start].islower()

    def spoken_to(first: _Hit, last: _Hit) -> bool:
        everyday = last.name in EVERYDAY or last.name in TITLES
        return vocatives.is_vocative(lowered, first.start, last.end, everyday=everyday, capitalised=capitalised(last))

    called = set(group) if spoken_to(group[0], group[-1]) else set()
    if not called and len(group) > 1:
        # No list after all: "Mira, Bram is lying", or "Have you seen Bram, Mira?"
        for hit, (left, right) in (group[0], group[:2]), (group[-1], group[-2:]):
            if vocatives.joiner(lowered, left.end, right.start) == "comma" and spoken_to(hit, hit):
                called.add(hit)

    for hit in group:
        pinged = lowered.endswith("@", 0, hit.start) and not lowered[max(hit.start - 2, 0) : hit.start - 1].isalnum()
        if pinged or hit in called:
            yield hit, _Rank.DIRECT
        elif not capitalised(hit) or (hit.name in EVERYDAY and vocatives.starts_sentence(lowered, hit.start)):
            yield hit, _Rank.DOUBTFUL
        else:
            yield hit, _Rank.NAMED
