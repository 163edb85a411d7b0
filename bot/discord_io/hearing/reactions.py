"""Regenerating a line, or going back a version, with a reaction."""

from contextlib import suppress

import discord

from bot.domain.errors import SoireeError
from bot.scenes import cues, revisions, roles
from bot.scenes.house import House
from bot.storage import salons

from .. import channels
from ..patrons import Patrons
from .incoming import person_of

AGAIN, BACK = ("🔁", "🔄"), ("⏪", "◀️", "◀")


async def honour(client: discord.Client, house: House, patrons: Patrons, event: discord.RawReactionActionEvent) -> None:
    member, emoji = event.member, str(event.emoji)
    salon_id = house.salon_ids.get(event.channel_id)
    if salon_id is None or member is None or member.bot or emoji not in (*AGAIN, *BACK):
        return
    # A reaction has no private place for an answer, so one that cannot be honoured is only a reaction.
    with suppress(SoireeError):
        await patrons.check(member.guild)
        salon = await salons.get(house.db, salon_id)
        channel = await channels.locate(client, salon.place)
        person = person_of(member, channel.permissions_for(member), channel)
        roles.check(roles.Role.PLAYER, person, salon.server, salon)
        line = await revisions.character_line(house, salon, event.message_id)
        if emoji in AGAIN:
            await cues.regenerate(house, salon, person, line)
        else:
            await revisions.restore(house, salon, person, line, None)
        if channel.permissions_for(channel.guild.me).manage_messages:
            with channels.obstacles():
                await channel.get_partial_message(event.message_id).remove_reaction(event.emoji, member)
