"""A bot between the two stand-ins, on loopback, and what people do to it."""

import sys
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

from . import cards, embedding, interactions
from .discord_server import DiscordServer, Interaction
from .guild import ALL_PERMISSIONS, snowflake
from .model_server import STAFF, VOICE, ModelServer
from .process import HERE, SOIREE, Process
from .prose import Prose

LEAD = "Ada"
CAST = (LEAD, "Bram", "Cleo")
UPLOAD_LIMIT = 50 << 20
"""That of a boosted server."""


class Stage:
    def __init__(self, folder, discord, model, *, bare):
        self.home, self.discord, self.guild, self.model = folder / "home", discord, discord.guild, model
        self._bare, self._prose = bare, Prose("player")
        self.home.mkdir()
        embedding.FOLDER.mkdir(parents=True, exist_ok=True)
        (self.home / "models").symlink_to(embedding.FOLDER)
        settings = {
            "BENCH_DISCORD": discord.address,
            "DISCORD_TOKEN": "stand.in.token",
            "OPENAI_API_BASE": f"http://{discord.address}/v1",
            "OPENAI_API_KEY": "stand-in",
            "SOIREE_HOME": str(self.home),
            "SOIREE_MODEL": VOICE,
            "SOIREE_UTILITY_MODEL": STAFF,
            "SOIREE_DAILY_TOKENS": "0",
            "SOIREE_ROUNDS_PER_MINUTE": "0",
        }
        if bare:
            settings |= {"BENCH_SHEET": "\n".join(cards.sheet(LEAD).values()), "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
        command = [sys.executable, "-P", str(HERE / "bare_bot.py")] if bare else [SOIREE, "run"]
        self.settings = settings
        self.bot = Process(command, folder, settings)

    async def start(self):
        bot = self.bot
        await bot.start()
        await bot.until(lambda: "Connected as" in bot.log, "the connection")
        if not self._bare:
            # The log names the model whether it has loaded or failed.
            await bot.until(lambda: embedding.MODEL in bot.log, "the embedding model")
        await bot.rest()
        self.check()

    def check(self):
        """Figures from a run that went wrong would mislead."""
        self.bot.check(not self.discord.unknown_routes, f"The stand-in lacks {self.discord.unknown_routes[:1]}")
        self.bot.check(" ERROR " not in self.bot.log, "The bot logged an error")
        self.bot.check("could not be loaded" not in self.bot.log, "The bot has no embedding model")

    async def play_round(self):
        """A player says a line, and the bot does all that follows. Gives the seconds until the first reply."""
        posted_at, text = self.discord.posted_at, self._prose.player_line()
        before, said_at = len(posted_at), time.perf_counter()
        self.discord.dispatch("MESSAGE_CREATE", self.guild.post_as_player(text))
        await self.bot.until(lambda: len(posted_at) > before, "a reply")
        await self.bot.rest()
        return posted_at[before] - said_at

    async def open_salon(self, cast):
        await self.slash("salon open")
        for name in cast:
            await self.slash("character import", file=cards.json_card(name))
            await self.slash("salon seat", character=name)

    @property
    def commands(self):
        return interactions.slash_commands(self.discord.commands)

    async def slash(self, command, /, *, room=None, focused=None, **values):
        """As the server's owner. A pair of a name and bytes is a file. With `focused`, it is only being typed."""
        files = {name: value for name, value in values.items() if isinstance(value, tuple)}
        attachments = {name: self.guild.attachment(self.discord.address, *file) for name, file in files.items()}
        data = interactions.command_data(self.commands[command], values, attachments, focused)
        return await self.interact(interactions.AUTOCOMPLETE if focused else interactions.COMMAND, room, data)

    async def confirm(self, asked, room=None):
        message = self.guild.message(asked.channel_id, self.guild.bot, asked.answer)
        data = interactions.button_data(asked.answer)
        return await self.interact(interactions.COMPONENT, room, data, message=message)

    async def interact(self, kind, room, data, **extra):
        guild, token, room = self.guild, snowflake() * 4, room or self.guild.room
        payload = {"id": snowflake(), "application_id": guild.bot["id"], "type": kind, "token": token, "version": 1}
        payload |= {"guild_id": guild.id, "channel": room, "member": guild.member(guild.owner), "data": data}
        payload |= {"attachment_size_limit": UPLOAD_LIMIT, "app_permissions": ALL_PERMISSIONS, **extra}
        interaction = self.discord.interactions[token] = Interaction(room["id"], time.perf_counter())
        self.discord.dispatch("INTERACTION_CREATE", payload)
        await self.bot.until(lambda: interaction.full_at, f"an answer to {data}")
        if kind != interactions.AUTOCOMPLETE:
            await self.bot.rest()
        return interaction


@asynccontextmanager
async def staged(*, bare=False, discord=None, model=None, furnish=None):
    discord, model = discord or DiscordServer(), model or ModelServer()
    application = web.Application(client_max_size=UPLOAD_LIMIT)
    application.add_routes([*discord.routes, *model.routes])
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    discord.address = f"127.0.0.1:{runner.addresses[0][1]}"
    with tempfile.TemporaryDirectory(prefix="soiree-bench-") as folder:
        stage = Stage(Path(folder), discord, model, bare=bare)
        if furnish:
            furnish(stage)
        try:
            await stage.start()
            yield stage
            stage.check()
        finally:
            await stage.bot.stop()
            await runner.cleanup()
