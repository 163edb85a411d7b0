"""Which words of a line tell what happens, and are not said by someone in the story."""

import re
from typing import NamedTuple

from .markup import QUOTES, find_spans
from .template import BARE, Marks, Template

_QUOTES = {opening: closing for opening, closing in QUOTES.items() if opening != "("}
_OTHER_SPEECH = re.compile(r"(?<!\w)['‘]\w.{0,500}?['’](?!\w)|^[—–>] ?\w.*", re.MULTILINE)
_DIRECTION, _ITALICS = Marks("((!", "))"), (Marks("*", "*"), Marks("_", "_"))


class Passage(NamedTuple):
    text: str
    is_marked: bool
    """Otherwise it may be speech with no quotation marks."""


def narrated(text: str, template: Template) -> list[Passage]:
    """A writer who marks speech narrates the rest. One who marks only actions says what follows them."""
    letters = list(text)
    for span in find_spans(text, _QUOTES):
        letters[span.start : span.end] = "." * (span.end - span.start)
    unquoted = _OTHER_SPEECH.sub(".", "".join(letters))
    if template.speech != BARE and (unquoted != text or template.action == BARE):
        return [Passage(unquoted, is_marked=True)]
    marks = (_DIRECTION, *_ITALICS, *(each for each in [template.action] if each and each.opening))
    # One word is only stressed.
    actions = [found for found in re.finditer("|".join(map(_within, marks)), unquoted) if " " in found[0].strip()]
    opening = "" if template.speech == BARE else unquoted[: actions[0].start() if actions else None]
    return [
        Passage(opening, is_marked=False),
        *(Passage(found[found.lastindex or 0], is_marked=True) for found in actions),
    ]


def _within(marks: Marks) -> str:
    """A pattern for what they enclose."""
    opening, closing = map(re.escape, marks)
    return rf"{opening}((?s:(?!{opening}).)+?){closing}" if closing else rf"(?m:^){opening}(.+)"
