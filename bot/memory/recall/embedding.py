"""A text's meaning as a vector of single bytes, a quarter the size of the model's own."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from threading import Condition
from typing import Protocol

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Vectors made under another name are made again."""

    @property
    def ready(self) -> bool: ...

    def embed(self, text: str) -> Floats:
        """Blocks, and is called from several threads."""


class Meanings:
    def __init__(self, embedder: Embedder | None) -> None:
        self._embedder = embedder
        self.model = embedder.name if embedder else ""
        # A line is wanted as a query, perhaps by several characters, and then for the index.
        # With the condition, a thread that wants a vector waits for the one that is already making it.
        self.of = cached(LRUCache[object, bytes](512), condition=Condition())(self._embed)

    @property
    def ready(self) -> bool:
        return self._embedder is not None and self._embedder.ready

    def begin(self, text: str) -> None:
        def prepare() -> None:
            with suppress(Exception):  # Whoever needs the vector meets the fault again.
                self.of(text)

        asyncio.get_running_loop().run_in_executor(None, prepare)

    def blend(self, texts: Sequence[tuple[str, float]]) -> Floats:
        """The direction of several texts, each with its weight."""
        vectors = unpack([self.of(text) for text, _ in texts])
        blended = np.array([weight for _, weight in texts]) @ (vectors * inverse_norms(vectors)[:, None])
        return np.asarray(blended / (np.linalg.norm(blended) or 1), np.float32)

    def _embed(self, text: str) -> bytes:
        assert self._embedder, "callers ask whether it is ready"
        vector = self._embedder.embed(text)
        return bytes(np.rint(vector * (127 / (np.abs(vector).max() or 1))).astype(np.int8))


def unpack(vectors: Sequence[bytes]) -> NDArray[np.int8]:
    return np.frombuffer(b"".join(vectors), np.int8).reshape(len(vectors), -1)


def inverse_norms(vectors: NDArray[np.int8]) -> Floats:
    return np.asarray(1 / np.maximum(np.linalg.norm(vectors.astype(np.float32), axis=1), 1), np.float32)


class Vectors:
    """It only grows, and in blocks, so that little is copied and a search in another thread sees nothing move."""

    BLOCK = 256
    NONE = -1

    def __init__(self) -> None:
        self._blocks: list[tuple[NDArray[np.int8], Floats]] = []
        self.count = 0

    def add(self, vectors: Sequence[bytes | None]) -> NDArray[np.int32]:
        """Gives the slot of each."""
        slots = np.full(len(vectors), self.NONE, np.int32)
        places = [place for place, vector in enumerate(vectors) if vector]
        slots[places] = range(self.count, self.count + len(places))
        waiting = [vector for vector in vectors if vector]
        while waiting:
            start = self.count % self.BLOCK
            added, waiting = unpack(waiting[: self.BLOCK - start]), waiting[self.BLOCK - start :]
            if start:
                block, scales = self._blocks[-1]
                self._blocks[-1] = np.concatenate([block, added]), np.concatenate([scales, inverse_norms(added)])
            else:
                self._blocks.append((added, inverse_norms(added)))
            self.count += len(added)
        return slots

    def cosines(self, direction: Floats | None) -> Floats:
        """By slot, and NaN where there is nothing to compare: at `NONE`, or everywhere without a direction."""
        if direction is None:
            return np.full(self.count + 1, np.nan, np.float32)
        # Unlike `@`, vecdot sums each row alike wherever it lies, so unseen rows cannot even change the rounding.
        blocks = [np.vecdot(block.astype(np.float32), direction) * scales for block, scales in self._blocks]
        return np.concatenate([*blocks, np.array([np.nan], np.float32)])
