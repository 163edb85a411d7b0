"""Finds the stretches of a text that Discord's Markdown, or quotation marks, enclose."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import regex

from .prose import LINK_OR_EMOJI

FENCE = "```"
STYLES = {mark: mark for mark in ("*", "**", "_", "__", "~~", "||")}
QUOTES = {'"': '"', "“": "”", "„": "“", "«": "»", "「": "」", "『": "』", "(": ")"}

_CODE = (
    r"(?P<fence>```(?:[\w+#.-]{0,20}\r?\n)?)(?P<inner>(?s:.*?))(?P<closer>```|\Z)"
    r"|(?P<ticks>``?+)(?P<inner>[^`\n]++)(?P<closer>(?P=ticks))"
)
_TOKEN = regex.compile(rf"\\[^\w\s]|\\_|{_CODE}|{LINK_OR_EMOJI}|(?P<marks>\*++|_++|~~|\|\||[\"“”„«»「」『』()])")


class Span(NamedTuple):
    start: int
    inner_start: int
    inner_end: int
    end: int
    opener: str
    closer: str
    """With the opener, what to write around a piece of the inner text so that it shows the same."""

    @property
    def closed(self) -> bool:
        return self.inner_end < self.end

    @property
    def is_code(self) -> bool:
        return self.opener.startswith("`")

    @property
    def is_fence(self) -> bool:
        return self.opener.startswith(FENCE)


def find_spans(text: str, pairs: Mapping[str, str] = STYLES) -> list[Span]:
    """Code, and what the pairs of marks enclose outside code, by start. An unclosed span runs to the end."""
    spans: list[Span] = []
    opened: dict[str, tuple[int, int]] = {}
    """By closing mark: where its opening mark starts and ends."""

    def close(closer: str, inner_end: int, end: int) -> None:
        start, inner_start = opened.pop(closer)
        spans.append(Span(start, inner_start, inner_end, end, text[start:inner_start], closer))

    for token in _TOKEN.finditer(text):
        start, end = token.span()
        if token["fence"]:
            opener = token["fence"].rstrip() + "\n"
            spans.append(Span(start, *token.span("inner"), end, opener, "\n" + FENCE))
        elif ticks := token["ticks"]:
            spans.append(Span(start, *token.span("inner"), end, ticks, ticks))
        elif run := token["marks"]:
            before, after = text[start - 1 : start], text[end : end + 1]
            for mark in (run[:2], run[2]) if len(run) == 3 else (run,):
                if mark in opened and _may_close(mark, before, after):
                    close(mark, start, start + len(mark))
                elif mark in pairs and _may_open(mark, before, after):
                    opened[pairs[mark]] = (start, start + len(mark))
                start += len(mark)
    for closer in list(opened):
        close(closer, len(text), len(text))
    return sorted(spans)


def closers(spans: Iterable[Span]) -> str:
    """The marks that close these spans, innermost first."""
    return "".join(span.closer for span in sorted(spans, reverse=True))


def code_finder(text: str) -> Callable[[int], bool]:
    """A test for whether a position in the text is within code."""
    inside = bytearray(len(text) + 1)
    for span in find_spans(text, {}) if "`" in text else ():
        if span.is_code:
            inside[span.inner_start : span.inner_end] = b"\1" * (span.inner_end - span.inner_start)
    return lambda position: bool(inside[position])


def _may_open(mark: str, before: str, after: str) -> bool:
    if mark in ("||", "«", "「", "『"):
        return True
    # Not a bullet, 5*3, snake_case, a height in inches or a sad face.
    in_a_word = before.isascii() and before.isalnum()
    return bool(after.strip()) and not in_a_word and before + mark != ":("


def _may_close(mark: str, before: str, after: str) -> bool:
    if mark.startswith("_") and after.isalnum():
        return False
    return mark in ("||", "»") or not before.isspace()
