"""A turn that a person carries to a model of their choice."""

from datetime import datetime

from .base import Noun
from .character import Character
from .turn import Cue

LONGEST_PASTE = 100_000


class Dispatch(Noun):
    """A turn that waits for its reply to be pasted."""

    id: int
    salon_id: int
    character: Character
    asked_id: int | None
    """The whisper or question that it answers. None for a public turn."""
    cue: Cue | None
    may_pass: bool
    let_slip: bool
    """A reply to it has given a secret away."""
    opened_at: datetime

    @property
    def replaces(self) -> int | None:
        return self.cue.line_id if self.cue else None


class Holding(Noun):
    """What the model at the far end has been told since its last full packet. Texts are kept as digests."""

    character: str = ""
    """Its instructions, apart from whatever comes and goes in them."""
    since: int = 0
    """The first line that it has word for word."""
    line_count: int = 0
    texts: frozenset[str] = frozenset()
    """Lines of its instructions, quotes and lore."""
    memories: dict[int, str] = {}  # noqa: RUF012 (pydantic copies it)
    inform_ids: frozenset[int] = frozenset()
    scene: str = ""
    outfits: str = ""


class Packet(Noun):
    """The record of one that was fetched."""

    turn_id: int
    account_id: int
    through: int
    """Its last line."""
    whole: bool
    holding: Holding
    outdated: bool = False
    """A line that its reader may hold has changed."""
