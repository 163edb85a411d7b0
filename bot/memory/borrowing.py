"""Where a memory's words came from, so that they go when that line does.

A reading is shown older memories, and may copy from them. To rebuild every reading that was shown one would have an
edit read a whole campaign again, so only what took a word from it is tied to it.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.domain.line import Line
from bot.domain.memory import Memory
from bot.domain.words import stems

from .record import Record

# Notes are full of these, whatever they are about.
_REPORTING = """said say told tell asked mentioned claimed revealed admitted explained learned knows knew believes
thinks wants plans seems called named private privately still"""


class Borrowed(NamedTuple):
    """The words of a memory that its own source lines lack."""

    from_lines: Sequence[tuple[str, int]]
    """Each with another line of the same chapter that has it."""
    from_memories: Sequence[tuple[str, int]]
    """Those that no line has, each with an established memory that does."""


class Lenders:
    def __init__(self, record: Record, canon: Iterable[str], established: Sequence[Memory]) -> None:
        self._free = set(stems(" ".join((_REPORTING, *record.names))))
        self._canon = set(stems(" ".join(canon)))
        self._lines = {line.id: set(stems(line.text)) for line in record.lines}
        self._memories = {memory.id: set(stems(memory.text)) for memory in established}

    def to(self, text: str, sources: Sequence[Line]) -> Borrowed:
        words = set(stems(text)).difference(self._free, *(self._lines[line.id] for line in sources))
        unheard = words.difference(self._canon, *self._lines.values())
        return Borrowed(
            [(word, line_id) for line_id, said in self._lines.items() for word in words & said],
            [(word, memory_id) for memory_id, known in self._memories.items() for word in unheard & known],
        )
