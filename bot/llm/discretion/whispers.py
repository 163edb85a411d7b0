"""A model that writes a whisper out, in place of calling the tool, has whispered."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import regex

from bot.domain.markup import Span
from bot.domain.prose import stitch

from .company import Company, company_of
from .openings import Opening, find_openings, may_whisper
from .page import Page
from .returns import find_return

MOST_WHISPERS = 24
"""A model that writes more is stuck in a loop, and the rest of its reply is dropped."""

_WORD = regex.compile(r"[^\W_]|\p{Extended_Pictographic}")
_WHOLE_QUOTE = regex.compile(r"(?<=[.,!?…—。！？].)|[.,]? ?(?:[*_\n]|\Z)")
_ATTRIBUTION = regex.compile(r"(?<=,.) |,? \p{Ll}")
_CLOSING_ACTION = regex.compile(r"(?r)\n\n\*[^*\n]++\*\s*+")


class Whisper(NamedTuple):
    to: str
    """As it was written; empty if nobody was named."""
    text: str


def take_whispers(text: str, *, own_names: Sequence[str], names: Sequence[str] = ()) -> tuple[str, list[Whisper]]:
    """What is left to say aloud, and the whispers.

    Narration counts when it is aimed at "you" or at one of `names`. With no names there is nobody to overhear, so a
    whisper is a tone of voice unless it is marked with its hearer, as in `[Whispers to Kit]`.
    """
    if not may_whisper(text):
        return text, []
    page, company = Page(text), company_of(tuple(own_names), tuple(names))
    found = (each for each in find_openings(page, company) if names or (each.marked and each.to))
    openings = list(islice(found, MOST_WHISPERS + 1))
    length = openings.pop().start if len(openings) > MOST_WHISPERS else len(text)
    label = company.other_label.search(text)
    own_end = label.start() if label else length

    public: list[str] = []
    whispers: list[Whisper] = []
    position = 0
    for opening, stop in zip(openings, [*(each.start for each in openings[1:]), length], strict=False):
        is_own = opening.start < own_end
        words, end = _words(page, company, opening, min(stop, own_end) if is_own else stop)
        if _WORD.search(words) or (end == stop < length):
            public.append(_without_last_label(company, page.piece(position, opening.start)))
            position = end
        # What the model went on to write for somebody else was never said.
        if _WORD.search(words) and is_own:
            whispers.append(Whisper(opening.to, words))
    if not public and length == len(text):
        return text, []
    return stitch(_tidy(piece) for piece in [*public, page.piece(position, length)]), whispers


def _words(page: Page, company: Company, opening: Opening, stop: int) -> tuple[str, int]:
    """What is whispered, and where the public part resumes."""
    text = page.text
    if opening.enclosed:
        return _bare(page, opening.end, opening.enclosed[0]), opening.enclosed[1]
    first = page.quote_from(opening.end)
    quoted = opening.needs_quotes or bool(first and _WHOLE_QUOTE.match(text, first.end))
    end, resume = find_return(page, company, opening, max(stop, opening.end), quoted)
    start = min(opening.end, end)
    if quoted:
        quotes = page.quotes(start, end)
        if not opening.said and not first and not (quotes and quotes[0].start < page.line_end(start - 1)):
            return "", start  # It is only reported.
        last = min(_end_of_speech(page, opening, quotes[-1]), end) if quotes else start
        start = quotes[0].start if quotes else start
    elif (action := page.action_at(start - 1)) and _encloses_all(page, action, start):
        last = min(action.end, end)
    else:
        closing = _CLOSING_ACTION.match(text, start, end)
        last = closing.start() if closing and _WORD.search(text, start, closing.start()) else end
    said, words = _bare(page, *opening.said) if opening.said else "", _bare(page, start, last)
    if said.endswith(",") and words[:1].isupper():
        said = said[:-1] + "."
    return f"{said} {words}".strip(" ,"), last if _WORD.search(text, last, end) else resume


def _end_of_speech(page: Page, opening: Opening, quote: Span) -> int:
    end = page.sentence_end(quote.end) if _ATTRIBUTION.match(page.text, quote.end) else quote.end
    line_end = page.line_end(end - 1)
    rest = page.text[end:line_end].strip()
    # A marker covers its whole line, but for a closing action.
    return line_end if opening.marked and rest and not rest.startswith("*") else end


def _encloses_all(page: Page, action: Span, start: int) -> bool:
    """As in `*whispers to Kit: run*`."""
    ends_there = regex.match(r" ?(?:[\n\"“\p{Lu}]|\Z)", page.text[action.end : action.end + 2])
    return bool(action.closed and ends_there and _WORD.search(page.text, start, max(action.inner_end, start)))


def _bare(page: Page, start: int, end: int) -> str:
    """The stretch, without the marks around the whole of it."""
    words = page.piece(start, max(start, end)).strip().lstrip(":： ")
    for _ in range(3):
        inner = Page(words)
        whole = [span for span in (inner.action_at(0), inner.quote_at(0)) if span and not words[span.end :].strip(".,")]
        if not whole:
            break
        words = words[whole[0].inner_start : whole[0].inner_end].strip()
    return words


def _without_last_label(company: Company, piece: str) -> str:
    head, gap, line = piece.rstrip().rpartition("\n")
    return head + gap if len(line) < 120 and line.strip() and not company.unlabelled(line) else piece


def _tidy(piece: str) -> str:
    """Punctuation that belonged to a whisper goes with it."""
    return regex.sub(r"\A[.,;](?!\.)", "", piece) if _WORD.search(piece) else "".join(filter(str.isspace, piece))
