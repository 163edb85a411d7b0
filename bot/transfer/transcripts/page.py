"""A transcript as one HTML page that needs nothing else."""

from base64 import b64encode
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from bot.domain.line import Kind

from .entries import Entry, Transcript, day_of
from .style import Style

FIRST_HUE, GOLDEN_ANGLE = 345, 137
"""Each speaker's colour is far from those before it."""


class Page(Style):
    ending = "html"
    has_portraits = True

    def __init__(self, transcript: Transcript, portraits: Mapping[int, bytes]) -> None:
        from .markup import as_html  # Too slow for start-up.

        super().__init__(transcript, portraits)
        loader = FileSystemLoader(Path(__file__).parent)
        jinja = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
        jinja.filters |= {"prose": lambda text: Markup(as_html(text)), "data": _data, "day": day_of}
        names = [*transcript.names(Kind.CHARACTER), *transcript.names(Kind.PLAYER)]
        hues = {name: (FIRST_HUE + place * GOLDEN_ANGLE) % 360 for place, name in enumerate(names)}
        jinja.filters["hue"] = lambda name: hues.get(name, 0)
        # Numbered here, since a character's id says how many the house has.
        faces = {character_id: number for number, character_id in enumerate(portraits, 1)}
        self._parts: Any = jinja.get_template("page.html").make_module(
            {"transcript": transcript, "portraits": portraits, "faces": faces, "Kind": Kind}
        )

    def head(self, part: int) -> str:
        return str(self._parts.head(self.title(part), part))

    def day(self, moment: datetime) -> str:
        return str(self._parts.day(moment))

    def entry(self, entry: Entry) -> str:
        return str(self._parts.entry(entry))

    def foot(self) -> str:
        return str(self._parts.foot())


def _data(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
