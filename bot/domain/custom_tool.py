"""A tool that someone has written: a roll, and a table of what it comes to."""

from typing import Any, Literal, NamedTuple

from pydantic import Field, InstanceOf

from .base import Noun
from .formulas import Plain, Step, shown
from .state import Keys

MOST_TOOLS = 64

Verdict = Literal["success", "partial", "failure", "info"]


class FromParameter(NamedTuple):
    name: str


class FromState(NamedTuple):
    keys: Keys
    fallback: Plain
    """For when the key is missing, or holds another type."""


Operand = Plain | FromParameter | FromState


class Comparison(NamedTuple):
    subject: str
    """As a placeholder names it; or `ok`, for whether the model answered; or `outcome`."""
    relation: str
    operand: Operand


Condition = tuple[Comparison, ...]
"""All must hold."""


class Parameter(NamedTuple):
    type: str
    default: Operand
    description: str
    min: float | None
    max: float | None

    @property
    def usual(self) -> str:
        """The default in words, unless it comes from the state."""
        return "" if isinstance(self.default, tuple) else shown(self.default)


class Span(NamedTuple):
    min: Operand = 0
    max: Operand = 1
    multiplier: Operand = 1
    offset: Operand = 0
    round: bool = False


class Consultation(NamedTuple):
    prompt: str
    error_message: str
    max_output: int


class Outcome(NamedTuple):
    when: Condition
    message: str
    verdict: Verdict


class Effect(NamedTuple):
    when: Condition
    is_fact: bool
    """It writes the character's metadata, and not the state."""
    keys: Keys
    formula: tuple[Step, ...]


class CustomTool(NamedTuple):
    name: str
    title: str
    label: str
    description: str
    disabled: bool
    available_when: Condition
    withheld_when: Condition
    reveals_odds: bool
    secret: bool
    parameters: dict[str, Parameter]
    roll: str | Span
    consultation: Consultation | None
    outcomes: tuple[Outcome, ...]
    effects: tuple[Effect, ...]


class Kit(Noun):
    """What a vault holds for custom tools."""

    tools: dict[str, InstanceOf[CustomTool]] = Field(default_factory=dict)
    """By the file's name."""
    facts: dict[str, Any] = Field(default_factory=dict)
    faults: dict[str, str] = Field(default_factory=dict)
    """By the name of each file that is left out."""
