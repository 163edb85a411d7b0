"""Searching pages of knowledge by their words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import regex
from semantic_text_splitter import MarkdownSplitter

from bot.characters.lore.pages import Leaf

from .recall.scoring import rarity
from .recall.terms import terms

PASSAGE_BYTES = 1000
MOST_PASSAGES = 5
PLAIN_WORD = 0.6
"""What one rare word is worth, where 1 is enough. A name, a tag or a word of a heading is enough alone."""
SHARE_OF_QUERY = 0.18
"""Less is enough for a question of a few words."""
BESIDE_THE_BEST = 0.5

_HEADING = regex.compile(r"(?m)^#{1,6} +(.+)")
_NAME = regex.compile(r"(?<=[\p{Ll},;] )\p{Lu}\p{L}+")


class Found(NamedTuple):
    page: "Knowledge"
    number: int

    @property
    def text(self) -> str:
        return self.page.passages[self.number]


class Knowledge:
    def __init__(self, title: str, leaf: Leaf) -> None:
        self.title = title
        size = PASSAGE_BYTES * (len(leaf.text) + 1) // (len(leaf.text.encode()) + 1)
        # Never less than half of it, or a heading would be parted from its text.
        self.passages = MarkdownSplitter((size // 2, size)).chunks(leaf.text)
        self.holders: dict[str, list[tuple[int, bool]]] = defaultdict(list)
        """For each term, the passages that hold it, and whether it names their subject."""
        names = set(terms(" ".join(_NAME.findall(leaf.text))))
        for number, passage in enumerate(self.passages):
            labels = _HEADING.findall(passage) + ([] if number else [title, *leaf.tags])
            subjects = set(terms(" ".join(labels)))
            for term in subjects.union(terms(passage)):
                self.holders[term].append((number, term in subjects or term in names))


def search(pages: Sequence[Knowledge], query: Mapping[str, float]) -> list[Found]:
    """The best first; of equals, the earlier page's. Only these pages sway a score."""
    passages = sum(len(page.passages) for page in pages)
    scores: defaultdict[tuple[int, int], float] = defaultdict(float)
    for term, weight in query.items():
        holders = [(place, *held) for place, page in enumerate(pages) for held in page.holders.get(term, ())]
        worth = rarity(len(holders), passages)
        for place, number, is_subject in holders:
            if gain := weight * (1 + worth if is_subject else PLAIN_WORD * worth):
                scores[place, number] += gain
    enough = max(min(1, SHARE_OF_QUERY * sum(query.values())), BESIDE_THE_BEST * max(scores.values(), default=0))
    best = sorted((where for where, score in scores.items() if score >= enough), key=lambda at: (-scores[at], at))
    return [Found(pages[place], number) for place, number in best[:MOST_PASSAGES]]
