"""What characters know of the world beside their sheets, and where it is attached."""

from enum import StrEnum
from typing import NamedTuple

from .base import Noun


class Scope(StrEnum):
    """From the nearest to the widest."""

    CHARACTER = "character"
    SALON = "salon"
    CAMPAIGN = "campaign"
    SERVER = "server"


class Form(StrEnum):
    BOOK = "lorebook"
    KNOWLEDGE = "knowledge"
    CORE = "core note"


class Owner(NamedTuple):
    scope: Scope
    id: int


class Timers(Noun):
    """Where one character stands in one Salon. Lines are counted in its own view."""

    heard: int = 0
    woken: dict[str, int] = {}  # noqa: RUF012 (pydantic copies it)
    """For each entry that is sticky or cooling down, how many lines had been heard when it woke."""
    turns_since_core: int = 0
    core_setting: str = ""
    """A digest of the core notes and the scene, when the notes were last offered."""
