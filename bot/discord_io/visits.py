"""Who is behind an interaction, and whether they may. Nothing runs without passing `admit`."""

from dataclasses import dataclass
from typing import Any

import discord
from discord import app_commands

from bot.domain.character import Character
from bot.domain.errors import SoireeError
from bot.domain.people import Person, Server
from bot.domain.salon import Salon
from bot.scenes import roles
from bot.scenes.house import House
from bot.scenes.roles import Role
from bot.scenes.safety import logbook
from bot.storage import salons, servers

from .answers import Interaction, explain
from .hearing.incoming import person_of
from .patrons import Patrons


@dataclass(frozen=True)
class Visit:
    house: House
    person: Person
    server: Server
    here: Salon | None

    @property
    def salon(self) -> Salon:
        assert self.here, "the command's role holds only within a Salon"
        return self.here

    async def character(self, name: str) -> Character:
        """Of the server's cast, by the name that was typed."""
        return await self.house.cast.find(self.server.id, name)

    @staticmethod
    def of(interaction: Interaction) -> "Visit":
        visit: Visit = interaction.extras["visit"]
        return visit


def needs(role: Role) -> dict[str, Any]:
    """A command's `extras`. One that lacks them runs for nobody."""
    return {"role": role}


async def admit(interaction: Interaction, role: Role) -> Visit:
    house: House = interaction.client.house
    patrons: Patrons = interaction.client.patrons
    guild, member = interaction.guild, interaction.user
    if guild is None or not isinstance(member, discord.Member):
        raise SoireeError("Use this in a server.")
    if guild.unavailable:
        raise SoireeError("I am still starting, or was invited without the `bot` scope. Try again in a moment.")
    await patrons.check(guild)
    person = person_of(member, interaction.permissions, interaction.channel, operates=member.id in patrons.operator_ids)
    salon_id = house.salon_ids.get(interaction.channel_id or 0)
    salon = await salons.get(house.db, salon_id) if salon_id else None
    server = salon.server if salon else await servers.get(house.db, guild.id)
    roles.check(role, person, server, salon)
    interaction.extras["visit"] = visit = Visit(house, person, server, salon)
    return visit


async def audit(interaction: Interaction, role: Role, what: str) -> None:
    """What takes more than a player's rights goes into the moderators' log."""
    if role not in (Role.ANYONE, Role.READER, Role.PLAYER):
        visit = Visit.of(interaction)
        text = f"<#{interaction.channel_id}>: <@{visit.person.account_id}> used {what}."
        await logbook.note(visit.house, visit.server, text)


class Tree(app_commands.CommandTree[Any]):
    async def interaction_check(self, interaction: Interaction) -> bool:
        if self.client.closing:
            return False
        try:
            if interaction.command is None:
                raise app_commands.CommandNotFound("", [])
            await admit(interaction, interaction.command.extras["role"])
        except Exception as error:
            await explain(interaction, error)
            return False
        return True

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        await explain(interaction, error)
