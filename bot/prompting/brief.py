"""Everything that one turn may be told."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from bot.domain.character import Sheet
from bot.domain.line import HOST, Line
from bot.domain.people import Persona
from bot.domain.salon import Salon, Seat
from bot.domain.story import Story

from .macros import expand
from .recollection import Recollection
from .transcript import Labels

GUEST = "Guest"
"""What `{{user}}` becomes unless exactly one player is there."""


def fill(text: str, sheet: Sheet, *, user: str = GUEST, seed: int = 0, original: str = "") -> str:
    """Expand the macros in a text from a character's vault."""
    return expand(text, char=sheet.nickname or sheet.name, user=user, seed=seed, original=original).strip()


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
    personas: Mapping[int, Persona] = field(default_factory=dict)
    pictures: Sequence[tuple[int, bytes]] = ()
    local_time: datetime | None = None
    may_pass: bool = False
    hint: str = ""
    second_try: bool = False

    @property
    def cast_names(self) -> list[str]:
        return [name for sheet in (self.sheet, *self.others) for name in sheet.names]

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.lines, self.cast_names)

    @property
    def user(self) -> str:
        players = self.labels.players
        return list(players.values())[-1] if len({account_id for account_id, _ in players}) == 1 else GUEST

    @property
    def other_names(self) -> list[str]:
        """Whom the character must not speak for."""
        speakers = {self.labels.of(line) for line in self.lines if line.character_id != self.seat.character.id}
        return sorted({HOST, GUEST, *speakers, *(name for sheet in self.others for name in sheet.names)})

    def fill(self, text: str, *, original: str = "") -> str:
        return fill(text, self.sheet, user=self.user, seed=self.salon.id, original=original)
