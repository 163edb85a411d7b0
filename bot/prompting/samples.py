"""The built-in prompts. Each is a family's manner and a relationship, laid out around the shared rules."""

from functools import cache
from typing import NamedTuple

from bot.domain.base import name_key

from . import safeguards
from .wording import render

_HEADINGS, _SMALL_HEADINGS, _LABELS = "## {heading}\n{text}", "### {heading}\n{text}", "{heading}:\n{text}"
_TAGS = "<{tag}>\n{text}\n</{tag}>"


class Family(NamedTuple):
    name: str
    layout: str
    note: str
    relationships: tuple[str, ...] = ("companion", "romantic")


FAMILIES = (
    Family("Modern", _HEADINGS, "For capable models with a large context", ("general", "platonic", "romantic")),
    Family("Claude", _TAGS, "Asks for opinions and pushback"),
    Family("GPT4o", _HEADINGS, "Counters agreeableness, and asks for initiative"),
    Family("GPT5", _HEADINGS, "Plain prose, matched length and no closing offers"),
    Family("Gemini", _TAGS, "Frames the part as storytelling"),
    Family("Grok", _HEADINGS, "Rations the wit"),
    Family("DeepSeek", _SMALL_HEADINGS, "Keeps the style from escalating"),
    Family("Mistral", _HEADINGS, "Counters passivity"),
    Family("Ollama", _LABELS, "Short lists, for small local models"),
    Family("Generic", _LABELS, "For any other model"),
)


class Sample(NamedTuple):
    family: Family
    relationship: str

    @property
    def title(self) -> str:
        return f"{self.family.name} {self.relationship}"

    @property
    def name(self) -> str:
        """As a seat's prompt. The brackets tell it from a copy in a vault."""
        return f"({self.title})"

    @property
    def text(self) -> str:
        """With `{{char}}` for the name, as in a vault."""
        return _composed(self)


SAMPLES = tuple(Sample(family, each) for family in FAMILIES for each in family.relationships)
_BY_NAME = {sample.name: sample for sample in SAMPLES}
_BY_TITLE = {name_key(sample.title): sample for sample in SAMPLES}


def named(typed: str) -> Sample | None:
    """With or without its brackets, or as Quilltap spells it: `MODERN_GENERAL`."""
    return _BY_TITLE.get(name_key(typed.replace("_", " ").strip("() ")))


def chosen_as(prompt: str | None) -> Sample | None:
    """The one that a seat has. A name without brackets is that of a copy, even once the copy is gone."""
    return _BY_NAME.get(prompt or "")


@cache
def _composed(sample: Sample) -> str:
    def section(heading: str, text: str) -> str:
        return sample.family.layout.format(heading=heading, tag=heading.lower().replace(" ", "_"), text=text)

    return render(
        "sample",
        section=section,
        safeguards=safeguards,
        opening=render("house", name="{{char}}"),
        manner=render(f"families/{sample.family.name.lower()}"),
        bond=render("bond", relationship=sample.relationship),
        close=sample.relationship != "general",
    )
