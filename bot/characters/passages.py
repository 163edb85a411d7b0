"""The `Prompts` and `Scenarios` folders: one named text a file."""

import re
from pathlib import Path
from typing import NamedTuple

from bot.domain.base import name_key
from bot.domain.character import Passage

from .layout import PASSAGES, Vault
from .markdown import Page, header_of, parse_page
from .writings import DEFAULT, Authored, Name, clean_name

HOUSE_PROMPT = Passage(name=DEFAULT, text="{{original}}")

_TITLE = re.compile(r"#[ \t]+(.*)")


class _Header(Authored):
    name: Name = ""
    is_default: bool | None = None


class Filed(NamedTuple):
    """A passage and the file that holds it."""

    passage: Passage
    path: Path
    header: str
    heading: str
    is_default: bool | None

    def rewritten(self, text: str) -> bytes:
        return Page(f"{self.heading}\n\n{text}".strip(), self.header).dump()


def _read(vault: Vault, kind: str, path: Path) -> Filed:
    with vault.blame(path):
        page = parse_page(vault.read(path))
        header = _Header.model_validate(page.settings())
    name, text, heading = header.name or clean_name(path.stem) or DEFAULT, page.body, ""
    # Quilltap titles a scenario with a heading. In a prompt, a heading is part of the prompt.
    if kind == "scenarios" and not header.name:
        if title := _TITLE.match(text):
            name, text = clean_name(title[1]) or name, text[title.end() :].strip()
        heading = f"# {name}"
    return Filed(Passage(name=name, text=text), path, page.header, heading, header.is_default)


def read_filed(vault: Vault, kind: str) -> list[Filed]:
    """The default first: one that claims to be, else one that does not deny it."""
    filed = (_read(vault, kind, path) for path in vault.pages(PASSAGES[kind]))
    rank = {True: 0, None: 1, False: 2}
    return sorted(
        (each for each in filed if each.passage.text),
        key=lambda each: (rank[each.is_default], name_key(each.passage.name)),
    )


def default_of(filed: list[Filed], kind: str) -> Filed | None:
    """None where every prompt says that it is not the default: adding a prompt must not displace the house's."""
    if kind == "prompts" and filed and filed[0].is_default is False:
        return named(filed, DEFAULT)
    return filed[0] if filed else None


def named(filed: list[Filed], name: str) -> Filed | None:
    return next((each for each in filed if name_key(each.passage.name) == name_key(name)), None)


def read_passages(vault: Vault, kind: str) -> tuple[Passage, ...]:
    filed = read_filed(vault, kind)
    if not filed:
        return ()
    default = default_of(filed, kind)
    return (default.passage if default else HOUSE_PROMPT, *(each.passage for each in filed if each is not default))


def add_passage(vault: Vault, kind: str, passage: Passage, *, is_default: bool) -> None:
    header = header_of({"name": passage.name, "isDefault": is_default})
    vault.write(vault.free_page(PASSAGES[kind], passage.name), Page(passage.text, header).dump())
