"""Opening an Enclave in a thread of its own."""

from contextlib import suppress

import discord

from bot.enclaves import founding, phrasing, status
from bot.enclaves.founding import Plan
from bot.scenes import roles
from bot.scenes.host import plain
from bot.scenes.roles import Role
from bot.storage import enclaves

from . import channels, threads
from .answers import Interaction, answer, shortened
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
    thread = await threads.open_thread(parent, shortened(" ".join(planned.topic.split()), 80), private=private)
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
