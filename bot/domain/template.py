"""Roleplay templates: how a table marks action, speech, thought and what is out of character."""

from typing import NamedTuple

from .base import Noun


class Marks(NamedTuple):
    opening: str = ""
    closing: str = ""
    """Without one, the opening starts a line and holds to its end."""

    def around(self, words: str) -> str:
        return f"{self.opening}{words}{self.closing}" if self.closing else f"{self.opening} {words}".strip()


BARE = Marks()


class Template(Noun):
    """A kind of text that has None is written however its writer likes."""

    name: str = "Free"
    action: Marks | None = None
    speech: Marks | None = None
    thought: Marks | None = None
    ooc: Marks | None = None
    """Besides those that are out of character at every table."""
    style: str = ""
    """Anything more that the cast is told of form, such as the tense."""


FREE = Template()
BUILT_IN = (
    FREE,
    Template(name="Standard", action=Marks("*", "*"), speech=Marks('"', '"'), ooc=Marks("((", "))")),
    Template(name="Quilltap RP", action=Marks("[", "]"), speech=BARE, thought=Marks("{", "}"), ooc=Marks("//")),
    Template(name="Novel", action=BARE, speech=Marks('"', '"'), thought=Marks("*", "*"), ooc=Marks("((", "))")),
)
