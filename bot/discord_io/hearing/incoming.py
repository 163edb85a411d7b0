"""A Discord message, as a scene takes it in."""

import asyncio
import re
from contextlib import suppress
from functools import partial

import discord

from bot.characters.portraits import downscale
from bot.domain.errors import BrokenFile
from bot.domain.people import Person
from bot.domain.prose import digest
from bot.prompting.assembly import MOST_PICTURES
from bot.scenes.intake import Enclosures, Incoming

from .. import uploads
from ..channels import writing_permission

MAX_LINE = 20_000
_CUSTOM_EMOJI = re.compile(r"<a?(:\w+:)\d+>")


def is_from_player(message: discord.Message) -> bool:
    """Not a bot, a webhook, a notice of Discord's, or a forward, which brings words from outside the Salon."""
    spoken = message.type in (discord.MessageType.default, discord.MessageType.reply)
    return spoken and not (message.author.bot or message.webhook_id or message.message_snapshots)


def person_of(member: discord.Member, held: discord.Permissions, channel: object, *, operates: bool = False) -> Person:
    return Person(
        account_id=member.id,
        server_id=member.guild.id,
        name=member.display_name,
        role_ids=frozenset(role.id for role in member.roles),
        writes=getattr(held, writing_permission(channel)),
        moderates=held.manage_messages,
        moderates_server=member.guild_permissions.manage_messages,
        manages_server=held.manage_guild,
        operates=operates,
    )


async def member_of(message: discord.Message) -> discord.Member | None:
    """Messages that are read from history come without their author's nickname and roles."""
    if isinstance(message.author, discord.Member):
        return message.author
    with suppress(discord.NotFound):
        return await message.guild.fetch_member(message.author.id) if message.guild else None
    return None


def incoming(message: discord.Message, member: discord.Member | None = None) -> Incoming:
    author = member or message.author
    others = (user for user in message.mentions if not user.bot and user.id != author.id)
    text = message.clean_content if "<" in message.content else message.content
    return Incoming(
        message_id=message.id,
        digest=digest(f"{message.content}{[attachment.id for attachment in message.attachments]}"),
        account_id=author.id,
        name=author.display_name,
        text=_CUSTOM_EMOJI.sub(r"\1", text),
        said_at=message.created_at,
        reply_to=message.reference.message_id if message.reference else None,
        pings=tuple(f"@{user.display_name}" for user in others),
        author=partial(author_of, message, member),
        enclosures=partial(_enclosures, message),
    )


async def author_of(message: discord.Message, member: discord.Member | None) -> Person:
    if member := member or await member_of(message):
        return person_of(member, member.guild_permissions, message.channel)
    return Person(account_id=message.author.id, server_id=0, name=message.author.display_name)


async def _enclosures(message: discord.Message) -> Enclosures:
    texts: list[str] = []
    pictures: list[bytes] = []
    refusals: list[str] = []
    labels = [f"[shows a sticker: {sticker.name}]" for sticker in message.stickers]
    for attachment in message.attachments:
        kind = attachment.content_type or ""
        try:
            if attachment.filename.lower().endswith((".txt", ".md")):
                text = await uploads.read_text(attachment, MAX_LINE)
                if sum(map(len, [*texts, text])) > MAX_LINE:
                    refusals.append(f"more than {MAX_LINE:,} characters of files in one message.")
                else:
                    texts.append(text)
            elif not kind.startswith("image/"):
                what = "a voice message" if attachment.is_voice_message() else "that kind of file"
                refusals.append(f"{what}. It reads text, `.txt` files and pictures.")
            elif len(pictures) < MOST_PICTURES:
                pictures.append(await asyncio.to_thread(downscale, await uploads.read(attachment), attachment.filename))
                described = f": {' '.join(attachment.description.split())}" if attachment.description else ""
                labels.append(f"[shows a picture{described}]")
            else:
                refusals.append(f"more than {MOST_PICTURES} pictures in one message.")
        except BrokenFile as fault:
            refusals.append(str(fault))
    return Enclosures("\n\n".join(texts), tuple(labels), tuple(pictures), tuple(dict.fromkeys(refusals)))
