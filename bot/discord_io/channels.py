"""Finding a Salon's channel, and what the bot and others may do there."""

from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bot.domain.errors import SoireeError
from bot.domain.salon import Place
from bot.scenes.campaigns import Room
from bot.scenes.delivery import Obstacle, Undeliverable

Channel = discord.TextChannel | discord.Thread
Parent = discord.TextChannel | discord.ForumChannel

UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, UNKNOWN_WEBHOOK, TOO_MANY_WEBHOOKS = 10003, 10008, 10015, 30007
_NO_ACCESS, _THREAD_LOCKED = 50001, 160005
_AUTOMOD = (200000, 200001, 240000)
_LOCKED = "The thread is locked. Unlock it."
_TITLES = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "read_message_history": "Read Message History",
    "manage_webhooks": "Manage Webhooks",
    "attach_files": "Attach Files",
}


@contextmanager
def obstacles() -> Iterator[None]:
    """Turns Discord's errors into what they mean for a scene."""
    try:
        yield
    except discord.HTTPException as error:
        if error.code == UNKNOWN_CHANNEL:
            raise Undeliverable(Obstacle.GONE, "The channel no longer exists.") from None
        if error.code in _AUTOMOD:
            raise Undeliverable(Obstacle.BLOCKED, "The server's filters blocked a post.") from None
        if error.code == _THREAD_LOCKED:
            raise Undeliverable(Obstacle.FORBIDDEN, _LOCKED) from None
        if error.code == _NO_ACCESS:
            text = "I have no access there. Give me View Channel and, in a private thread, mention me so that I join."
            raise Undeliverable(Obstacle.FORBIDDEN, text) from None
        if error.status == 403:
            text = f"Discord refused me (code {error.code}). Check that I have View Channel and Send Messages there."
            raise Undeliverable(Obstacle.FORBIDDEN, text) from None
        if error.status == 400:
            raise Undeliverable(Obstacle.BLOCKED, f"Discord would not take a post (code {error.code}).") from None
        raise Undeliverable(Obstacle.PASSING, f"Discord answered with an error ({error.status}).") from None
    except (aiohttp.ClientError, OSError):
        raise Undeliverable(Obstacle.PASSING, "Discord could not be reached.") from None


async def locate(client: discord.Client, place: Place) -> Channel:
    channel = client.get_channel(place.channel_id)
    if channel is None:
        with obstacles():  # Archived threads are not in the cache.
            channel = await client.fetch_channel(place.channel_id)
    if not isinstance(channel, Channel):
        raise Undeliverable(Obstacle.GONE, "The channel can no longer hold a Salon.")
    if not isinstance(channel.guild, discord.Guild) or channel.guild.unavailable or not parent_of(channel):
        raise Undeliverable(Obstacle.PASSING, "Discord has not yet said what the server looks like.")
    return channel


def parent_of(channel: Channel) -> Parent | None:
    return channel.parent if isinstance(channel, discord.Thread) else channel


def writing_permission(channel: object) -> str:
    return "send_messages_in_threads" if isinstance(channel, discord.Thread) else "send_messages"


def missing(channel: Channel, *names: str) -> list[str]:
    held = channel.permissions_for(channel.guild.me)
    return [_TITLES[name] for name in names if not getattr(held, name)]


def hindrance(channel: Channel) -> str | None:
    """What keeps a Salon from running here, and how to mend it."""
    if parent_of(channel) is None:
        return "I cannot see this thread's channel. Give me View Channel there."
    # Without View Channel, discord.py counts every other permission as missing too.
    lacking = missing(channel, "view_channel") or missing(channel, writing_permission(channel), "read_message_history")
    if lacking:
        where = channel.parent_id if isinstance(channel, discord.Thread) else channel.id
        return f"I lack {' and '.join(lacking)} in <#{where}>. Change that in the channel's permissions."
    return _LOCKED if isinstance(channel, discord.Thread) and channel.locked else None


def check_usable(channel: Channel) -> None:
    """Asking first keeps the bot from earning refusals, of which Discord tolerates only so many."""
    if text := hindrance(channel):
        raise Undeliverable(Obstacle.FORBIDDEN, text)


def is_age_restricted(channel: object) -> bool:
    return isinstance(channel, Channel) and channel.is_nsfw()


def check_age(channel: object, place: Place) -> None:
    if place.for_adults and not is_age_restricted(channel):
        text = "Its campaign is mature, and the channel is not age-restricted. Change that in the channel's settings."
        raise Undeliverable(Obstacle.FORBIDDEN, text)


async def reachable(interaction: discord.Interaction[discord.Client]) -> Channel:
    """The interaction's channel, if a Salon can run there. Commands come even from private threads that shut us out."""
    channel = salon_channel(interaction)
    check_usable(channel)
    return await locate(interaction.client, Place(channel_id=channel.id))


def salon_channel(interaction: discord.Interaction[discord.Client]) -> Channel:
    if not isinstance(interaction.channel, Channel):
        raise SoireeError("A Salon needs a text channel, a thread or a forum post.")
    return interaction.channel


def room_of(channel: Channel, last_message_id: int) -> Room:
    parent = parent_of(channel)
    assert parent, "a located channel has one"
    is_thread = isinstance(channel, discord.Thread)
    private = isinstance(channel, discord.Thread) and channel.is_private()
    neighbours = parent.category.channels if parent.category else [parent]
    return Room(
        place=Place(channel_id=channel.id, parent_id=parent.id if is_thread else None),
        name=channel.name,
        age_restricted=parent.is_nsfw(),
        private_thread=private,
        kindred=[] if private else [each.id for each in neighbours if readers_of(each) == readers_of(parent)],
        last_message_id=last_message_id,
    )


def readers_of(channel: discord.abc.GuildChannel) -> frozenset[tuple[int, bool]]:
    """Its View Channel overrides, but for our own."""
    views = {target.id: rights.view_channel for target, rights in channel.overwrites.items()}
    return frozenset((key, may) for key, may in views.items() if may is not None and key != channel.guild.me.id)
