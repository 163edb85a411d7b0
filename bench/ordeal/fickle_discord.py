"""The Discord stand-in, with DMs, sessions that can be resumed, and bad weather."""

import asyncio
import copy
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from aiohttp import web

from ..discord_server import HEARTBEAT, HEARTBEAT_ACK, HELLO, IDENTIFY, DiscordServer, as_json, route
from ..guild import Guild, snowflake

RESUME, INVALID_SESSION = 6, 9
ROOMS, PLAYERS = ("hall", "garden", "cellar"), ("Pat", "Quin", "Rae")


class Estate(Guild):
    def __init__(self):
        super().__init__()
        self.history = defaultdict(list)
        self.rooms = [self._channel(name) for name in ROOMS]
        self.players = [self.player | {"id": snowflake(), "username": name, "global_name": name} for name in PLAYERS]
        self.people = {each["id"]: each for each in (self.bot, self.owner, *self.players)}
        self.dms = {key: {"id": snowflake(), "type": 1, "recipients": [each]} for key, each in self.people.items()}

    def payload(self):
        return super().payload() | {"channels": self.rooms}

    def message(self, channel_id, author, body, **extra):
        message = super().message(channel_id, author, body, **extra)
        if any(channel_id == each["id"] for each in self.dms.values()):
            del message["guild_id"]
        return message


class FickleDiscord(DiscordServer):
    def __init__(self, weather):
        super().__init__()
        self.guild, self.weather = Estate(), weather
        self.ephemeral = []
        """The text of each private answer to a command."""
        self.sessions, self.connected = 0, False
        self.posted = asyncio.Event()
        self._session, self._more, self._line = None, asyncio.Event(), None
        self._nonces = {}

    # The gateway

    def dispatch(self, event, data):
        """With no session, nobody is told."""
        if self._session is not None:
            self._session.append({"op": 0, "t": event, "d": copy.deepcopy(data), "s": len(self._session) + 1})
            self._more.set()
        return data

    def drop(self, *, resumable):
        if not resumable:
            self._session = None
        if self._line:
            self._line.abort()
        self.connected = False

    async def _gateway(self, request):
        socket, pumping = web.WebSocketResponse(), None
        try:
            await socket.prepare(request)
            await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41250}})
            async for frame in socket:
                operation, data = frame.json()["op"], frame.json()["d"]
                if operation == HEARTBEAT:
                    await socket.send_json({"op": HEARTBEAT_ACK})
                elif operation == RESUME and not (
                    self._session and self._session[0]["d"]["session_id"] == data["session_id"]
                ):
                    await socket.send_json({"op": INVALID_SESSION, "d": False})
                elif operation in (IDENTIFY, RESUME):
                    if operation == IDENTIFY:
                        self._session, self.sessions = [], self.sessions + 1
                        self._welcome()
                    else:
                        self.dispatch("RESUMED", {})
                    self._line, self.connected = request.transport, True
                    pumping = asyncio.create_task(self._pump(socket, self._session, data.get("seq", 0)))
        except ConnectionError:
            pass
        finally:
            if pumping:
                pumping.cancel()
        return socket

    async def _pump(self, socket, session, sent):
        with suppress(ConnectionError):
            while True:
                self._more.clear()
                while sent < len(session):
                    if self.weather.chance.random() < self.weather.odds:  # An event may trail the REST answer.
                        await asyncio.sleep(0.03)
                    await socket.send_json(session[sent])
                    sent += 1
                await self._more.wait()

    # REST

    async def _rest(self, request):
        try:
            signature, body = f"{request.method} {request.match_info['path']}", await self._body(request)
        except ConnectionError:
            return web.Response(status=400)
        return await self.weather.befall(request, partial(self._respond, signature, body))

    def _respond(self, signature, body):
        try:
            return super()._respond(signature, body)
        except StopIteration:
            return as_json({"message": "Unknown Message", "code": 10008}, 404)
        except FileExistsError:
            return as_json({"message": "Interaction has already been acknowledged.", "code": 40060}, 400)

    @route("GET /guilds/~/members/*")
    def _member(self, body, account_id):
        return self.guild.member(self.guild.people[account_id])

    @route("POST /users/@me/channels")
    def _open_dm(self, body):
        return self.guild.dms[str(body["recipient_id"])]

    def _send(self, body, channel_id):
        # discord.py gives each message a nonce, by which Discord knows a repeat of the request.
        if body["nonce"] not in self._nonces:
            self._nonces[body["nonce"]] = super()._send(body, channel_id)
            self.posted.set()
        return self._nonces[body["nonce"]]

    def _execute(self, body, hook_id, token):
        self.posted.set()
        return super()._execute(body, hook_id, token)

    def _acknowledge(self, body, interaction_id, token):
        if self.interactions[token].first_at:
            raise FileExistsError
        return super()._acknowledge(body, interaction_id, token)

    def _answer(self, interaction, body):
        self.ephemeral.append(body.get("content") or "")
        return super()._answer(interaction, body)

    # People

    def write(self, player, channel_id, text):
        message = self.guild.post(channel_id, player, {"content": text})
        member = {"member": self.guild.member(player)} if "guild_id" in message else {}
        self.dispatch("MESSAGE_CREATE", message | member)
        return message

    def rewrite(self, message, text):
        message |= {"content": text, "edited_timestamp": datetime.now(UTC).isoformat()}
        self.dispatch("MESSAGE_UPDATE", message)

    def erase(self, message):
        self.guild.history[message["channel_id"]].remove(message)
        self.dispatch(
            "MESSAGE_DELETE", {key: message[key] for key in ("id", "channel_id", "guild_id") if key in message}
        )
