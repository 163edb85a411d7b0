"""The pages of its vault that a character may read. They are found by listing, so no given path is ever opened."""

from contextlib import suppress
from pathlib import Path

from bot.domain.base import name_key
from bot.domain.errors import SoireeError

from . import wardrobe
from .layout import CORE, IMAGES, KNOWLEDGE, PASSAGES, PROSE, SUBPROMPTS
from .limits import check_unpacked
from .lore.files import pages_under
from .lore.pages import ENDINGS, read_page
from .parsing import blaming

_KEPT_BACK = frozenset(map(name_key, (SUBPROMPTS, PASSAGES["scenarios"], "Tools")))
"""A GM decides when the first two are told, and the last holds the odds."""
_AUTHORED = _KEPT_BACK.union(
    map(name_key, (*PROSE.values(), *PASSAGES.values(), KNOWLEDGE, CORE, IMAGES, wardrobe.FOLDER))
)


def is_authored(path: str) -> bool:
    """Whether a vault keeps that place for what people write, even if nothing is there yet."""
    return _top(path) in _AUTHORED or not path.lower().endswith(ENDINGS)


def readable_pages(folder: Path, only: str | None = None) -> dict[str, str]:
    """Their texts, by path. One that is broken is left out, since its header may be what withholds it."""
    pages, within = {}, folder.resolve()
    for file in pages_under(folder):
        path = file.relative_to(folder).as_posix()
        if _top(path) in _KEPT_BACK or (only and name_key(path) != name_key(only)):
            continue
        with suppress(SoireeError), blaming(path):
            if file.is_file() and file.resolve().is_relative_to(within):
                check_unpacked(file.stat().st_size)
                pages[path] = read_page(file.read_bytes(), plain=path.lower().endswith(".txt")).text
    return {path: text for path, text in pages.items() if text}


def _top(path: str) -> str:
    return name_key(path).partition("/")[0]
