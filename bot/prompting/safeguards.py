"""The rules that keep a cast from governing the players. Each is worded once, in `prompts/parts/`."""

import re

from .wording import render

TRUST_HEADING = "Whose story this is"

TRUST = f"{render('parts/trust')}\n{render('parts/backbone')}"
"""What happened and what binds whom, with the reminder that characters still disagree."""
LISTENING = render("parts/listening")
HABITS = render("parts/habits")
DISPOSITION = render("parts/disposition")
"""Only for a companion, friend or partner."""
SHAPES = render("parts/shapes")

# As a Markdown heading, a label or a tag, since the sample prompts are laid out for different models.
_HEADED = re.compile(rf"^[#*< ]*{TRUST_HEADING.replace(' ', '[ _]')}[*>: ]*$", re.IGNORECASE | re.MULTILINE)

BLOCK = f"## {TRUST_HEADING}\n{TRUST}\n\n{LISTENING}"
"""What is added to a prompt that lacks the trust block."""


def carried_by(prompt: str) -> bool:
    """By its heading, so that a copy from an earlier release, or one that a GM has reworded, still counts."""
    return bool(_HEADED.search(prompt))


def in_full(*, close: bool = False) -> str:
    """Every rule, for a generator to put in a character's voice. `close` is for a companion, friend or partner."""
    return "\n\n".join((TRUST, LISTENING, HABITS, *([DISPOSITION] if close else [])))
