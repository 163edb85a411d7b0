"""Cutting a long post into pieces that can be quoted alone."""

from semantic_text_splitter import TextSplitter

from bot.storage.search_index import PASSAGES_PER_LINE

PASSAGE_BYTES = 500
"""A paragraph. Bytes follow tokens better than characters do, across scripts."""


def spans(text: str) -> list[tuple[int, int]]:
    """Where each passage starts and stops: at a paragraph's end if one is near, else a sentence's, else a word's."""
    size = len(text.encode())
    if size <= PASSAGE_BYTES:
        return [(0, len(text))] if text else []
    chunks = TextSplitter(PASSAGE_BYTES * len(text) // size).chunk_indices(text)
    return [(start, start + len(chunk)) for start, chunk in chunks[:PASSAGES_PER_LINE]]
