"""A transcript as Markdown."""

import re
from datetime import datetime

from bot.domain.line import Kind
from bot.scenes.host import plain

from .entries import Entry, day_of
from .style import Style

# Tags and pictures, which a viewer would run or fetch, and what would pass for a link's definition and vanish.
_ACTIVE = re.compile(r"(\\.)|<|(?<=!)\[|(?<=\]):")


class Markdown(Style):
    ending = "md"

    def head(self, part: int) -> str:
        transcript = self.transcript
        people = {"Cast": transcript.names(Kind.CHARACTER), "Players": transcript.names(Kind.PLAYER)}
        facts = [
            f"Campaign: {transcript.salon.campaign.name}",
            *(f"{label}: {', '.join(names)}" for label, names in people.items() if names),
            " · ".join(transcript.facts),
            transcript.scope,
        ]
        scene = f"\n## The scene\n\n{_quoted(transcript.scenario)}\n" if part == 1 and transcript.scenario else ""
        return f"# {_label(self.title(part))}\n\n" + "".join(f"- {_label(fact)}\n" for fact in facts) + scene

    def day(self, moment: datetime) -> str:
        return f"\n## {moment:%A} {day_of(moment)}\n"

    def entry(self, entry: Entry) -> str:
        heading = f"{'🔒 ' * entry.private}**{_label(entry.speaker)}** {_label(entry.manner)}".rstrip()
        return f"\n{heading} · {entry.at:%H:%M}\n{_quoted(entry.text)}\n"


def _label(text: str) -> str:
    return plain(" ".join(text.split()))


def _quoted(text: str) -> str:
    """In a quotation, nobody's words can pass for another's, or leave a code block open."""
    inert = _ACTIVE.sub(lambda found: found[1] or f"\\{found[0]}", text)
    return "  \n".join(f"> {row}".rstrip() for row in inert.splitlines())
