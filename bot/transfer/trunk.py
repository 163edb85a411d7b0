"""A file's records, checked and kept on disk, so that none of it touches the house until all of it has been read."""

import sqlite3
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from bot.characters.limits import Unreadable
from bot.characters.tool_format import read_tool
from bot.domain.prose import is_blank
from bot.domain.salon import MAX_SEATS, SeatStatus

from .limits import MAX_AUDIENCES, MAX_SCENES, check_count, check_lore
from .records import Carried, Circle, Garment, Guest, Lore, Record, Remark, Remembered, Said, Scene, Setting, VaultFile
from .workshop import Workshop

C = TypeVar("C", bound=Carried)
BATCH = 200
BATCH_BYTES = 1 << 20


class Numbers:
    """From a file's numbers to ids of the house's, which keep their order."""

    def __init__(self, numbers: "array[int]", first_id: int) -> None:
        self._numbers, self._first = numbers, first_id

    def exactly(self, number: int | None) -> int | None:
        if number is None:
            return None
        place = bisect_left(self._numbers, number)
        return self._first + place if place < len(self._numbers) and self._numbers[place] == number else None

    def up_to(self, number: int) -> int:
        """The last that is not after it; 0 if there is none."""
        place = bisect_right(self._numbers, number)
        return self._first + place - 1 if place else 0

    def on_from(self, number: int) -> int:
        return self._first + bisect_left(self._numbers, number)


class Trunk:
    """It blocks, so it is used from one thread at a time, never the event loop's."""

    def __init__(self, folder: Path) -> None:
        self.workshop = Workshop(folder)
        self.setting = Setting()
        self.tools: dict[str, str] = {}
        self.scenes: dict[str, Scene] = {}
        self.remarks: dict[str, None] = {}
        self.counts: Counter[type[Carried]] = Counter()
        self._highest: Counter[type[Carried]] = Counter()
        self._db = sqlite3.connect(folder / "trunk.db", check_same_thread=False)
        self._db.executescript(
            """PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
            CREATE TABLE records (kind TEXT, number INTEGER, body TEXT, UNIQUE (kind, number));"""
        )

    def close(self) -> None:
        self._db.close()

    def fill(self, records: Iterable[Record]) -> None:
        for record in records:
            match record:
                case Remark():
                    self.remarks[record.text] = None
                case Guest() | VaultFile() | Garment():
                    self.workshop.take(record)
                case Setting():
                    self.setting = record
                    self.tools = {read_tool(each.encode()).name: each for each in record.tools}
                case Scene():
                    self._add_scene(record)
                case Said() | Remembered() if is_blank(record.text):
                    pass
                case Lore():
                    check_lore(record.form, record.name, record.content)
                    self._keep(record)
                case _:
                    self._keep(record)
        self._db.commit()
        check_count(self.counts[Circle], MAX_AUDIENCES, "audiences")
        self.remarks |= dict.fromkeys(self.workshop.finish())
        if not self.scenes and not self.workshop.made:
            raise Unreadable("It holds no characters and no scenes. Export one of those, and import that.")

    def numbers(self, kind: type[Carried], first_id: int) -> Numbers:
        rows = self._db.execute("SELECT number FROM records WHERE kind = ? ORDER BY number", (kind.__name__,))
        return Numbers(array("q", (row[0] for row in rows)), first_id)

    def batches(self, kind: type[C], *, backwards: bool = False) -> Iterator[list[tuple[int, C]]]:
        """Each with its number. A batch is small enough to be written between two lines of a live scene."""
        sql = f"SELECT number, body FROM records WHERE kind = ? ORDER BY number {'DESC' * backwards}"
        batch, size = [], 0
        for number, body in self._db.execute(sql, (kind.__name__,)):
            batch.append((number, kind.model_validate_json(body)))
            size += len(body)
            if len(batch) == BATCH or size > BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _add_scene(self, scene: Scene) -> None:
        if scene.key in self.scenes:
            raise Unreadable("It holds the same scene twice. Export it again.")
        check_count(sum(seat.status != SeatStatus.REMOVED for seat in scene.seats), MAX_SEATS, "seats in a scene")
        self.scenes[scene.key] = scene
        check_count(len(self.scenes), MAX_SCENES, "scenes")

    def _keep(self, record: Carried) -> None:
        kind = type(record)
        number = getattr(record, "number", None) or self._highest[kind] + 1
        self._highest[kind] = max(self._highest[kind], number)
        self.counts[kind] += 1
        body = record.model_dump_json(exclude_defaults=True)
        try:
            self._db.execute("INSERT INTO records VALUES (?, ?, ?)", (kind.__name__, number, body))
        except sqlite3.IntegrityError:
            raise Unreadable("It holds the same line or memory twice. Export it again.") from None
