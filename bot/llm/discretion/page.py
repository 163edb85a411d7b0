"""A reply as it is laid out: its speech, its actions and its sentences."""

from bisect import bisect_left, bisect_right

import regex

from bot.domain.markup import QUOTES, STYLES, Span, closers, find_spans
from bot.domain.prose import SENTENCE_END

LONGEST_LEAD = 240
"""How far back a sentence is read, so that a long one is not read again at every word."""

_PAIRS = {opener: closer for opener, closer in (STYLES | QUOTES).items() if opener != "("}
_SINGLE_QUOTES = regex.compile(r"(?<![^\s*_])['‘](?=\w)(?:[^'‘’\n]|(?<=\w)['’](?=[\w ])){1,600}+(?<=[.,!?…—])['’]")
_GOES_ON = regex.compile(r",| ?\p{Ll}|(?<=\*\*) \(")
_PADDING = regex.compile(r"[\s*_|>]{0,40}+")


class Page:
    def __init__(self, text: str) -> None:
        self.text = text
        self._spans = find_spans(text, _PAIRS)
        quotes = [span for span in self._spans if span.opener in QUOTES]
        for single in _SINGLE_QUOTES.finditer(text):
            start, end = single.span()
            quotes.append(Span(start, start + 1, end - 1, end, text[start], text[end - 1]))
        self._quotes = _outermost(quotes)
        self._actions = _outermost([span for span in self._spans if span.opener in STYLES])
        self._breaks = sorted(
            {0, len(text)}
            | {found.end() for found in SENTENCE_END.finditer(text)}
            | {found.end() for found in regex.finditer("\n", text)}
            | {quote.end for quote in self._quotes}
            | {action.end for action in self._actions if not _GOES_ON.match(text, action.end)}
        )

    def quote_at(self, position: int) -> Span | None:
        return _at(self._quotes, position)

    def action_at(self, position: int) -> Span | None:
        return _at(self._actions, position)

    def quotes(self, start: int, end: int) -> list[Span]:
        """Those that open in this stretch."""
        return self._quotes[bisect_left(self._quotes, (start,)) : bisect_left(self._quotes, (end,))]

    def quote_from(self, position: int) -> Span | None:
        """The one that comes next, with no word between."""
        padding = _PADDING.match(self.text, position)
        return next(iter(self.quotes(position, (padding.end() if padding else position) + 1)), None)

    def quote_before(self, position: int) -> Span | None:
        """The one that has just ended, on the same line."""
        window = self.text[max(position - 8, 0) : position]
        return self.quote_at(position - len(window) + len(window.rstrip(" ,*_—–-")) - 1)

    def sentence_start(self, position: int, floor: int) -> int:
        action = self.action_at(position)
        start = self._breaks[bisect_right(self._breaks, position) - 1]
        return max(start, action.start if action else 0, floor, position - LONGEST_LEAD)

    def opens_sentence(self, position: int) -> bool:
        return not self.text[self._breaks[bisect_right(self._breaks, position) - 1] : position].strip()

    def sentence_end(self, position: int) -> int:
        return self._breaks[min(bisect_right(self._breaks, position), len(self._breaks) - 1)]

    def line_end(self, position: int) -> int:
        end = self.text.find("\n", position)
        return len(self.text) if end < 0 else end

    def piece(self, start: int, end: int) -> str:
        """A stretch that shows as it did in its place: the marks that it cuts through are closed and reopened."""
        text = self.text
        spans = [span for span in self._spans if span.start < end and span.end > start]
        cut = [span for span in spans if span.start < start or span.end > end]
        # Marks that would be left around nothing go.
        idle = {
            place for span in cut for place in (*range(span.start, span.inner_start), *range(span.inner_end, span.end))
        }
        first, last = start, end
        while first < last and (text[first].isspace() or first in idle):
            first += 1
        while first < last and (text[last - 1].isspace() or last - 1 in idle):
            last -= 1
        if first == last:
            return "".join(filter(str.isspace, text[start:end]))
        cut = [span for span in cut if span.inner_start < last and span.inner_end > first]
        opening = "".join(span.opener for span in cut if span.start < first)
        closing = closers(span for span in cut if span.end > last or not span.closed)
        before, after = ("".join(filter(str.isspace, gap)) for gap in (text[start:first], text[last:end]))
        return before + opening + text[first:last] + closing + after


def _outermost(spans: list[Span]) -> list[Span]:
    kept: list[Span] = []
    for span in sorted(spans):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
    return kept


def _at(spans: list[Span], position: int) -> Span | None:
    index = bisect_left(spans, (position + 1,)) - 1
    return spans[index] if index >= 0 and position < spans[index].end else None
