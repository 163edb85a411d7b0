"""Everything that one turn may be told."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from bot.domain.character import Sheet
from bot.domain.confidence import Inform
from bot.domain.custom_tool import CustomTool
from bot.domain.figure import Figure
from bot.domain.line import HOST, NARRATOR, Line
from bot.domain.people import Persona
from bot.domain.request import Message, Tool
from bot.domain.salon import Salon, Seat
from bot.domain.story import Story

from .macros import expand
from .recollection import Recollection
from .transcript import Labels, harmless

GUEST = "Guest"
"""What `{{user}}` becomes unless exactly one player is there."""


def fill(text: str, sheet: Sheet, *, user: str = GUEST, seed: int = 0, original: str = "") -> str:
    """Expand the macros in a text from a character's vault."""
    return expand(text, char=sheet.nickname or sheet.name, user=user, seed=seed, original=original).strip()


class Round(NamedTuple):
    """What the model said when it called tools, and what came of each call."""

    said: Message
    results: tuple[str, ...]


@dataclass(frozen=True)
class Brief:
    salon: Salon
    seat: Seat
    sheet: Sheet
    lines: Sequence[Line]
    """From the character's own view."""
    others: Sequence[Sheet] = ()
    """The other characters present. Only their names and identities are told."""
    story: Story = field(default_factory=Story)
    """What it knows of all before those lines."""
    recollection: Recollection = field(default_factory=Recollection)
    """What those lines bring back to it."""
    lore: Sequence[str] = ()
    """What those lines wake in its books."""
    outfits: str = ""
    """What it wears, and what it can see the others wear."""
    figure: Figure | None = None
    """For its dressing tools. None if it has no wardrobe."""
    custom_tools: Sequence[CustomTool] = ()
    personas: Mapping[int, Persona] = field(default_factory=dict)
    pictures: Sequence[tuple[int, bytes]] = ()
    local_time: datetime | None = None
    story_time: str = ""
    overheard: Sequence[Line] = ()
    """For a narrator: the private lines that it was no party to."""
    others_informs: Sequence[Inform] = ()
    """For a narrator."""
    may_pass: bool = False
    hint: str = ""
    second_try: bool = False
    informs: Sequence[Inform] = ()
    answering: Line | None = None
    """The whisper or question that this turn replies to. None for an ordinary turn."""
    let_slip: bool = False
    """Its last attempt gave a secret away."""
    held_ids: frozenset[int] = frozenset()
    """Lines that its reader has from an earlier packet, and is not told again."""
    tools: Sequence[Tool] = ()
    rounds: Sequence[Round] = ()

    @property
    def cast_names(self) -> list[str]:
        return [name for sheet in (self.sheet, *self.others) for name in sheet.names]

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.lines, self.cast_names)

    @cached_property
    def user(self) -> str:
        players = self.labels.players
        alone = len({account_id for account_id, _ in players}) == 1
        return harmless(list(players)[-1][1]) if alone else GUEST

    @property
    def other_names(self) -> list[str]:
        """Whom the character must not speak for."""
        speakers = {self.labels.of(line) for line in self.lines if line.character_id != self.seat.character.id}
        return sorted({HOST, NARRATOR, GUEST, *speakers, *(name for sheet in self.others for name in sheet.names)})

    def fill(self, text: str, *, original: str = "") -> str:
        return fill(text, self.sheet, user=self.user, seed=self.salon.id, original=original)
