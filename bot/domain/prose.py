"""Small facts about written text: what shows, where a sentence ends, and how to close a gap."""

import hashlib
from collections.abc import Iterable

import regex

INVISIBLE = r"\p{Default_Ignorable_Code_Point}\p{Cf}\x00-\x08\x0b-\x1f\x7f-\x9f\u2800"
"""For a character class: what leaves no trace on the screen, apart from spaces, tabs and line feeds."""

LINE_START = rf"(?<![^\n])(?:[^\S\n]|[{INVISIBLE}])*+"

LINK_OR_EMOJI = (
    r"\[[^\[\]\n]{1,200}+\]\(https?://[^\s()]++\)"
    r"|https?://[^\s<>*|\"`]*[\p{L}\p{N}/=]"
    r"|<(?:a?:\w{1,32}:|@[!&]?|#|t:)\d{1,20}(?::\w)?>"
)
"""What Discord shows as one thing, mentions and timestamps included. Its characters are not prose."""

_CLOSERS = r"[*_~|\"'”’“»」』)\]）]*+"
SENTENCE_END = regex.compile(
    # A full stop after a title, an initial or a list's number ends nothing.
    r"(?<![.!?…؟।])(?!(?<=\b(?:Mrs?|Ms|Dr|St|Prof|Capt|Lt|Sgt|vs|e\.g|i\.e|[A-HJ-Z])|(?<![^\n])\d{1,2})\.(?!\.))"
    rf"[.!?…؟।]++{_CLOSERS}(?!\S)|[。！？]++{_CLOSERS}"
)

_VISIBLE = regex.compile(rf"[^\s{INVISIBLE}]")


def is_blank(text: str) -> bool:
    return _VISIBLE.search(text) is None


def utf16_length(text: str) -> int:
    """The strictest way in which Discord might count characters."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def utf16_prefix(text: str, units: int) -> str:
    """As much of the text as fits."""
    kept = text[:units]
    while (excess := utf16_length(kept) - units) > 0:
        kept = kept[: -((excess + 1) // 2)]
    return kept


def widest(gaps: Iterable[str]) -> str:
    """The strongest break among runs of whitespace: a paragraph's, then a line's, then a word's."""
    return max(gaps, key=lambda gap: (gap.count("\n"), bool(gap)), default="")


def stitch(fragments: Iterable[str]) -> str:
    """Joins what is left around removed passages, with one gap where each stood."""
    kept: list[str] = []
    gaps: list[str] = []
    for fragment in fragments:
        words = fragment.strip()
        if not words:
            gaps.append(fragment)
            continue
        gap = widest([*gaps, fragment[: fragment.index(words[0])]])
        closes_a_clause = fragment[0] in ".,;!?)" or (fragment[0] in '*_"”' and not fragment[1:2].strip())
        if kept and ("\n" in gap or not closes_a_clause):
            kept.append(gap)
        kept.append(words)
        gaps = [fragment[len(fragment.rstrip()) :]]
    return "".join(kept)


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()
