"""Files as Quilltap lays them out, and moving a story from one house to another."""

import base64
import hashlib
import json
import uuid

from bot.domain.salon import Place
from bot.scenes.campaigns import Room
from bot.storage import exports
from bot.storage.database import read_database
from bot.transfer import exporting, importing, loading
from bot.transfer.importing import Order
from bot.transfer.packing import Selection
from bot.transfer.qtap.writing import Layout

from .scene import GM, SERVER, Scene

MANIFEST = {"format": "quilltap-export", "version": "1.0", "exportType": "chats", "appVersion": "4.9.0", "counts": {}}


def uid(name):
    return str(uuid.uuid5(uuid.NAMESPACE_DNS, name))


def at(minute):
    return f"2026-05-01T{10 + minute // 60:02}:{minute % 60:02}:00.000Z"


def character(name, **fields):
    return {"id": uid(name), "name": name, "title": None, "description": f"{name} keeps a lighthouse."} | fields


def seat(name, **fields):
    return {"id": uid(f"seat {name}"), "type": "CHARACTER", "characterId": uid(name), "createdAt": at(0)} | fields


def message(minute, author, content, to=(), **fields):
    return {
        "type": "message",
        "role": "USER" if author == "Wren" else "ASSISTANT",
        "content": content,
        "createdAt": at(minute),
        "participantId": author and uid(f"seat {author}"),
        "targetParticipantIds": [uid(f"seat {each}") for each in to] or None,
    } | fields


def document(name, path, content):
    return {"mountPointId": uid(f"vault {name}"), "relativePath": path, "content": content}


def blob(name, path, content, **fields):
    facts = {"sha256": hashlib.sha256(content).hexdigest(), "dataBase64": base64.b64encode(content).decode()}
    return {"mountPointId": uid(f"vault {name}"), "relativePath": path} | facts | fields


def story(*messages):
    """Two characters and a player's persona, in one chat."""
    coat = {"id": uid("coat"), "title": "Oilskin coat", "types": ["top"], "isDefault": True, "archivedAt": None}
    said = [
        message(1, "Wren", "Is the lamp lit?"),
        message(2, "Isolde", "Since dusk."),
        message(3, "Wren", "The key is under the #mat.", to=["Isolde"]),
        message(4, "Barnaby", "I hear gulls."),
    ]
    seats = [seat("Isolde"), seat("Barnaby"), seat("Wren", controlledBy="user")]
    return {
        "characters": [character("Isolde", wardrobeItems=[coat]), character("Barnaby"), character("Wren")],
        "chats": [{"id": uid("chat"), "title": "The Lamp Room", "participants": seats, "messages": messages or said}],
        "memories": [{"characterId": uid("Isolde"), "content": "The lamp burns whale oil.", "importance": 0.9}],
    }


def single(data, **manifest):
    return json.dumps({"manifest": MANIFEST | manifest, "data": data}).encode()


def stream(data, **manifest):
    entries = [{"kind": "__envelope__", "format": "qtap-ndjson", "version": 1, "manifest": MANIFEST | manifest}]
    for each in map(dict, data.get("characters", ())):
        items = each.pop("wardrobeItems", ())
        entries.append({"kind": "character", "data": each})
        entries += [{"kind": "wardrobe_item", "characterId": each["id"], "data": item} for item in items]
    entries += [{"kind": "doc_mount_document", "data": each} for each in data.get("documents", ())]
    for each in map(dict, data.get("blobs", ())):
        encoded, ids = each.pop("dataBase64"), {key: each[key] for key in ("mountPointId", "sha256")}
        entries.append({"kind": "doc_mount_blob", "data": each | {"chunkCount": 2}})
        for index, piece in enumerate((encoded[:8], encoded[8:])):
            entries.append({"kind": "doc_mount_blob_chunk", **ids, "index": index, "total": 2, "dataBase64": piece})
    for each in map(dict, data.get("chats", ())):
        messages = each.pop("messages")
        entries.append({"kind": "chat", "data": each})
        entries += [{"kind": "chat_message", "chatId": each["id"], "data": said} for said in messages]
    entries += [{"kind": "memory", "data": each} for each in data.get("memories", ())]
    return "".join(f"{json.dumps(each)}\n" for each in (*entries, {"kind": "__footer__", "counts": {}})).encode()


async def bring(house, content, *, name="story.qtap", by=GM, **order):
    (path := house.home / "upload").write_bytes(content)
    order = Order(SERVER, by and by.account_id, house.clock(), **order)
    return await importing.bring_in(house.db, house.cast, path, order, name=name)


async def load(house, salon_id, channel_id=100, *, age_restricted=False, by=GM):
    await loading.load(house, by, Room(Place(channel_id=channel_id), "room", age_restricted, False, (), 0), salon_id)
    scene = Scene(house, salon_id, channel_id)
    await scene.settle()
    return scene


async def taken(scene, layout=Layout.NDJSON, *, only_it=False):
    """Its whole campaign."""
    house, campaign = scene.house, (await scene.salon()).campaign
    salon_ids = await (
        exports.with_forerunners(house.db, scene.id) if only_it else exports.salon_ids(house.db, campaign.id)
    )
    async with read_database(house.home) as snapshot:
        selection, path = Selection(SERVER, (), campaign, salon_ids), house.home / "taken"
        await exporting.write_out(snapshot, house.cast, selection, path, house.clock(), layout)
    return path.read_bytes()


async def census(house):
    """All rows and vault files, to show that nothing has changed."""
    await house.cast.survey(SERVER)
    tables = await house.db.rows("SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
    rows = {name: [tuple(row) for row in await house.db.rows(f"SELECT * FROM {name}")] for (name,) in tables}
    # The rest includes a counter that only tells caches to look again.
    rows["characters"] = [row[:6] for row in rows["characters"]]
    return rows, {path: path.is_file() and path.read_bytes() for path in house.cast.vaults.rglob("*")}
