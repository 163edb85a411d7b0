"""Opening an Enclave in a thread of its own."""

from contextlib import suppress

import discord

from bot.domain.errors import SoireeError
from bot.enclaves import founding, phrasing, status
from bot.enclaves.founding import Plan
from bot.scenes import roles
from bot.scenes.host import plain
from bot.scenes.roles import Role
from bot.storage import enclaves

from . import channels
from .answers import Interaction, answer, shortened
from .channels import Parent
from .visits import Visit


def check_founder(visit: Visit) -> None:
    """An Enclave joins the campaign of the Salon from which it is opened."""
    if visit.here:
        roles.check(Role.CAMPAIGN_GM, visit.person, visit.server, visit.here)


async def open_enclave(interaction: Interaction, planned: Plan, private: bool | None) -> None:
    visit, channel = Visit.of(interaction), await channels.reachable(interaction)
    house, parent = visit.house, channels.parent_of(channel)
    assert parent, "a located channel has one"
    if private is None:
        private = isinstance(channel, discord.Thread) and channel.is_private()
    thread = await _thread(parent, shortened(" ".join(planned.topic.split()), 80), private=private)
    # A private thread has no kindred of its own, and its cast would remember nothing of this channel.
    room = channels.room_of(thread, interaction.id)._replace(kindred=channels.room_of(channel, 0).kindred)
    salon = await founding.found(house, visit.person, room, visit.here.campaign.name if visit.here else None, planned)
    await interaction.client.timetable.wind()
    for account_id in salon.campaign.gm_ids if private else ():
        with suppress(discord.HTTPException):  # A game master may have left the server.
            await thread.add_user(discord.Object(account_id))
    lines = [
        f"The Enclave is open in {thread.mention}, in the campaign **{plain(salon.campaign.name)}**. "
        f"A run ends at {phrasing.caps(planned.terms)}.",
        await status.schedule(house.db, salon, await enclaves.get(house.db, salon.id)) or "The first has begun.",
    ]
    if planned.terms.cron and not salon.server.zone_name:
        lines.append("For your own time in place of UTC, use `/server settings timezone`.")
    await answer(interaction, "\n".join(lines))


async def _thread(parent: Parent, name: str, *, private: bool) -> discord.Thread:
    held, is_forum = parent.permissions_for(parent.guild.me), isinstance(parent, discord.ForumChannel)
    if private and (is_forum or parent.type == discord.ChannelType.news):
        raise SoireeError("Discord has private threads only in plain text channels. Use the command in one.")
    needed = {
        "Send Messages in Threads": held.send_messages_in_threads,
        "Create Posts": held.send_messages or not is_forum,
        "Create Public Threads": held.create_public_threads or private or is_forum,
        "Create Private Threads": held.create_private_threads or not private,
    }
    if lacking := [title for title, has in needed.items() if not has]:
        raise SoireeError(f"I lack {' and '.join(lacking)} in {parent.mention}. Change that in its permissions.")
    try:
        if isinstance(parent, discord.ForumChannel):
            tags = parent.available_tags[:1] if parent.flags.require_tag else []
            return (await parent.create_thread(name=name, content="An Enclave.", applied_tags=tags)).thread
        public = discord.ChannelType.news_thread if parent.is_news() else discord.ChannelType.public_thread
        kind = discord.ChannelType.private_thread if private else public
        return await parent.create_thread(name=name, type=kind, invitable=False, auto_archive_duration=10080)
    except discord.HTTPException as error:
        raise SoireeError(
            f"Discord would not open the thread (code {error.code}). The server may have too many, or its filters "
            "may object to the topic's first words. Change either, and try again."
        ) from None
