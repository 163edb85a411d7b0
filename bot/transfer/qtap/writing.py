"""Records as a `.qtap`, in either container. Nothing larger than one record is held in memory."""

import json
import shutil
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from datetime import datetime
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from bot.characters.parsing import Json

from ..records import Record
from . import FORMAT, OURS, REVISION, RIDERS, SECTIONS, STREAM_FORMAT
from .spelling import Speller, in_our_terms, stamp

CHUNK = 4 << 20
"""Of base64, which is 3 MiB of a file."""
_COUNTS = {
    "character": "characters",
    "chat": "chats",
    "chat_message": "messages",
    "memory": "memories",
    "project": "projects",
    "doc_mount_point": "documentStores",
    "doc_mount_folder": "documentStoreFolders",
    "doc_mount_document": "documentStoreDocuments",
    "doc_mount_blob": "documentStoreBlobs",
}


class Layout(StrEnum):
    NDJSON = "ndjson"
    JSON = "json"
    """The older one, and the only one from which Quilltap takes scenes together with their cast."""


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


class Writer:
    """It blocks. The file is whole only after `finish`."""

    def __init__(self, path: Path, layout: Layout, server_id: int, now: datetime, *, has_scenes: bool) -> None:
        self._path, self._layout, self._speller = path, layout, Speller(server_id, now)
        self._manifest: Json = {
            "format": FORMAT,
            "version": "1.0",
            "exportType": "chats" if has_scenes else "characters",
            "createdAt": stamp(now),
            "appVersion": f"{version('soiree')}-{OURS}.{REVISION}",
            "settings": {"includeMemories": True, "scope": "selected", "selectedIds": []},
            "counts": {},
        }
        self._files = ExitStack()
        self._out: IO[bytes] = self._files.enter_context(path.open("wb"))
        self._sections: dict[str, IO[bytes]] = {}
        self._counts: Counter[str] = Counter()
        self._carrier: Json | None = None
        """The latest entry that others can ride on. It is written once the next one comes."""
        self._behind: list[Json] = []
        self._has_messages = False
        if layout == Layout.NDJSON:
            self._line({"kind": "__envelope__", "format": STREAM_FORMAT, "version": 1, "manifest": self._manifest})

    @property
    def size(self) -> int:
        return sum(file.tell() for file in (self._out, *self._sections.values()))

    def close(self) -> None:
        self._files.close()

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            entries = list(self._speller.entries(record))
            if not entries:
                assert self._carrier, "an export gives what Quilltap lacks right after something that it has"
                self._carrier["data"].setdefault(RIDERS, []).append(in_our_terms(record))
                continue
            self._flush()
            for entry in entries:
                if OURS in entry["data"]:
                    self._flush()
                    self._carrier = entry
                elif self._carrier:
                    self._behind.append(entry)
                else:
                    self._write(entry)

    def finish(self) -> None:
        self._flush()
        if self._layout == Layout.NDJSON:
            self._line({"kind": "__footer__", "counts": self._counts})
        else:
            self._out.write(b'{"manifest":%b,"data":{' % _json(self._manifest | {"counts": self._counts}))
            for place, (name, kind) in enumerate((n, k) for n, k in SECTIONS.items() if k in self._sections):
                self._out.write(b'%b"%b":[' % (b"," * bool(place), name.encode()))
                self._sections[kind].seek(0)
                shutil.copyfileobj(self._sections[kind], self._out)
                self._out.write(b"]}]" if kind == "chat" else b"]")
            self._out.write(b"}}\n")
        self._out.flush()

    def _flush(self) -> None:
        for entry in (self._carrier, *self._behind) if self._carrier else ():
            self._write(entry)
        self._carrier, self._behind = None, []

    def _write(self, entry: Json) -> None:
        self._counts[_COUNTS[entry["kind"]]] += 1
        if self._layout == Layout.JSON:
            self._file(entry["kind"], _json(entry["data"]))
        elif entry["kind"] == "doc_mount_blob":
            blob = entry["data"]
            encoded, ids = blob.pop("dataBase64"), {key: blob[key] for key in ("mountPointId", "sha256")}
            starts = range(0, max(len(encoded), 1), CHUNK)
            self._line(entry | {"data": blob | {"chunkCount": len(starts)}})
            for index, start in enumerate(starts):
                piece = {"index": index, "total": len(starts), "dataBase64": encoded[start : start + CHUNK]}
                self._line({"kind": "doc_mount_blob_chunk", **ids, **piece})
        else:
            items = entry["data"].pop("wardrobeItems", ())
            self._line(entry)
            for item in items:
                self._line({"kind": "wardrobe_item", "characterId": entry["data"]["id"], "data": item})

    def _line(self, entry: Json) -> None:
        self._out.write(_json(entry) + b"\n")

    def _file(self, kind: str, data: bytes) -> None:
        """Each array grows in a file of its own. A chat is left open, for its messages."""
        if kind == "chat_message":
            self._sections["chat"].write(b"," * self._has_messages + data)
            self._has_messages = True
            return
        if kind in self._sections:
            self._sections[kind].write(b"]}," if kind == "chat" else b",")
        else:
            self._sections[kind] = self._files.enter_context(TemporaryFile(dir=self._path.parent))  # noqa: SIM115
        if kind == "chat":
            data, self._has_messages = data[:-1] + b',"messages":[', False
        self._sections[kind].write(data)
