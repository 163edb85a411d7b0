"""What a character carries away from the story."""

import math
from datetime import datetime
from enum import StrEnum

from .base import Noun


class Nature(StrEnum):
    FACT = "fact"
    AGREEMENT = "agreement"
    """Its text holds the agreeing party's own words, which code has found in the source."""
    PROPOSAL = "proposal"


class Provenance(StrEnum):
    SALON = "salon"
    AUTONOMOUS_ROOM = "autonomous_room"
    """Made in an Enclave, where no player was."""
    MANUAL = "manual"


class Memory(Noun):
    """It belongs to one character, and only that character and its campaign's GMs may see it."""

    id: int
    character_id: int
    campaign_id: int | None
    """None for one that a GM added, which follows the character."""
    about: str
    nature: Nature
    text: str
    stated_limit: str
    provenance: Provenance
    importance: float
    repeats: int
    manual: bool
    pinned: bool
    noted_at: datetime
    source_ids: tuple[int, ...]
    """The lines that it rests on."""
    read_through: int
    """The last line that it may tell of; 0 if a GM wrote it."""

    @property
    def weight(self) -> float:
        return min(self.importance + 0.1 * math.log2(1 + self.repeats), 1)
