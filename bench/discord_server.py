"""As much of Discord's gateway and REST API as the benchmarks use. It has no rate limits."""

import asyncio
import itertools
import json
import re
import time
from dataclasses import dataclass

from aiohttp import web

from .guild import Guild, snowflake

HEARTBEAT, IDENTIFY, HELLO, HEARTBEAT_ACK = 1, 2, 10, 11
DEFERRALS = (5, 6)
MESSAGE_CONTENT = 1 << 19
# Without these, discord.py sends one request at a time on each route.
HEADERS = {"X-Ratelimit-Limit": "50", "X-Ratelimit-Remaining": "49", "X-Ratelimit-Reset-After": "0.01"}
_ROUTES = []


def route(*signatures):
    """In a path, `*` is an argument of the handler and `~` is passed over."""

    def register(handler):
        _ROUTES.extend((re.compile(each.replace("*", "([^/]+)").replace("~", "[^/]+")), handler) for each in signatures)
        return handler

    return register


def as_json(answer, status=200, **headers):
    # discord.py does not take a content type that names a charset.
    body = json.dumps(answer).encode()
    return web.Response(status=status, body=body, content_type="application/json", headers=HEADERS | headers)


@dataclass
class Interaction:
    channel_id: str
    sent_at: float
    first_at: float = 0
    """When the bot answered or deferred."""
    full_at: float = 0
    """When the last part of its answer came."""
    answer: dict | None = None


class DiscordServer:
    def __init__(self):
        self.guild, self.address = Guild(), ""
        self.commands, self.interactions = [], {}
        self.posted_at = []
        """When each character's post came."""
        self.identified_at = 0
        self.unknown_routes = []
        self._events = asyncio.Queue()

    @property
    def routes(self):
        return [
            web.get("/gateway{slash:/?}", self._gateway),
            web.get("/cdn/{key}/{name}", self._download),
            web.route("*", "/api{path:/.*}", self._rest),
        ]

    def dispatch(self, event, data):
        self._events.put_nowait({"op": 0, "t": event, "d": data})
        return data

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        events = asyncio.Queue()

        async def pump():
            for sequence in itertools.count(1):
                await socket.send_json(await events.get() | {"s": sequence})

        pumping = asyncio.create_task(pump())
        try:
            await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41250}})
            async for frame in socket:
                if (operation := frame.json()["op"]) == HEARTBEAT:
                    await socket.send_json({"op": HEARTBEAT_ACK})
                elif operation == IDENTIFY:
                    self._events, self.identified_at = events, time.perf_counter()
                    self._welcome()
        finally:
            pumping.cancel()
        return socket

    def _welcome(self):
        guild = self.guild
        session = {"session_id": snowflake(), "shard": [0, 1], "resume_gateway_url": f"ws://{self.address}/gateway"}
        account = {"user": guild.bot, "application": {"id": guild.bot["id"], "flags": 0}}
        self.dispatch("READY", session | account | {"guilds": [{"id": guild.id, "unavailable": True}]})
        self.dispatch("GUILD_CREATE", guild.payload())

    async def _download(self, request):
        return web.Response(body=self.guild.files[request.match_info["key"]])

    async def _rest(self, request):
        signature, body = f"{request.method} {request.match_info['path']}", await self._body(request)
        return self._respond(signature, body)

    def _respond(self, signature, body):
        for pattern, handler in _ROUTES:
            if match := pattern.fullmatch(signature):
                if (answer := getattr(self, handler.__name__)(body, *match.groups())) is None:
                    return web.Response(status=204)
                return as_json(answer)
        self.unknown_routes.append(signature)
        raise web.HTTPBadRequest

    async def _body(self, request):
        if not request.content_type.startswith("multipart"):
            return await request.json() if request.can_read_body else dict(request.query)
        form = await request.post()
        files = [part for part in form.values() if isinstance(part, web.FileField)]
        attachments = [self.guild.attachment(self.address, each.filename, each.file.read()) for each in files]
        return json.loads(form["payload_json"]) | {"attachments": attachments}

    @route("GET /users/@me")
    def _me(self, body):
        return self.guild.bot

    @route("GET /oauth2/applications/@me")
    def _application(self, body):
        blank = dict.fromkeys(("description", "icon", "verify_key", "bot_public", "bot_require_code_grant"))
        return blank | {
            "name": "Soiree",
            "id": self.guild.bot["id"],
            "owner": self.guild.owner,
            "flags": MESSAGE_CONTENT,
        }

    @route("GET /gateway/bot")
    def _gateway_address(self, body):
        limit = {"total": 1000, "remaining": 999, "reset_after": 1, "max_concurrency": 1}
        return {"url": f"ws://{self.address}/gateway", "shards": 1, "session_start_limit": limit}

    @route("PUT /applications/*/commands")
    def _register(self, body, application_id):
        self.commands = [{"id": snowflake(), "application_id": application_id, "description": ""} | c for c in body]
        return self.commands

    @route("POST /channels/~/typing")
    def _typing(self, body):
        return None

    @route("GET /channels/*/messages")
    def _history(self, query, channel_id):
        after, before = int(query.get("after", 0)), int(query.get("before", 1 << 64))
        found = [each for each in self.guild.history[channel_id] if after < int(each["id"]) < before]
        limit = int(query["limit"])
        return (found[:limit] if "after" in query else found[-limit:])[::-1]

    @route("POST /channels/*/messages")
    def _send(self, body, channel_id):
        return self.dispatch("MESSAGE_CREATE", self.guild.post(channel_id, self.guild.bot, body))

    @route("GET /channels/*/webhooks")
    def _webhooks(self, body, channel_id):
        return [hook for hook in self.guild.webhooks.values() if hook["channel_id"] == channel_id]

    @route("POST /channels/*/webhooks")
    def _add_webhook(self, body, channel_id):
        return self.guild.add_webhook(channel_id, body["name"])

    @route("POST /webhooks/*/*", "PATCH /webhooks/*/*/messages/@original")
    def _execute(self, body, hook_id, token):
        if token in self.interactions:
            return self._answer(self.interactions[token], body)
        self.posted_at.append(time.perf_counter())
        return self.dispatch("MESSAGE_CREATE", self.guild.post_by_webhook(hook_id, body))

    def _message(self, message_id):
        return next(each for kept in self.guild.history.values() for each in kept if each["id"] == message_id)

    @route("PATCH /webhooks/~/~/messages/*", "PATCH /channels/~/messages/*")
    def _edit(self, body, message_id):
        (message := self._message(message_id))["content"] = body["content"]
        return self.dispatch("MESSAGE_UPDATE", message)

    @route("DELETE /webhooks/~/~/messages/*", "DELETE /channels/~/messages/*")
    def _delete(self, body, message_id):
        message = self._message(message_id)
        self.guild.history[message["channel_id"]].remove(message)
        self.dispatch("MESSAGE_DELETE", {key: message[key] for key in ("id", "channel_id", "guild_id")})

    @route("POST /interactions/*/*/callback")
    def _acknowledge(self, body, interaction_id, token):
        interaction = self.interactions[token]
        interaction.first_at = time.perf_counter()
        if body["type"] not in DEFERRALS:
            self._answer(interaction, body["data"])
        return {"interaction": {"id": interaction_id, "type": 2}}

    def _answer(self, interaction, body):
        interaction.full_at, interaction.answer = time.perf_counter(), body
        return self.guild.message(interaction.channel_id, self.guild.bot, body)
