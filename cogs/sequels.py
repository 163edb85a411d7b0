"""/salon continue and /salon merge."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord_io import channels, controls, groups, readers
from bot.discord_io.answers import Interaction, answer, defer, redraw
from bot.discord_io.channels import Channel
from bot.discord_io.visits import Visit, needs
from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.salon import Place, Salon, State
from bot.scenes.host import listed, plain
from bot.scenes.roles import Role
from bot.scenes.story import sequels
from bot.scenes.story.backstory import MOST_MERGED
from bot.scenes.story.sequels import Readers

_NEW_READERS = (
    "\n⚠️ The scene may have readers who could not read its source. The cast may repeat what it heard there, "
    "though `/recap` will not."
)


class _ChannelId(app_commands.Transformer):
    """discord.py's own converter refuses a thread that is archived, as slow scenes often are."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        kinds = discord.ChannelType
        return [kinds.text, kinds.news, kinds.public_thread, kinds.private_thread, kinds.news_thread]

    async def transform(self, interaction: discord.Interaction, value: discord.abc.Snowflake, /) -> int:
        return value.id


ChannelId = app_commands.Transform[int, _ChannelId]


@app_commands.command(name="continue", extras=needs(Role.CAMPAIGN_GM))
@app_commands.describe(to="A channel, thread or forum post that has no Salon")
async def go_on(interaction: Interaction, to: ChannelId) -> None:
    """Take this scene to another channel, once you confirm"""
    visit = Visit.of(interaction)
    await defer(interaction)
    there = await _destination(interaction, to)
    await sequels.check_continuing(visit.house.db, visit.salon, channels.room_of(there, interaction.id))
    text = f"This Salon closes, and the scene goes on in {there.mention}. Each character knows what it witnessed."
    warnings = _warnings(visit.salon, _compared(channels.salon_channel(interaction), there))
    confirm = controls.button("Continue there", _go_on.id(visit.salon.id, to), discord.ButtonStyle.primary)
    await answer(interaction, text + warnings, view=controls.view(confirm))


@controls.action("continue", Role.CAMPAIGN_GM)
async def _go_on(interaction: Interaction, salon_id: str, channel_id: str) -> None:
    visit = _still_in(interaction, salon_id)
    await defer(interaction)
    there = await _destination(interaction, int(channel_id))
    compared = _compared(channels.salon_channel(interaction), there)
    await sequels.go_on(visit.house, visit.salon, visit.person, channels.room_of(there, interaction.id), compared)
    await redraw(interaction, f"The scene goes on in {there.mention}.")


@app_commands.command(extras=needs(Role.CAMPAIGN_GM))
@app_commands.describe(source="Where this campaign's other Salon is, or was")
async def merge(interaction: Interaction, source: ChannelId) -> None:
    """Bring another scene's cast and story into this one, once you confirm"""
    visit = Visit.of(interaction)
    await defer(interaction)
    other = await sequels.to_merge(visit.house.db, visit.salon, source)
    names = [plain(seat.character.name) for seat in sequels.newcomers(visit.salon, other)]
    brings = f", and brings {listed(names)}" * bool(names)
    text = f"The scene in <#{source}> joins this one for good{brings}. Each character knows only what it witnessed."
    if crowded := await sequels.crowded_out(visit.house.db, visit.salon, other):
        text += f"\nThe cast is told of the last {MOST_MERGED} scenes merged, so that from "
        text += f"{listed(f'<#{each.place.channel_id}>' for each in crowded)} will be left to memory and recall."
    compared = _compared(await channels.locate(interaction.client, other.place), channels.salon_channel(interaction))
    buttons = [controls.button("Merge", _merge.id(visit.salon.id, source, "keep"), discord.ButtonStyle.primary)]
    if other.state != State.CLOSED:
        buttons.append(controls.button("Merge, and close that Salon", _merge.id(visit.salon.id, source, "close")))
    await answer(interaction, text + _warnings(other, compared), view=controls.view(*buttons))


@controls.action("merge", Role.CAMPAIGN_GM)
async def _merge(interaction: Interaction, salon_id: str, channel_id: str, fate: str) -> None:
    visit = _still_in(interaction, salon_id)
    await defer(interaction)
    source = await channels.locate(interaction.client, Place(channel_id=int(channel_id)))
    compared = _compared(source, channels.salon_channel(interaction))
    await sequels.merge(visit.house, visit.salon, source.id, compared, close=fate == "close")
    await redraw(interaction, "Merged.")


def _still_in(interaction: Interaction, salon_id: str) -> Visit:
    visit = Visit.of(interaction)
    if visit.salon.id != int(salon_id):
        raise SoireeError("That Salon has closed. Use the command again.")
    return visit


async def _destination(interaction: Interaction, channel_id: int) -> Channel:
    """One in which this GM could have used `/salon open`."""
    there, gm = await channels.locate(interaction.client, Place(channel_id=channel_id)), interaction.user
    assert isinstance(gm, discord.Member), "a visit is always a member's"
    writes = there.guild.id == gm.guild.id and getattr(there.permissions_for(gm), channels.writing_permission(there))
    if not (writes and await readers.can_view(there, gm)):
        raise NotAllowed("You cannot write there. Choose another channel.")
    channels.check_usable(there)
    return there


def _compared(source: Channel, target: Channel) -> Readers:
    def covers(wider: Channel, other: Channel) -> bool:
        if wider.id == other.id:
            return True
        if isinstance(wider, discord.Thread) and wider.is_private():
            return False
        one, two = channels.parent_of(wider), channels.parent_of(other)
        if not (one and two):
            return False
        shuts_none_out = all(may for _, may in channels.readers_of(one))
        is_open = shuts_none_out and one.permissions_for(one.guild.default_role).view_channel
        return is_open or channels.readers_of(one) == channels.readers_of(two)

    return Readers(none_new=covers(source, target), none_left_out=covers(target, source))


def _warnings(source: Salon, compared: Readers) -> str:
    informs = "\nInforms that are pending or standing do not travel. Give them again if they still hold."
    return informs * source.pending.informs + _NEW_READERS * (not compared.none_new)


async def setup(bot: commands.Bot) -> None:
    groups.extend(bot, "salon", go_on, merge)
