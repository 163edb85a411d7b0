"""Whether a scene has any use for dice. It is asked on every turn."""

import re

from bot.domain.line import Way
from bot.prompting.brief import Brief

# Each starts with plain letters, and so they are many times quicker to look for than one pattern would be.
_PATTERNS = (
    re.compile(r"d[0-9](?<![a-z]..)[0-9]*\b"),
    re.compile(r"dice(?<![a-z]dice)\b"),
    re.compile(r"roll (?<![a-z]roll )(?:for|an?|again|initiative)\b"),
    re.compile(r"coin(?:(?<=flip a coin)|(?<=toss a coin)| flip| toss)"),
    *(re.compile(rf"{sides}(?<=[wk]{sides})(?<![a-z][wk]{sides})\b") for sides in (6, 20)),
)
_WORDS = (
    *("spin the bottle", "os dados", "un dado", "um dado", "i dadi", "dobbelste", "würfel", "würfle", "tärning"),
    *("les dés ", "les dés.", "de dés", "un dé ", "kością", "kośćmi", "кубик", "к6", "д6", "к20", "д20"),
    *("骰", "ダイス", "サイコロ", "주사위", "🎲"),
)
_BY_RAREST = tuple((max(word), word) for word in _WORDS)
"""One letter is far quicker to look for than a word, and rules out most languages."""


def dice_come_up(brief: Brief, text: str) -> bool:
    """`text` is what is being spoken of, in lower case."""
    if brief.seat.narrates or any(line.way == Way.ROLL for line in brief.lines):
        return True
    named = any(letter in text and word in text for letter, word in _BY_RAREST)
    return named or any(pattern.search(text) for pattern in _PATTERNS)
