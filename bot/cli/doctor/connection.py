"""The token, the intent, and what the bot may do in each Salon. Over REST alone, so a running bot notices nothing."""

from collections.abc import AsyncIterator, Sequence

import discord

from bot.discord_io import channels
from bot.discord_io.pages import reports
from bot.discord_io.patrons import Patrons
from bot.domain.errors import SoireeError
from bot.domain.salon import Salon
from bot.scenes.delivery import Obstacle, Undeliverable

from ..invitation import log_in
from ..settings import Settings
from .findings import Finding, Grade


async def check(client: discord.Client, settings: Settings, running: Sequence[Salon]) -> AsyncIterator[Finding]:
    if settings.token is None:
        text = f"There is none. Write DISCORD_TOKEN=... in {settings.env_file}, or let `soiree run` ask for it."
        yield Finding(Grade.FAIL, "Token", text)
        return
    try:
        application = await log_in(client, settings.token.get_secret_value())
    except SoireeError as error:
        yield Finding(Grade.FAIL, "Token", str(error))
        return
    yield Finding(Grade.OK, "Token", f"It is that of {application.name}.")
    if application.reads_messages:
        yield Finding(Grade.OK, "Intent", "Message Content is on.")
    else:
        text = f"Message Content is off. Turn it on under Privileged Gateway Intents, at {application.bot_page}"
        yield Finding(Grade.FAIL, "Intent", text)
    async for finding in servers(client, settings, running, application.invite_link):
        yield finding


async def servers(
    client: discord.Client, settings: Settings, running: Sequence[Salon], invite_link: str
) -> AsyncIterator[Finding]:
    try:
        with channels.obstacles():
            joined = {guild.id async for guild in client.fetch_guilds(limit=None, with_counts=False)}
    except Undeliverable as trouble:
        yield Finding(Grade.FAIL, "Servers", f"{trouble} Try again.")
        return
    if not joined:
        yield Finding(Grade.WARN, "Servers", f"The bot is in none. Invite it: {invite_link}")
    for server_id in sorted(({salon.server.id for salon in running} | settings.servers) - joined):
        yield Finding(Grade.WARN, f"Server {server_id}", f"The bot is not in it. To invite it: {invite_link}")
    patrons = Patrons(client, settings.servers)
    for server_id in sorted(joined):
        here = [salon for salon in running if salon.server.id == server_id]
        try:
            guild = await _fetch_guild(client, server_id)
            served = await patrons.serves(guild)
        except Undeliverable as trouble:
            yield Finding(Grade.FAIL, f"Server {server_id}", f"{trouble} Try again.")
            continue
        if served:
            yield Finding(Grade.OK, f"Server {guild.name}", f"It is served. Salons: {len(here)}.")
            for salon in here:
                yield await _salon(guild, salon)
        else:
            fix = f"add {guild.id} to SOIREE_SERVERS" if settings.servers else "join it as the application's owner"
            yield Finding(
                Grade.FAIL if here else Grade.WARN, f"Server {guild.name}", f"It is not served. To serve it, {fix}."
            )


async def _fetch_guild(client: discord.Client, server_id: int) -> discord.Guild:
    """As the gateway would have filled it in, so that the bot's own checks can be run on it."""
    assert client.user, "it has logged in"
    with channels.obstacles():
        guild = await client.fetch_guild(server_id, with_counts=False)
        guild._add_member(await guild.fetch_member(client.user.id))
        for channel in await guild.fetch_channels():
            guild._add_channel(channel)
    return guild


async def _salon(guild: discord.Guild, salon: Salon) -> Finding:
    channel_id = salon.place.channel_id
    subject = f"Salon {channel_id}"
    try:
        with channels.obstacles():
            channel = guild.get_channel(channel_id) or await guild.fetch_channel(channel_id)
        subject = f"Salon #{channel.name}"
        if not isinstance(channel, channels.Channel):
            raise Undeliverable(Obstacle.GONE, "The channel can no longer hold a Salon.")
        channels.check_usable(channel)
        channels.check_age(channel, salon.place)
    except Undeliverable as trouble:
        if trouble.obstacle == Obstacle.GONE:
            return Finding(Grade.WARN, subject, f"{trouble} The bot closes the Salon when it next connects.")
        text = str(trouble)
        if parent := guild.get_channel(salon.place.parent_id or channel_id):
            text = text.replace(parent.mention, f"#{parent.name}")
        return Finding(Grade.FAIL, subject, text)
    if lacks := " ".join(reports.hindrances(channel)).replace("⚠️ ", ""):
        return Finding(Grade.WARN, subject, f"{lacks} Change that in the channel's permissions.")
    return Finding(Grade.OK, subject, "The bot has the permissions that it needs.")
