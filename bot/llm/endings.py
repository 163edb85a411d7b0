"""Gives an ending to a reply that ran out of tokens."""

import regex

from bot.domain.markup import QUOTES, STYLES, Span, closers, code_finder, find_spans
from bot.domain.prose import SENTENCE_END, is_blank

_PAIRS = STYLES | QUOTES
_WHOLE_LINE = regex.compile(r"[^\s,:;*_#-](?=[*_]{0,3}+[^\S\n]*+\n)[*_]*+")
_BETWEEN_SENTENCES = regex.compile(r"(?r)(?:^|\n|[.!?…。！？\"”*]) {0,3}")
_SENTENCE_GOES_ON = regex.compile(r"\S| +\p{Ll}")
_LOOSE_END = regex.compile(r"(?r)(?:[\s,;:，、—–-]|(?<!\S)[*_~`\"“„«(]++|[「『])*+")


def finish(text: str) -> str:
    """The text up to its last whole sentence, or else all of it and an ellipsis, with its marks closed."""
    end = _last_whole_end(text)
    if end:
        return _closed(text[:end])
    loose_end = _LOOSE_END.match(text)
    words = text[: loose_end.start()] if loose_end else text
    return "" if is_blank(words) else _closed(words + "…")


def _closed(text: str) -> str:
    return text + closers(span for span in find_spans(text, _PAIRS) if not span.closed)


def _last_whole_end(text: str) -> int:
    in_code = code_finder(text)
    ends = [found.end() for found in SENTENCE_END.finditer(text) if not in_code(found.start())]
    ends += [found.end() for found in _WHOLE_LINE.finditer(text) if not in_code(found.start())]
    for span in find_spans(text, _PAIRS):
        if span.is_fence and not span.closed:
            # Code has lines for sentences, and the line that opens it is none.
            lines = text[span.inner_start :].rpartition("\n")[0].rstrip()
            ends = [end for end in ends if end <= span.start] + ([span.inner_start + len(lines)] if lines else [])
        elif span.is_fence or is_action(text, span):
            ends.append(span.end)
    return max(ends, default=0)


def is_action(text: str, span: Span) -> bool:
    """`*waves*` is whole without a full stop, unlike a stressed word within a sentence."""
    return (
        span.closed
        and span.opener in ("*", "_")
        and bool(_BETWEEN_SENTENCES.match(text, 0, span.start))
        and not _SENTENCE_GOES_ON.match(text, span.end)
    )
