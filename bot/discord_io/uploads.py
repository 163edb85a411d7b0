"""Files that people attach."""

import re

import aiohttp
import discord

from bot.domain.errors import BrokenFile

MAX_UPLOAD = 25 << 20
_BINARY = re.compile(r"[\0-\x08]")
"""UTF-16 can pass for UTF-8 that is full of these."""


async def read(attachment: discord.Attachment) -> bytes:
    if attachment.size > MAX_UPLOAD:
        raise BrokenFile(attachment.filename, f"It is over the limit of {MAX_UPLOAD >> 20} MB. Use a smaller one.")
    try:
        return await attachment.read()
    except (discord.HTTPException, aiohttp.ClientError, OSError):
        raise BrokenFile(attachment.filename, "Discord did not hand the file over. Attach it again.") from None


async def read_text(attachment: discord.Attachment, limit: int) -> str:
    too_long = BrokenFile(attachment.filename, f"It is over the limit of {limit:,} characters. Shorten it.")
    if attachment.size > 4 * limit + 3:
        raise too_long
    not_text = BrokenFile(attachment.filename, "It is not UTF-8 text. Save it as UTF-8 and attach it again.")
    try:
        text = "\n".join((await read(attachment)).decode("utf-8-sig").splitlines())
    except UnicodeDecodeError:
        raise not_text from None
    if _BINARY.search(text):
        raise not_text
    if not text.strip():
        raise BrokenFile(attachment.filename, "It is empty. Save your text in it and attach it again.")
    if len(text) > limit:
        raise too_long
    return text
