"""A page of knowledge, or a core note: Markdown or plain text."""

import re
from typing import NamedTuple

from ..limits import OverLimit, Unreadable
from ..markdown import Page, parse_page
from ..parsing import decode, tidy
from ..writings import clean_name
from .entries import Fields

LONGEST_PAGE = 1_000_000
ENDINGS = (".md", ".markdown", ".txt")

_TITLE = re.compile(r"# +(.+)")
_BINARY = re.compile(rb"[\0-\x08]")


class Leaf(NamedTuple):
    title: str
    """Empty if the page gives none."""
    text: str
    """Empty if the page is kept from characters."""
    tags: tuple[str, ...] = ()


def read_page(data: bytes, *, plain: bool = False) -> Leaf:
    """Plain text has no header, and may open with a rule."""
    if _BINARY.search(data):
        raise Unreadable("It is not UTF-8 text. Save it as UTF-8.")
    page = Page(tidy(decode(data))) if plain else parse_page(data)
    if len(page.body) > LONGEST_PAGE:
        raise OverLimit(f"{LONGEST_PAGE:,} characters in a page")
    settings, heading = Fields(page.settings()), _TITLE.match(page.body)
    title = settings.text("title") or settings.text("name") or (heading[1] if heading else "")
    is_read = settings.flag("character_read", True) and settings.flag("embed", True)
    return Leaf(clean_name(title), page.body if is_read else "", tuple(settings.texts("tags")))
