"""Asks Discord which application a token belongs to, and how to invite it."""

import aiohttp
import discord

from bot.domain.base import Noun
from bot.domain.errors import SoireeError

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    manage_webhooks=True,
    create_public_threads=True,
    create_private_threads=True,
    send_messages_in_threads=True,
)


class Application(Noun):
    id: int
    name: str
    reads_messages: bool
    """Its Message Content switch is on."""

    @property
    def invite_link(self) -> str:
        return discord.utils.oauth_url(self.id, permissions=PERMISSIONS)

    @property
    def bot_page(self) -> str:
        return f"https://discord.com/developers/applications/{self.id}/bot"


async def look_up_application(token: str) -> Application:
    # Soirée has no use for voice, and these two warnings would land in the middle of the questions.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    async with discord.Client(intents=discord.Intents.none()) as client:
        return await log_in(client, token)


async def log_in(client: discord.Client, token: str) -> Application:
    try:
        await client.login(token)
    except discord.LoginFailure:
        raise SoireeError(
            "Discord does not know this token. Use Reset Token on the application's Bot page: "
            "the client secret and the public key are other things."
        ) from None
    except (discord.HTTPException, aiohttp.ClientError, OSError):
        raise SoireeError("Discord could not be reached. Check this machine's connection.") from None
    application = client.application or await client.application_info()
    # The "limited" flag is the switch itself; the other is granted after Discord's review.
    flags = application.flags
    return Application(
        id=application.id,
        name=application.name,
        reads_messages=flags.gateway_message_content or flags.gateway_message_content_limited,
    )
