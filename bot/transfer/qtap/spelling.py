"""Our records as Quilltap's entries. Empty fields are left out, since its schemas refuse most nulls."""

import base64
import hashlib
import mimetypes
import uuid
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import PurePosixPath

from bot.characters.layout import PROPERTIES
from bot.characters.parsing import Json
from bot.characters.writings import Writings
from bot.domain.enclave import Cap
from bot.domain.line import HOST, Kind, Way
from bot.domain.memory import Provenance
from bot.domain.prose import utf16_length
from bot.domain.salon import SeatStatus
from bot.domain.wardrobe import Item, Slot

from ..records import Carried, Circle, Guest, Record, Remembered, Said, Scene, Setting, VaultFile
from . import OURS, cast

_TEXTS = {".md": "markdown", ".txt": "txt", ".json": "json", ".jsonl": "jsonl"}
_SUMMARY = 200


def stamp(moment: datetime) -> str:
    """Quilltap refuses `+00:00`."""
    return f"{moment:%Y-%m-%dT%H:%M:%S.%f}"[:-3] + "Z"


def in_our_terms(record: Carried, *left_out: str) -> Json:
    own = record.model_dump(mode="json", exclude_defaults=True, exclude=set(left_out))
    return {"record": vars(record)["record"]} | own


def _entry(kind: str, data: Json, **parent: str) -> Json:
    return {"kind": kind, **parent, "data": {key: value for key, value in data.items() if value not in (None, "")}}


class Speller:
    """It takes records in the order in which an export gives them: parents first."""

    def __init__(self, server_id: int, now: datetime) -> None:
        self._namespace, self._now = uuid.uuid5(uuid.NAMESPACE_URL, f"{OURS}:{server_id}"), now
        self._times = {"createdAt": stamp(now), "updatedAt": stamp(now)}
        self._user = self._id("user")
        self._guests: dict[str, Guest] = {}
        self._personas: set[str] = set()
        self._folders: set[tuple[str, PurePosixPath]] = set()
        self._seats: set[str] = set()
        self._whispers: dict[str, Circle] = {}

    def entries(self, record: Record) -> Iterator[Json]:
        """None, for a record that can only ride on another."""
        match record:
            case Guest() if record.writings:
                yield from self._character(record, record.writings)
            case VaultFile():
                yield from self._file(record)
            case Scene():
                yield from self._chat(record)
            case Said():
                yield self._message(record)
            case Remembered() if record.behind is None:
                yield self._memory(record)
            case Setting():
                project = {"id": self._id("project", record.name), "name": record.name, **self._times}
                yield _entry("project", project | {"instructions": record.instructions, OURS: in_our_terms(record)})
            case Circle() if not record.public:
                self._whispers[record.key] = record

    def _id(self, *names: object) -> str:
        return str(uuid.uuid5(self._namespace, repr(names)))

    def _character(self, guest: Guest, writings: Writings) -> Iterator[Json]:
        self._guests[guest.key] = guest
        own, vault, prose = self._id("character", guest.key), self._id("vault", guest.vault), writings.prose
        looks = {"id": self._id("looks", own), "name": "Default", "fullDescription": prose.appearance, **self._times}
        prompts = [
            {"id": self._id("prompt", own, each.name), "name": each.name, "content": each.text, "isDefault": not place}
            for place, each in enumerate(writings.prompts)
        ]
        scenarios = [
            {"id": self._id("scenario", own, each.name), "title": each.name, "content": each.text}
            for each in writings.scenarios
        ]
        character = {
            "id": own,
            "userId": self._user,
            "name": guest.name,
            "controlledBy": "llm",
            **self._times,
            **cast.quilltap_properties(writings.properties),
            **prose.model_dump(exclude={"appearance", "closing_note"}),
            "systemPrompts": [each | self._times for each in prompts],
            "scenarios": [each | self._times for each in scenarios],
            "physicalDescription": looks if prose.appearance else None,
            "wardrobeItems": [self._clothes(own, item, guest.wardrobe) for item in guest.wardrobe],
            "characterDocumentMountPointId": vault,
            "defaultImageId": guest.portrait and self._id("link", vault, guest.portrait),
            OURS: in_our_terms(guest, "writings", "wardrobe", "portrait") | {"vault": vault},
        }
        yield _entry("character", character)
        mount = {"id": vault, "name": f"{guest.name} Character Vault", "basePath": "", "mountType": "database"}
        patterns = {"includePatterns": [f"*{ending}" for ending in _TEXTS], "excludePatterns": []}
        yield {"kind": "doc_mount_point", "data": mount | patterns | {"storeType": "character", "enabled": True}}

    def _clothes(self, character_id: str, item: Item, wardrobe: tuple[Item, ...]) -> Json:
        parts = [each for each in wardrobe if {each.id, each.title} & set(item.components)]
        slots = item.slots or [slot for slot in Slot if any(slot in part.slots for part in parts)] or [Slot.TOP]
        return {
            "id": self._item_id(item),
            "characterId": character_id,
            "title": item.title,
            "types": list(slots),
            "description": item.description,
            "imagePrompt": item.image_prompt,
            "appropriateness": item.occasion,
            "isDefault": item.default,
            "replace": item.replace,
            **self._times,
            "componentItemIds": list(map(self._item_id, parts)),
            "archivedAt": stamp(self._now) if item.archived else None,
        }

    def _item_id(self, item: Item) -> str:
        """One that was typed into a file may be anything."""
        try:
            return str(uuid.UUID(item.id))
        except ValueError:
            return self._id("item", item.id)

    def _file(self, file: VaultFile) -> Iterator[Json]:
        vault, path = self._id("vault", file.vault), PurePosixPath(file.path)
        for folder in reversed(path.parents[:-1]):
            if (vault, folder) not in self._folders:
                self._folders.add((vault, folder))
                ids = {"id": self._folder_id(vault, folder), "parentId": self._folder_id(vault, folder.parent)}
                yield _entry(
                    "doc_mount_folder", ids | {"mountPointId": vault, "name": folder.name, "path": str(folder)}
                )
        content = cast.properties_out(file.content) if file.path.lower() == PROPERTIES else file.content
        digest = hashlib.sha256(content).hexdigest()
        place = {"mountPointId": vault, "relativePath": file.path, "linkId": self._id("link", vault, file.path)}
        with suppress(UnicodeDecodeError, KeyError):
            kind, text = _TEXTS[path.suffix.lower()], content.decode()
            document = {"fileName": path.name, "fileType": kind, "content": text, "contentSha256": digest}
            facts = {"plainTextLength": utf16_length(text), "lastModified": stamp(self._now)}
            filed = {"folderId": self._folder_id(vault, path.parent)}
            yield {"kind": "doc_mount_document", "data": place | document | facts | filed}
            return
        mime = mimetypes.guess_type(path.name)[0] or ("image/webp" if path.suffix == ".webp" else None)
        blob = dict.fromkeys(("originalMimeType", "storedMimeType"), mime or "application/octet-stream")
        facts = {"originalFileName": path.name, "sizeBytes": len(content), "sha256": digest, "description": ""}
        yield {
            "kind": "doc_mount_blob",
            "data": place | blob | facts | {"dataBase64": base64.b64encode(content).decode()},
        }

    def _folder_id(self, vault: str, folder: PurePosixPath) -> str | None:
        return self._id("folder", vault, str(folder)) if folder.parts else None

    def _chat(self, scene: Scene) -> Iterator[Json]:
        self._whispers, seats, names = {}, [], []
        for chair in (each for each in scene.seats if each.character in self._guests):
            seat: Json = {"controlledBy": "llm", "status": chair.status}
            if chair.talkativeness is not None:
                seat["talkativeness"] = max(chair.talkativeness, cast.QUIETEST)
            # Quilltap shows a seat nothing older than itself.
            seats.append(self._seat(scene, chair.character) | seat | {"createdAt": stamp(chair.since or self._now)})
            names.append(self._guests[chair.character].name)
        for player in scene.players:
            key = _player(player.account)
            if key not in self._personas:
                self._personas.add(key)
                persona = {"id": self._id("character", key), "userId": self._user, "name": player.name, **self._times}
                yield _entry("character", persona | {"controlledBy": "user", OURS: {}})
            seat = {"controlledBy": "user", "status": SeatStatus.ACTIVE, "hasHistoryAccess": True}
            seats.append(self._seat(scene, key) | seat)
            names.append(player.name)
        self._seats = {seat["id"] for seat in seats}
        for order, seat in enumerate(seats):
            seat |= {"displayOrder": order, "isActive": seat["status"] in (SeatStatus.ACTIVE, SeatStatus.SILENT)}
        chat: Json = {
            "id": self._id("chat", scene.key),
            "userId": self._user,
            "title": scene.title,
            **self._times,
            "participants": seats,
            "_participantInfo": [
                {"participantId": seat["id"], "characterName": name, "type": "CHARACTER"}
                for seat, name in zip(seats, names, strict=True)
            ],
            "scenarioText": scene.scenario,
            OURS: in_our_terms(scene, "players"),
        }
        if terms := scene.enclave:
            caps = {
                "budgetMaxTurns": terms.caps.get(Cap.TURNS),
                "budgetMaxTokens": terms.tokens,
                "budgetMaxWallClockMs": terms.minutes * 60_000,
                "budgetEstimatedSpendCapUSD": terms.usd,
            }
            chat |= {"chatType": "autonomous"} | {name: cap for name, cap in caps.items() if cap}
        yield _entry("chat", chat)

    def _seat(self, scene: Scene, key: str) -> Json:
        """The schema asks for `participantId`, and the importer for `id`."""
        own = self._id("seat", scene.key, key)
        ids = {"id": own, "participantId": own, "characterId": self._id("character", key)}
        return ids | {"type": "CHARACTER", **self._times}

    def _message(self, said: Said) -> Json:
        key = _player(said.account) if said.kind == Kind.PLAYER else said.character
        author = self._id("seat", said.scene, key)
        message: Json = {
            "type": "message",
            "id": self._id("message", said.number),
            "role": "USER" if said.kind == Kind.PLAYER else "ASSISTANT",
            "content": said.text,
            "createdAt": stamp(said.said_at or self._now),
        }
        if said.kind != Kind.HOST and author in self._seats:
            message["participantId"] = author
        elif said.kind == Kind.HOST and said.speaker == HOST:
            message["systemSender"] = "pascal" if said.way == Way.ROLL else "host"
        else:
            message["customAnnouncer"] = {"kind": "custom", "displayName": said.speaker}
        if circle := self._whispers.get(said.circle or ""):
            parties = [
                self._id("seat", said.scene, each) for each in (*circle.characters, *map(_player, circle.accounts))
            ]
            # With no target at all, it would be public.
            message["targetParticipantIds"] = [each for each in parties if each != author] or [author]
        return _entry("chat_message", message | {OURS: in_our_terms(said, "text")}, chatId=self._id("chat", said.scene))

    def _memory(self, memory: Remembered) -> Json:
        at = stamp(memory.noted_at or self._now)
        data = {
            "id": self._id("memory", memory.number),
            "createdAt": at,
            "updatedAt": at,
            "characterId": self._id("character", memory.character),
            "content": memory.text,
            "summary": memory.text[:_SUMMARY],
            **dict.fromkeys(("importance", "reinforcedImportance"), memory.importance),
            "source": "MANUAL" if memory.provenance == Provenance.MANUAL else "AUTO",
            OURS: in_our_terms(memory, "text"),
        }
        return _entry("memory", data)


def _player(account: str | None) -> str:
    return f"player {account}"
