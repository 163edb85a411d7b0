"""A `.qtap` as records."""

import base64
import binascii
import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from pydantic import ValidationError

from bot.characters.layout import AVATARS, IMAGES, PROPERTIES
from bot.characters.limits import Unreadable, check_unpacked
from bot.characters.parsing import Json, complaint
from bot.domain.asides import defuse
from bot.domain.memory import Provenance

from ..limits import MAX_CHARACTERS, MAX_SCENES, check_count
from ..records import ANY_RECORD, Record, Remark, Remembered, Setting, VaultFile
from . import FORMAT, OURS, RIDERS, STREAM_FORMAT, cast, containers, shapes
from .chats import Translator

_MARK = r'(?<!\\)"format"\s*:\s*"{}"'
_DERIVED = re.compile(r"(conversation summaries|mail)[/\\]", re.IGNORECASE)
"""What Quilltap files in a vault from its chats, with no note of who may read it."""


def recognises(head: bytes) -> bool:
    return _has(head, FORMAT) or _has(head, STREAM_FORMAT)


def _has(head: bytes, name: str) -> bool:
    return bool(re.search(_MARK.format(name).encode(), head))


def read(file: BinaryIO, head: bytes, scratch: Path) -> Iterator[Record]:
    entries = containers.stream(file) if _has(head, STREAM_FORMAT) else containers.single(file)
    with (scratch / "messages").open("w+", encoding="utf-8") as held:
        reader, what = _Reader(held), "record"
        try:
            for entry in entries:
                what = str(entry.get("kind")).rpartition("_")[2]
                yield from reader.take(entry)
            what = "message"
            yield from reader.finish()
        except ValidationError as error:
            raise Unreadable(f"In one {what[:20]}, {complaint(error)} Correct it, or export it again.") from error


class _Reader:
    def __init__(self, held: TextIO) -> None:
        self._held = held
        """Quilltap's own messages, which make sense only with the seats and characters that may follow them."""
        self._chats: dict[str, Translator] = {}
        self._swipes: defaultdict[tuple[str, str], dict[int, str]] = defaultdict(dict)
        self._names: dict[str, str] = {}
        self._prompt_names: dict[str, str] = {}
        self._portraits: set[str] = set()
        self._projects: list[shapes.Project] = []
        self._blob: tuple[shapes.Blob, list[str]] | None = None

    def take(self, entry: Json) -> Iterator[Record]:
        kind, data = entry.get("kind"), entry.get("data")
        if kind == "doc_mount_blob_chunk":
            yield from self._chunk(shapes.Chunk.model_validate(entry))
        elif kind == "__unfinished__":
            yield Remark(text="The file has no closing line. If the story ends too soon, export it again.")
        elif isinstance(data, dict) and OURS in data:
            yield from _ours(data)
        elif isinstance(data, dict):
            yield from self._theirs(str(kind), data, entry)

    def finish(self) -> Iterator[Record]:
        if self._blob:
            raise Unreadable(containers.CUT_SHORT)
        if len(self._projects) == 1:
            yield Setting(name=self._projects[0].name, instructions=self._projects[0].instructions)
        for chat in self._chats.values():
            yield from chat.opening(self._names, self._prompt_names)
        self._held.seek(0)
        for row in self._held:
            chat_id, data = json.loads(row)
            message = shapes.Message.model_validate(data)
            swipes = self._swipes.pop((chat_id, message.swipe_group_id), {})
            if chat_id not in self._chats:
                yield Remark(text="Messages of chats that are not in the file were left out.")
            elif swipes or not message.swipe_group_id:
                yield from self._chats[chat_id].lines(message, swipes)

    def _theirs(self, kind: str, data: Json, entry: Json) -> Iterator[Record]:
        match kind:
            case "character":
                character = shapes.Character.model_validate(data)
                self._names[character.id] = character.name
                check_count(len(self._names), MAX_CHARACTERS, "characters")
                self._prompt_names |= {each.id: each.name for each in character.system_prompts if each.id and each.name}
                self._portraits |= {character.default_image_id} - {""}
                yield from cast.guest_of(character, data)
            case "wardrobe_item":
                yield from cast.garment_of(str(entry.get("characterId")), shapes.Clothes.model_validate(data))
            case "doc_mount_document":
                document = shapes.Document.model_validate(data)
                yield from _file(document.mount_point_id, document.relative_path, document.content.encode())
            case "doc_mount_blob":
                yield from self._begin_blob(shapes.Blob.model_validate(data))
            case "memory":
                yield _memory(shapes.Memory.model_validate(data))
            case "project":
                self._projects.append(shapes.Project.model_validate(data))
            case "chat":
                chat = shapes.Chat.model_validate(data)
                self._chats[str(entry.get("chatId", chat.id))] = Translator(chat)
                check_count(len(self._chats), MAX_SCENES, "scenes")
            case "chat_message":
                chat_id = str(entry.get("chatId"))
                if data.get("swipeGroupId"):
                    swipe = shapes.Message.model_validate(data)
                    self._swipes[chat_id, swipe.swipe_group_id][swipe.swipe_index] = swipe.content
                self._held.write(f"{json.dumps([chat_id, data])}\n")

    def _begin_blob(self, blob: shapes.Blob) -> Iterator[Record]:
        if self._blob:
            raise Unreadable(containers.CUT_SHORT)
        if blob.chunk_count > 0:
            self._blob = blob, []
        else:
            yield from self._whole(blob, blob.data_base64)

    def _chunk(self, chunk: shapes.Chunk) -> Iterator[Record]:
        if self._blob is None:
            return
        blob, parts = self._blob
        if (chunk.mount_point_id, chunk.sha256, chunk.index) != (blob.mount_point_id, blob.sha256, len(parts)):
            raise Unreadable(containers.CUT_SHORT)
        parts.append(chunk.data_base64)
        check_count(len(parts), 1000, "pieces to a file")
        check_unpacked(sum(map(len, parts)) * 3 // 4)
        if len(parts) == blob.chunk_count:
            self._blob = None
            yield from self._whole(blob, "".join(parts))

    def _whole(self, blob: shapes.Blob, encoded: str) -> Iterator[Record]:
        try:
            content = base64.b64decode(encoded)
        except (binascii.Error, ValueError):
            raise Unreadable(containers.CUT_SHORT) from None
        if blob.sha256 and hashlib.sha256(content).hexdigest() != blob.sha256:
            raise Unreadable(containers.CUT_SHORT)
        yield from _file(blob.mount_point_id, blob.relative_path, content)
        avatar = f"avatar.{blob.stored_mime_type.rpartition('/')[2]}"
        is_placed = blob.relative_path.lower().startswith(f"{IMAGES}/avatar.")
        if blob.link_id in self._portraits and avatar in AVATARS and not is_placed:
            yield VaultFile(vault=blob.mount_point_id, path=f"{IMAGES}/{avatar}", content=content)


def _ours(data: Json) -> Iterator[Record]:
    """The words are Quilltap's field, so that they are in the file once."""
    own, riders = data[OURS], data.get(RIDERS) or []
    if not isinstance(own, dict | None) or not isinstance(riders, list):
        raise Unreadable(containers.CUT_SHORT)
    if own:
        yield ANY_RECORD.validate_python({"text": data.get("content")} | own)
    yield from map(ANY_RECORD.validate_python, riders)


def _file(vault: str, path: str, content: bytes) -> Iterator[Record]:
    if _DERIVED.match(path) and ".." not in path:
        yield Remark(text="Quilltap's old mail and chat summaries were left out, as they do not say who may read them.")
        return
    if path.lower() == PROPERTIES:
        with suppress(Unreadable):  # Loading the vault says what is wrong with it, and whose it is.
            content = cast.properties_in(content)
    yield VaultFile(vault=vault, path=path, content=content)


def _memory(memory: shapes.Memory) -> Remembered:
    is_made = memory.source == "auto"
    where = Provenance.AUTONOMOUS_ROOM if memory.witnessed_context == "autonomous_room" else Provenance.SALON
    return Remembered(
        character=memory.character_id,
        text=defuse(" ".join((memory.content or memory.summary).split())),
        noted_at=memory.occurred_at or memory.created_at,
        follows=not (is_made or memory.chat_id),
        about_character=memory.about_character_id or None,
        provenance=where if is_made else Provenance.MANUAL,
        importance=memory.importance,
    )
