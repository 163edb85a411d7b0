"""What a generator was asked for, and what it has written so far."""

from enum import StrEnum

from pydantic import BaseModel, ConfigDict

from .base import Noun


class Generator(StrEnum):
    WIZARD = "AI Wizard"
    SUMMON = "Summon From Lore"
    OPTIMIZER = "Character Optimizer"
    EXTERNAL = "External Prompt"


class Span(Noun):
    salon_id: int
    first_line: int
    last_line: int


class Commission(Noun):
    """Fixed when the command is given."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    generator: Generator
    character_id: int | None = None
    """None: a new character."""
    name: str = ""
    wishes: str = ""
    profile: str | None = None
    companion: bool = False
    source: tuple[str, ...] = ()
    """In several pieces when it is too long to be read at once."""
    picture: bytes | None = None
    span: Span | None = None
    tokens: int = 0


class Part(BaseModel):
    """A text for one field. An Optimizer's suggestion replaces only the passage `old`, or else adds to the field."""

    field: str
    text: str
    old: str = ""
    why: str = ""
    kept: bool = True
    checked: bool = False
    struck: list[str] = []
    """Sentences that the checks took out."""
    again: str | None = None
    """What the GM wants of a rewrite that is still to come."""


class Pattern(Noun):
    text: str
    committee: bool


class Work(BaseModel):
    fields: list[str] = []
    """Those that are ticked."""
    begun: bool = False
    digests: dict[int, str] = {}
    patterns: list[Pattern] | None = None
    weighed: list[str] = []
    """The Optimizer's passes that are over."""
    parts: dict[str, Part] = {}
    faults: dict[str, str] = {}
    """By step."""
    remarks: list[str] = []
    made_id: int | None = None
    """The character that a save has made, so that a save that is repeated makes no twin."""

    def remark(self, text: str) -> None:
        if text not in self.remarks:
            self.remarks.append(text)


class Draft(Noun):
    id: int
    server_id: int
    account_id: int
    title: str
    commission: Commission
    work: Work
