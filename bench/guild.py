"""The one Discord server of a benchmark, as the JSON that Discord sends."""

import itertools
import mimetypes
import time
from collections import defaultdict, deque
from datetime import UTC, datetime

ALL_PERMISSIONS = str((1 << 53) - 1)
DISCORD_EPOCH = 1420070400000
HISTORY = 300
"""Messages kept for each channel. A bot that starts reads only the last pages."""

_counter = itertools.count()


def snowflake():
    return str((int(time.time() * 1000) - DISCORD_EPOCH) << 22 | next(_counter) % (1 << 22))


def _now():
    return datetime.now(UTC).isoformat()


def _user(name, **extra):
    return {"id": snowflake(), "username": name, "global_name": name, "discriminator": "0", "avatar": None, **extra}


class Guild:
    """Everyone in it may do everything."""

    def __init__(self):
        self.id = snowflake()
        self.bot, self.owner, self.player = _user("Soiree", bot=True), _user("Gwen"), _user("Pat")
        self.room, self.spare_room = self._channel("drawing-room"), self._channel("library")
        self.rooms = [self.room, self.spare_room]
        self.history = defaultdict(lambda: deque(maxlen=HISTORY))
        self.webhooks, self.files = {}, {}

    def _channel(self, name):
        return {"id": snowflake(), "guild_id": self.id, "type": 0, "name": name, "position": 0}

    def add_room(self):
        self.rooms.append(room := self._channel(f"room-{len(self.rooms)}"))
        return room

    def payload(self):
        return {
            "id": self.id,
            "name": "The Estate",
            "owner_id": self.owner["id"],
            "unavailable": False,
            "roles": [{"id": self.id, "name": "@everyone", "permissions": ALL_PERMISSIONS, "position": 0}],
            "channels": self.rooms,
            "members": [self.member(self.bot)],
            "member_count": 3,
        }

    def member(self, user):
        return {"user": user, "roles": [], "joined_at": _now(), "flags": 0, "permissions": ALL_PERMISSIONS}

    def attachment(self, address, name, content):
        key = snowflake()
        self.files[key], url = content, f"http://{address}/cdn/{key}/{name}"
        kind = mimetypes.guess_type(name)[0]
        return {"id": key, "filename": name, "size": len(content), "url": url, "proxy_url": url, "content_type": kind}

    def message(self, channel_id, author, body, **extra):
        return {
            "id": snowflake(),
            "guild_id": self.id,
            "channel_id": channel_id,
            "author": author,
            "type": 0,
            "timestamp": _now(),
            "edited_timestamp": None,
            "content": body.get("content") or "",
            **{key: body.get(key) or [] for key in ("embeds", "components", "attachments")},
            **{key: [] for key in ("mentions", "mention_roles")},
            **dict.fromkeys(("tts", "pinned", "mention_everyone"), False),
            **extra,
        }

    def post(self, channel_id, author, body, **extra):
        self.history[channel_id].append(message := self.message(channel_id, author, body, **extra))
        return message

    def post_as_player(self, text, room=None):
        return self.post((room or self.room)["id"], self.player, {"content": text}, member=self.member(self.player))

    def post_by_webhook(self, hook_id, body):
        author = _user(body["username"], id=hook_id, bot=True)
        channel_id = self.webhooks[hook_id]["channel_id"]
        return self.post(channel_id, author, body, webhook_id=hook_id, application_id=self.bot["id"])

    def add_webhook(self, channel_id, name):
        hook = {"id": snowflake(), "type": 1, "name": name, "token": snowflake() * 4, "user": self.bot}
        self.webhooks[hook["id"]] = hook
        hook |= {"channel_id": channel_id, "guild_id": self.id, "application_id": self.bot["id"]}
        return hook
