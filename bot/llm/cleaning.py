"""Turns what a model wrote into what its character said."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from bot.domain.asides import defuse, find_asides, without
from bot.domain.base import name_key
from bot.domain.markup import code_finder
from bot.domain.prose import is_blank, stitch
from bot.domain.request import PASS

from .endings import finish
from .reasoning import read_answer, strip_reasoning
from .speakers import own_part

__all__ = ["Cleaned", "clean_reply", "strip_reasoning"]

_PASS_WORDS = r"\\?[ _-]".join(PASS.strip("[]").split())
_PASS_MARKER = regex.compile(
    r"(?P<marks>[*_`]{0,3})(?:"
    rf"\\?[\[(<【]{{1,2}} ?[*_]{{0,3}}(?i:{_PASS_WORDS})\.?[*_]{{0,3}} ?(?:\\?[\])>】]{{1,2}}|\Z)"
    # Without brackets, only capitals that stand apart from any sentence.
    rf"|(?<=(?:^|\n|[.!?*\"”] )[*_`]{{0,3}}){_PASS_WORDS}(?=[.*_` ]{{0,5}}(?:\n|\Z))"
    r")\.?(?P=marks)\.?"
)
_BARE_PASS = regex.compile(rf"[*_`]{{0,3}}{_PASS_WORDS}[.*_`]{{0,5}}", regex.IGNORECASE)
_OUR_NOTES = regex.compile(
    r"[*_]{0,3}\[(?:Notes for [^\]\n]{1,120}nobody else|Nothing has been said aloud yet)|(?<![^\n])# You: "
)
"""A model that goes on to copy these would read out its sheet, what it recalls, or what it was told in private."""
_OUR_REPORTS = regex.compile(
    r"(?<![^\n])(?:[^\n]{0,40}\[real result[^\]\n]{0,20}\]"
    r"|[^\w\n]{0,8}[🎲🪙🍾📝][^\n]{1,100}? (?:rolls|uses|flips|spins|sets|clears) )"
    r"[^\n]*+\n*+(?:[✅🟡❌🔹][^\n]*+\n*+)?"
)
"""Only the Host reports a roll. A model that writes one has copied it or made it up."""
_DEBRIS = "\n\t .,:;!-—–*_~|`#>\"“”'()[]"


@dataclass(frozen=True)
class Cleaned:
    text: str
    """Empty for a pass, and for a reply with nothing in it."""
    passed: bool


def clean_reply(text: str, *, own_names: Sequence[str], other_names: Sequence[str], cut_off: bool) -> Cleaned:
    """Drops thoughts, asides, labels, the pass marker and other people's lines, and mends a cut-off ending."""
    text, ended = read_answer(text)
    if notes := _OUR_NOTES.search(text):
        text, ended = text[: notes.start()].rstrip(), True
    around_markers = _PASS_MARKER.split(_OUR_REPORTS.sub("", text))[::2]
    text = stitch(around_markers)
    text = without(text, find_asides(text, slashes=False, spared=code_finder(text)))
    text, another_spoke = own_part(text, own_names, other_names)

    if _BARE_PASS.fullmatch(text) or (len(around_markers) > 1 and _says_nothing(text, own_names)):
        return Cleaned("", passed=True)
    # Where the model went on past its own turn, the cut fell in what has been dropped.
    if cut_off and not ended and not another_spoke:
        text = finish(text)
    return Cleaned("" if is_blank(text) else defuse(text), passed=False)


def _says_nothing(text: str, own_names: Sequence[str]) -> bool:
    """Whether all that stood beside a pass marker was punctuation, or the speaker's name."""
    words = text.strip(_DEBRIS)
    return is_blank(words) or any(
        len(words) <= 2 * len(name) and name_key(words) == name_key(name) for name in own_names
    )
