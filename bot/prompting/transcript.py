"""Lines as a model reads them, each under the name of whoever really said it."""

import re
from collections.abc import Iterable, Sequence

from bot.domain.base import name_key
from bot.domain.line import HOST, Kind, Line

WINDOW = 24
"""The fewest lines that a character is given word for word. It is given fewer than twice as many."""

_LOOKS_LIKE_A_LABEL = re.compile(r"\n(?=[^\n:：!?,>]{1,100}[:：])")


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
        reserved = {HOST, *cast_names, *(line.speaker for line in lines if line.kind != Kind.PLAYER)}
        taken = set(map(name_key, reserved))
        self.players: dict[tuple[int | None, str], str] = {}
        for line in lines:
            if line.kind == Kind.PLAYER and (line.account_id, line.speaker) not in self.players:
                label = name = re.sub(r"[:：!\s]+", " ", line.speaker).strip() or "Someone"
                number = 0
                while name_key(label) in taken:
                    number += 1
                    label = f"{name} (player {number})"
                taken.add(name_key(label))
                self.players[line.account_id, line.speaker] = label

    def of(self, line: Line) -> str:
        return self.players[line.account_id, line.speaker] if line.kind == Kind.PLAYER else line.speaker

    def labelled(self, line: Line) -> str:
        # Otherwise a player could put words in another's mouth by typing their name at the start of a line.
        text = _LOOKS_LIKE_A_LABEL.sub("\n> ", line.text)
        return f"{self.of(line)}: {text}"
