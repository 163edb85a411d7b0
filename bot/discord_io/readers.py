"""Who can read a channel."""

from contextlib import suppress

import discord
from cachetools import TTLCache

from bot.domain.salon import Salon
from bot.scenes.delivery import Obstacle, Undeliverable

from . import channels
from .channels import Channel, obstacles

_shut_out: TTLCache[tuple[int, int], bool] = TTLCache(4096, ttl=60)
"""Players lately found unable to read a feed, so that a run of whispers does not ask Discord about each again."""


async def member(guild: discord.Guild, account_id: int) -> discord.Member | None:
    """Asked afresh, since without the Members intent no event says that someone has left or lost a role."""
    with obstacles(), suppress(discord.NotFound):
        return await guild.fetch_member(account_id)
    return None


async def can_view(channel: Channel, who: discord.Member) -> bool:
    held = channel.permissions_for(who)
    if held.view_channel and isinstance(channel, discord.Thread) and channel.is_private() and not held.manage_threads:
        with obstacles(), suppress(discord.NotFound):
            return bool(await channel.fetch_member(who.id))
        return False
    return held.view_channel


async def check_feed(salon: Salon, feed: Channel) -> None:
    """Secrets go only where nobody but game masters can read them."""
    guild = feed.guild
    if not isinstance(feed, discord.TextChannel) or feed.id == salon.place.channel_id:
        raise Undeliverable(Obstacle.FORBIDDEN, "Whispers need a text channel of their own. Choose one.")
    outsiders = [
        role.mention if not role.is_default() else "everyone"
        for role in guild.roles
        if feed.permissions_for(role).view_channel and (role.is_default() or not _is_for_gms(role, salon))
    ]
    outsiders += [
        f"<@{target.id}>"
        for target, rights in feed.overwrites.items()
        if rights.view_channel
        and not guild.get_role(target.id)
        and target.id not in (guild.me.id, *salon.campaign.gm_ids)
    ]
    outsiders += [] if outsiders else await _players_among_gms(salon, feed)
    if outsiders:
        text = f"{feed.mention} can be read by {', '.join(outsiders[:5])}. Make it private to the game masters."
        raise Undeliverable(Obstacle.FORBIDDEN, text)
    if salon.campaign.age_restricted and not feed.is_nsfw():
        raise Undeliverable(Obstacle.FORBIDDEN, f"This campaign is age-restricted. Make {feed.mention} so too.")
    channels.check_usable(feed)


def check_log(channel: Channel) -> None:
    if not isinstance(channel, discord.TextChannel) or channel.permissions_for(channel.guild.default_role).view_channel:
        text = f"{channel.mention} can be read by everyone. The log needs a text channel that is private to moderators."
        raise Undeliverable(Obstacle.FORBIDDEN, text)
    channels.check_usable(channel)
    if channels.missing(channel, "attach_files"):
        raise Undeliverable(Obstacle.FORBIDDEN, f"I lack Attach Files in {channel.mention}. Change that there.")


async def _players_among_gms(salon: Salon, feed: discord.TextChannel) -> list[str]:
    """Another campaign's GM may be a player in this one. No channel can be hidden from an administrator."""
    open_to = (role for role in feed.guild.roles if feed.permissions_for(role).view_channel)
    if all(role.permissions.administrator or _is_ours(role) for role in open_to):
        return []
    found = []
    for account_id in (each.account_id for each in salon.floor.players if each.account_id not in salon.campaign.gm_ids):
        if (feed.id, account_id) not in _shut_out:
            who = await member(feed.guild, account_id)
            if who and feed.permissions_for(who).view_channel and not who.guild_permissions.administrator:
                found.append(who.mention)
            else:
                _shut_out[feed.id, account_id] = True
    return found


def _is_ours(role: discord.Role) -> bool:
    return bool(role.tags and role.tags.bot_id == role.guild.me.id)


def _is_for_gms(role: discord.Role, salon: Salon) -> bool:
    rights = role.permissions
    return rights.administrator or rights.manage_guild or role.id == salon.server.gm_role_id or _is_ours(role)
