"""/salon import, /salon load and /campaign export: stories that come and go."""

import discord
from discord import app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.discord_io import groups, suggestions, transfers
from bot.discord_io.answers import Interaction, defer, shortened
from bot.discord_io.controls import MAX_OPTIONS
from bot.discord_io.pages import panel
from bot.discord_io.visits import Visit, needs
from bot.domain.base import name_key
from bot.domain.errors import SoireeError
from bot.scenes.roles import Role
from bot.storage import campaigns
from bot.transfer import loading
from bot.transfer.importing import Conflict
from bot.transfer.qtap.writing import Layout

_GM = needs(Role.GM)


@app_commands.command(name="import", extras=_GM)
@app_commands.describe(
    file="A .qtap, or a SillyTavern chat log",
    campaign="One of your campaigns, or a name for a new one; a new one by default",
    conflict="If the cast has a character of the same name; by default you are asked",
)
@app_commands.autocomplete(campaign=suggestions.campaigns)
@app_commands.choices(conflict=suggestions.choices(Conflict))
async def import_story(
    interaction: Interaction, file: discord.Attachment, campaign: str | None = None, conflict: str | None = None
) -> None:
    """Bring in scenes with their cast, and go on with one here"""
    request = transfers.Request(file, campaign, Conflict(conflict) if conflict else None, loads=True)
    await transfers.take_in(interaction, request)


async def _waiting(interaction: Interaction, typed: str) -> list[Choice[str]]:
    """By the id that a suggestion gives, by the whole title, or by words of its label."""
    visit, key = Visit.of(interaction), name_key(typed)
    found = await loading.within_reach(visit.house.db, visit.person)
    exact = [each for each in found if key in (f"#{each[0].salon_id}", name_key(each[0].title))]
    labels = {each.salon_id: f"{each.title[:60]} · {campaign.name}" for each, campaign in exact or found}
    return [
        Choice(name=shortened(label, 100), value=f"#{salon_id}")
        for salon_id, label in labels.items()
        if exact or key in name_key(label)
    ][:MAX_OPTIONS]


@app_commands.command(extras=_GM)
@app_commands.describe(scene="Which one")
@app_commands.autocomplete(scene=suggestions.guarded(_waiting))
async def load(interaction: Interaction, scene: str) -> None:
    """Open an imported scene in this channel, where it left off"""
    await defer(interaction)
    found = await _waiting(interaction, scene)
    if len(found) != 1:
        raise SoireeError("Pick one of the scenes that wait for you from the list. `/salon import` brings in more.")
    salon = await transfers.load_here(interaction, int(found[0].value.removeprefix("#")))
    await panel.show(interaction, salon.id, transfers.opened(salon))


@app_commands.command(extras=_GM)
@app_commands.describe(campaign="This Salon's by default", layout="JSON is for taking it to Quilltap")
@app_commands.autocomplete(campaign=suggestions.campaigns)
@app_commands.choices(layout=suggestions.choices(Layout))
async def export(interaction: Interaction, campaign: str | None = None, layout: str = Layout.NDJSON.value) -> None:
    """Download a campaign as a .qtap: its scenes, cast, memories and secrets"""
    visit = Visit.of(interaction)
    await defer(interaction)
    name = campaign or (visit.here.campaign.name if visit.here else "")
    if not (found := await campaigns.named(visit.house.db, visit.server.id, name)):
        raise SoireeError("Pick one of your campaigns with `campaign`, or use this in one of its Salons.")
    await transfers.send_campaign(interaction, found, Layout(layout))


async def setup(bot: commands.Bot) -> None:
    groups.extend(bot, "salon", import_story, load)
    groups.extend(bot, "campaign", export)
