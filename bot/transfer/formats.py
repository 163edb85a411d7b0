"""The kinds of file that can be imported."""

import codecs
from collections.abc import Iterator
from pathlib import Path

from bot.characters.limits import Unreadable

from . import chat_log
from .progress import Progress
from .qtap import reading as qtap
from .records import Record

HEAD = 4096


def is_qtap(head: bytes, name: str) -> bool:
    """A manifest may come last, or not at all in a file that was cut short, so the name counts too."""
    return qtap.recognises(head[:HEAD]) or name.lower().endswith(".qtap")


def is_chat_log(head: bytes) -> bool:
    return chat_log.recognises(head[:HEAD].removeprefix(codecs.BOM_UTF8))


def read(path: Path, name: str, scratch: Path, progress: Progress) -> Iterator[Record]:
    size = path.stat().st_size
    with path.open("rb") as file:
        start = len(codecs.BOM_UTF8) if file.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8 else 0
        file.seek(start)
        head = file.read(HEAD)
        file.seek(start)
        if head.startswith(b"PK"):
            raise Unreadable("It is a zip archive. Unzip it, and import the file inside.")
        if is_qtap(head, name):
            records = qtap.read(file, head, scratch)
        elif is_chat_log(head):
            records = chat_log.read(file, name)
        else:
            raise Unreadable("It is neither a `.qtap` nor a SillyTavern chat log. Check that it is the right file.")
        for count, record in enumerate(records):
            if count % 100 == 0:
                progress(file.tell(), size)
            yield record
