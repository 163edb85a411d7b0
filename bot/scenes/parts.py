"""Splits a line into Discord messages, and puts it together again from them."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import regex

from bot.domain.markup import Span, closers, find_spans
from bot.domain.prose import INVISIBLE, LINK_OR_EMOJI, SENTENCE_END, is_blank, utf16_length, utf16_prefix, widest

MESSAGE_LIMIT = 2000

_PARAGRAPH_END = regex.compile(r"\S(?=[^\S\n]*+\n[^\S\n]*+\n)")
_LINE_END = regex.compile(r"\S(?=[^\S\n]*+\n)")
_WORD_END = regex.compile(r"\S(?=[^\S\xa0\u202f])")
_GRAPHEME = regex.compile(r"\X")
_UNCUTTABLE = regex.compile(rf"{LINK_OR_EMOJI}|\\\S")
_GAP = regex.compile(r"\s*+")
_INVISIBLE = regex.compile(rf"[{INVISIBLE}]+")


class _Part(NamedTuple):
    gap: str
    """What lay between the previous part and this one, and is not posted."""
    opening: str
    body: str
    closing: str

    @property
    def text(self) -> str:
        return self.opening + self.body + self.closing


def split_text(text: str, limit: int = MESSAGE_LIMIT) -> list[str]:
    """Parts of at most `limit` UTF-16 units, each with its own Markdown closed. A blank text has none."""
    return [part.text for part in _split(text, limit)]


def rejoin(original: str, parts: Sequence[str | None], limit: int = MESSAGE_LIMIT) -> str:
    """The line's text, given its parts as they now stand: one entry for each, None where it was deleted."""
    pairs = list(zip(_split(original, limit), parts, strict=True))
    if all(now is not None and same_text(now, part.text) for part, now in pairs):
        return original

    kept: list[str] = []
    gaps: list[str] = []
    closing = ""
    for part, now in pairs:
        gaps.append(part.gap)
        if now is None or is_blank(now):
            continue
        now = part.text if same_text(now, part.text) else now.strip()
        if kept and len(gaps) == 1 and kept[-1].endswith(closing) and now.startswith(part.opening):
            kept[-1] = kept[-1].removesuffix(closing)
            kept += [part.gap, now.removeprefix(part.opening)]
        else:
            # Beside a deletion, or an edit that took away their partners, the added marks are still needed.
            kept += [widest([*gaps, " "]) if kept else "", now]
        gaps, closing = [], part.closing
    return "".join(kept)


def same_text(a: str, b: str) -> bool:
    """Whether two texts differ only by what Discord may strip from a post."""
    return _INVISIBLE.sub("", a).strip() == _INVISIBLE.sub("", b).strip()


def _split(text: str, limit: int) -> list[_Part]:
    if limit < 2:
        raise ValueError("A part needs room for one character, which may take two units.")
    text = text.strip()
    if utf16_length(text) <= limit:
        return [] if is_blank(text) else [_Part("", "", text, "")]
    return list(_Splitter(text, limit).parts())


class _Splitter:
    def __init__(self, text: str, limit: int) -> None:
        self._text = text
        self._limit = limit
        self._ahead = deque(span for span in find_spans(text) if span.closed)
        self._nearby: list[Span] = []
        self._sealed = bytearray(len(text) + 1)
        """True at the positions where a cut would spoil a link, an emoji or a mark."""
        for whole in _UNCUTTABLE.finditer(text):
            self._seal(*whole.span())
        for span in self._ahead:
            # Each mark stays with the nearest character that it encloses.
            inner = text[span.inner_start : span.inner_end]
            self._seal(span.start, span.inner_end - len(inner.lstrip()) + 1)
            self._seal(span.inner_start + len(inner.rstrip()) - 1, span.end)

    def parts(self) -> Iterator[_Part]:
        start = posted_to = 0
        carried: list[Span] = []
        while start < len(self._text):
            opening = "".join(span.opener for span in carried)
            end, carried = self._cut(start, self._limit - utf16_length(opening))
            body = self._text[start:end].rstrip()
            if not is_blank(body):
                yield _Part(self._text[posted_to:start], opening, body, closers(carried))
                posted_to = start + len(body)
            start = self._resume(end, in_fence=any(span.is_fence for span in carried))

    def _seal(self, start: int, end: int) -> None:
        self._sealed[start + 1 : end] = b"\1" * (end - start - 1)

    def _cut(self, start: int, room: int) -> tuple[int, list[Span]]:
        """Where the part that starts here ends, and the spans that go on past it."""
        fitting = len(utf16_prefix(self._text[start : start + room], room))
        if start + fitting == len(self._text):
            return len(self._text), []
        self._nearby = [span for span in self._nearby if span.end > start]
        while self._ahead and self._ahead[0].start < start + fitting:
            self._nearby.append(self._ahead.popleft())

        for end in self._ends(start, fitting):
            carried = [span for span in self._nearby if span.inner_start < end < span.inner_end]
            if sum(utf16_length(span.opener + span.closer) for span in carried) > self._limit // 2:
                carried = []  # The marks would crowd out the words.
            if utf16_length(self._text[start:end] + closers(carried)) <= room:
                return end, carried
        return start + fitting, []

    def _ends(self, start: int, fitting: int) -> Iterator[int]:
        """The places to cut, best first."""
        # A little more than fits, to see what follows the last character.
        window = self._text[start : start + fitting + 4]
        graphemes = [end for end in accumulate(map(len, _GRAPHEME.findall(window))) if end <= fitting]
        allowed = {end for end in graphemes if not self._sealed[start + end]}
        # A fine break is not worth a stub of a message.
        worthwhile = fitting // 3
        for pattern, least in (
            (_PARAGRAPH_END, worthwhile),
            (_LINE_END, worthwhile),
            (SENTENCE_END, worthwhile),
            (_WORD_END, 0),
        ):
            ends = [found.end() for found in pattern.finditer(window)]
            yield from (start + end for end in reversed(ends) if end >= least and end in allowed)
        yield from (start + end for end in sorted(allowed, reverse=True))
        yield from (start + end for end in reversed(graphemes))

    def _resume(self, end: int, *, in_fence: bool) -> int:
        """Where the next part starts: past the whitespace, except for the indentation of code."""
        gap = _GAP.match(self._text, end)
        assert gap is not None
        _, newline, indentation = gap[0].rpartition("\n")
        keeps_indentation = in_fence and newline and len(indentation) < self._limit // 4
        return gap.end() - len(indentation) if keeps_indentation else gap.end()
