"""One character's memories, ready to be searched. They are private, so their words are kept in no shared index."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from cachetools import LRUCache

from bot.domain.memory import Memory
from bot.storage import memories, search
from bot.storage.database import Reader

from . import scoring
from .embedding import Floats, Vectors
from .terms import terms

MOST_MEMORIES = 10_000
"""Kept in memory over all characters."""
FAINT = 0.001
"""What the commonest term is worth: never enough for a turn, but a GM who searches for it finds it."""


class Book:
    def __init__(self, revision: int, standing: Sequence[Memory], vectors: Mapping[int, bytes]) -> None:
        self.revision, self.memories = revision, standing
        self.pinned = [memory for memory in standing if memory.pinned]
        self._vectors = Vectors()
        self._slots = self._vectors.add([vectors.get(memory.id) for memory in standing])
        self._weights = np.array([memory.weight for memory in standing])
        self._read_through = np.array([memory.read_through for memory in standing], np.int64)
        self._holders: dict[str, list[int]] = defaultdict(list)
        for place, memory in enumerate(standing):
            for term in terms(f"{memory.about} {memory.text}"):
                self._holders[term].append(place)

    @property
    def size(self) -> int:
        return min(len(self.memories) + 32, MOST_MEMORIES)

    def best(
        self, wanted: Mapping[str, float], direction: Floats | None, count: int, *, through: int, least: float
    ) -> list[Memory]:
        """Of those that score above `least`. Importance orders them, but makes none relevant."""
        if not self.memories:
            return []
        known = self._read_through <= through
        total = int(known.sum())
        words = np.zeros(len(known), np.float32)
        for term, weight in wanted.items():
            if places := self._holders.get(term):
                words[places] += weight * max(scoring.rarity(int(known[places].sum()), total), FAINT)
        scores = np.zeros_like(words)
        scores[known] = scoring.fused(words[known], self._vectors.cosines(direction)[self._slots[known]])
        worthy = np.flatnonzero(scores > least)[::-1]
        order = np.argsort(-(scores * (1 + self._weights))[worthy], kind="stable")
        return [self.memories[place] for place in worthy[order[:count]]]


class Books:
    def __init__(self, db: Reader, model: str) -> None:
        self._db, self._model = db, model
        self._kept: LRUCache[tuple[int, int], Book] = LRUCache(MOST_MEMORIES, lambda book: book.size)

    async def of(self, campaign_id: int, character_id: int, revision: int) -> Book:
        book = self._kept.get((campaign_id, character_id))
        if book is None or book.revision != revision:
            standing = await memories.of_character(self._db, campaign_id, character_id)
            vectors = await search.memory_vectors(self._db, [memory.id for memory in standing], self._model)
            book = self._kept[campaign_id, character_id] = await asyncio.to_thread(Book, revision, standing, vectors)
        return book
