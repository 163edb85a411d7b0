"""Answers in `<tagged>` sections. Long prose needs no escaping there, and any model can write them."""

import re
from collections.abc import Collection

from bot.domain.request import Completion

from .reasoning import strip_reasoning

_TAG = re.compile(r"(?:\*\*)?<(/?)([A-Za-z][A-Za-z _-]{0,30})(/?)>(?:\*\*)?")
_FENCE = re.compile(r"\A```\w*\n|\n```\Z")


def sections(completion: Completion, names: Collection[str]) -> list[tuple[str, str]]:
    """Each name and text, in order. A section that lacks its end tag runs to the next, unless it was cut off."""
    text = strip_reasoning(completion.text.replace("\0", "").replace("\r\n", "\n"))
    found: list[tuple[str, str]] = []
    inside, start = None, 0
    for tag in _TAG.finditer(text):
        name = re.sub("[ -]", "_", tag[2].strip().lower())
        if name not in names:
            continue
        if inside:
            found.append((inside, _bare(text[start : tag.start()])))
        if tag[3]:
            found.append((name, ""))
        inside, start = None if tag[1] or tag[3] else name, tag.end()
    if inside and not completion.cut_off:
        found.append((inside, _bare(text[start:])))
    return found


def records(completion: Completion, names: Collection[str]) -> list[dict[str, str]]:
    """For a list of like things: a name that comes again starts the next one."""
    found: list[dict[str, str]] = []
    for name, text in sections(completion, names):
        if not found or name in found[-1]:
            found.append({})
        found[-1][name] = text
    return found


def _bare(text: str) -> str:
    return _FENCE.sub("", text.strip()).strip()
