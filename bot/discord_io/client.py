"""The Discord client."""

import logging
import pkgutil
import sys
from collections.abc import Collection
from importlib import import_module
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.enclaves.steward import Steward
from bot.enclaves.timetable import Timetable
from bot.resources import COGS
from bot.scenes import incidents, running
from bot.scenes.delivery import Undeliverable
from bot.scenes.house import House

from . import controls, groups, handlers
from .answers import Interaction
from .hearing.direct_messages import DirectMessages
from .hearing.listener import Listener
from .hearing.proxies import Proxies
from .pages.enclave_card import Cards
from .patrons import Patrons
from .posting.delivery import DiscordDelivery
from .visits import Tree, audit

log = logging.getLogger(__name__)

INTENTS = discord.Intents(
    guilds=True, messages=True, message_content=True, guild_reactions=True, guild_typing=True, webhooks=True
)


class Soiree(commands.AutoShardedBot):
    def __init__(
        self, house: House, server_ids: Collection[int] = (), proxy_ids: Collection[int] = (), **options: Any
    ) -> None:
        super().__init__(
            command_prefix=(),
            help_command=None,
            intents=INTENTS,
            tree_cls=Tree,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,  # A cache would hold what is said outside Salons.
            **options,
        )
        self.house, self.closing = house, False
        self.patrons = Patrons(self, server_ids)
        self.proxies = Proxies(house, proxy_ids)
        self.delivery = house.delivery = DiscordDelivery(self, house)
        house.director = Steward(house, Cards(self, house).show)
        self.timetable = Timetable(house, self._serves)

    async def setup_hook(self) -> None:
        await running.recover(self.house)
        await self.add_cog(Listener(self, self.house, self.delivery, self.patrons, self.proxies))
        await self.add_cog(DirectMessages(self, self.house, self.patrons))
        for module in pkgutil.iter_modules(import_module(COGS).__path__):
            await import_module(f"{COGS}.{module.name}").setup(self)
        groups.complete(self)
        await self.tree.sync()
        await self.timetable.wind()

    async def _serves(self, server_id: int) -> bool:
        guild = self.get_guild(server_id)
        try:
            return guild is not None and not guild.unavailable and await self.patrons.serves(guild)
        except Undeliverable:
            return False

    async def on_ready(self) -> None:
        log.info(
            "Connected as %s, in %d servers, with %d Salons", self.user, len(self.guilds), len(self.house.salon_ids)
        )

    async def on_message(self, message: discord.Message) -> None:
        """There are no prefix commands to look for."""

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            await controls.dispatch(interaction)

    async def on_app_command_completion(
        self, interaction: Interaction, command: app_commands.Command[Any, ..., Any]
    ) -> None:
        # Only that it was used: an option may name a secret, or whom it is for.
        if command.name not in ("list", "status"):
            await audit(
                interaction,
                command.extras["role"],
                f"`{'/' * isinstance(command, app_commands.Command)}{command.qualified_name}`",
            )

    async def on_error(self, event_method: str, /, *args: Any, **kwargs: Any) -> None:
        if error := sys.exception():
            incidents.report(error)

    def dispatch(self, event_name: str, /, *args: Any, **kwargs: Any) -> None:
        if not self.closing:  # The next start catches up.
            super().dispatch(event_name, *args, **kwargs)

    async def close(self) -> None:
        self.closing = True
        self.timetable.stop()
        await handlers.wind_up()
        await self.house.workers.stop()
        await self.proxies.close()
        await super().close()
