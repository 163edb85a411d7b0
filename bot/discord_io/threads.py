"""Opening a thread or a forum post."""

import discord

from bot.domain.errors import SoireeError

from .channels import Parent


async def open_thread(parent: Parent, name: str, *, private: bool) -> discord.Thread:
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
            "may object to its name. Change either, and try again."
        ) from None
