"""Lines as a model reads them, each under the name of whoever really said it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

import regex

from bot.domain.base import name_key
from bot.domain.line import HOST, NARRATOR, Kind, Line, Way
from bot.domain.prose import INVISIBLE

from .wording import render

WINDOW = 24
"""The fewest lines that a character is given word for word. It is given fewer than twice as many."""

_COLONS = ":：﹕︓꞉∶ː˸։׃᠄"
# A colon anywhere, since names have no set form; or a start like that of the house's own notes and headings.
_PASSES_FOR_OURS = re.compile(rf"[{_COLONS}]|^\W*[\[［【#=<]")
_NOT_IN_A_LABEL = re.compile(rf"[{_COLONS}!！\[\]［］【】<>#\s]+")
_AS_IF_ROLLED = re.compile(r"[\[［【]\W{0,3}real\W{1,3}result[^\]］】\n]{0,20}[\]］】]", re.IGNORECASE)
_UNSEEN = regex.compile(rf"[{INVISIBLE}]+")


def window(latest: Sequence[Line], start: int) -> Sequence[Line]:
    """Keep the last prompt's first line for as long as may be, so that providers can cache all up to the end."""
    kept = [line for line in latest if line.id >= start]
    return kept if WINDOW <= len(kept) < 2 * WINDOW else latest[-WINDOW:]


def as_heard(lines: Iterable[Line]) -> list[Line]:
    """A reply stands before the lines that came while it was being written, which it could not answer."""
    return sorted(lines, key=lambda line: (line.follows or line.id, line.id))


class Labels:
    """Tells apart players who share a name with each other, with a character or with the Host."""

    def __init__(self, lines: Sequence[Line], cast_names: Iterable[str]) -> None:
        reserved = {HOST, NARRATOR, *cast_names, *(line.speaker for line in lines if line.kind != Kind.PLAYER)}
        bearers: dict[str, int | None] = dict.fromkeys(map(_likeness, reserved))
        self.players: dict[tuple[int | None, str], str] = {}
        for line in lines:
            if line.kind == Kind.PLAYER and (line.account_id, line.speaker) not in self.players:
                label = name = harmless(line.speaker)
                number = 0
                while bearers.setdefault(_likeness(label), line.account_id or 0) != (line.account_id or 0):
                    number += 1
                    label = f"{name} (player {number})"
                self.players[line.account_id, line.speaker] = label

    def of(self, line: Line) -> str:
        if line.kind == Kind.PLAYER:
            return self.players[line.account_id, line.speaker]
        if line.kind == Kind.CHARACTER and _likeness(line.speaker.partition(":")[0]) == _likeness(HOST):
            return f"{harmless(line.speaker)} (a character)"
        return line.speaker

    def heading(self, line: Line) -> str:
        """The speaker, and how it was said unless that was aloud."""
        if line.way == Way.ALOUD or (line.way == Way.ANNOUNCEMENT and not line.private):
            return self.of(line)
        to, asks = harmless(line.addressee), line.to_character_id is not None
        return f"{self.of(line)} {render('manner', way=line.way, to=to, asks=asks, private=line.private)}"

    def labelled(self, line: Line) -> str:
        # Otherwise a player could put words in another's mouth by typing their name at the start of a line.
        first, *rest = _AS_IF_ROLLED.sub("", line.text).splitlines() or [""]
        marked = (f"> {each}" if _PASSES_FOR_OURS.search(each) else each for each in rest)
        return "\n".join((f"{self.heading(line)}: {first}", *marked))


def harmless(name: str) -> str:
    return _NOT_IN_A_LABEL.sub(" ", _UNSEEN.sub("", name)).strip() or "Someone"


@lru_cache(maxsize=4096)
def _likeness(name: str) -> str:
    """The same for names that differ only in what a reader would pass over, such as `Host` and `*Hóst*`."""
    key = name_key(_UNSEEN.sub("", name))
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", key))) or key
