"""/campaign: the campaign of this Salon."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord_io import controls, drafts, suggestions, uploads
from bot.discord_io.answers import Interaction, answer, defer
from bot.discord_io.hearing.incoming import person_of
from bot.discord_io.visits import Visit, needs
from bot.domain.character import MAX_NAME
from bot.domain.errors import SoireeError
from bot.scenes import campaigns, roles
from bot.scenes.confidences import carina
from bot.scenes.host import listed, mentions, plain
from bot.scenes.instructions import templates
from bot.scenes.roles import Role
from bot.storage import campaigns as stored
from bot.storage import salons


@suggestions.guarded
async def _scenarios(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    visit = Visit.of(interaction)
    known = await stored.scenarios(visit.house.db, visit.salon.campaign.id)
    return suggestions.matching((each.name for each in known), typed)


class CampaignCommands(commands.GroupCog, name="campaign", description="The campaign that this Salon belongs to"):
    @app_commands.command(name="list", extras=needs(Role.GM))
    async def list_campaigns(self, interaction: Interaction) -> None:
        """List your campaigns and their Salons"""
        visit, lines = Visit.of(interaction), []
        for campaign in await stored.of_server(visit.house.db, visit.server.id):
            if visit.person.account_id in campaign.gm_ids:
                places = [
                    f"<#{each.place.channel_id}>" for each in await salons.of_campaign(visit.house.db, campaign.id)
                ]
                where = listed(places) if places else "no open Salon"
                lines.append(f"- **{plain(campaign.name)}**, run by {mentions(campaign.gm_ids)}: {where}")
        await answer(interaction, "\n".join(lines) or "You run no campaign yet. `/salon open` starts one.")

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(file=drafts.IN_PLACE_OF_FORM)
    async def instructions(self, interaction: Interaction, file: discord.Attachment | None = None) -> None:
        """Write what every character in this campaign is told: setting, tone, house rules"""
        if file:
            await defer(interaction)
            await _instruct(interaction, await uploads.read_text(file, drafts.LONGEST_FILE))
            return
        campaign = Visit.of(interaction).salon.campaign
        box = {"Instructions": drafts.box(campaign.instructions)}
        await controls.open_form(interaction, campaign.name, _save_instructions.id(campaign.id), box)

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(name="The scenario's name, old or new", default="Whether new Salons start with it")
    @app_commands.autocomplete(name=_scenarios)
    async def scenario(
        self, interaction: Interaction, name: app_commands.Range[str, 1, MAX_NAME], default: bool | None = None
    ) -> None:
        """Write a scenario that any Salon of this campaign can take up"""
        visit = Visit.of(interaction)
        old = await campaigns.scenario(visit.house.db, visit.salon, name)
        fields = {
            "Name (another one makes a copy)": controls.text_box(
                "name", old.name if old else name, limit=MAX_NAME, required=True
            ),
            "Scenario (empty it to delete it)": drafts.box(old.text if old else ""),
        }
        form_id = _save_scenario.id(visit.salon.campaign.id, "" if default is None else int(default))
        await controls.open_form(interaction, visit.salon.campaign.name, form_id, fields)

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    async def show(self, interaction: Interaction) -> None:
        """Read what this campaign's Salons share: instructions, marks and scenarios"""
        visit = Visit.of(interaction)
        campaign = visit.salon.campaign
        parts = [
            f"## {plain(campaign.name)}\n{templates.described(campaign.template)}",
            f"**Instructions**\n{campaign.instructions or 'None. `/campaign instructions` writes them.'}",
            *(
                f"**Scenario: {plain(each.name)}**{' (new Salons start with it)' * each.is_default}\n{each.text}"
                for each in await stored.scenarios(visit.house.db, campaign.id)
            ),
        ]
        await answer(interaction, "\n\n".join(parts))

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(name="The new name")
    async def rename(self, interaction: Interaction, name: str) -> None:
        """Rename this campaign"""
        visit = Visit.of(interaction)
        await campaigns.rename(visit.house, visit.salon, name)
        await answer(interaction, "Renamed.")

    @app_commands.command(name="open-to-questions", extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(character="Who", opened="False closes them again")
    @app_commands.autocomplete(character=suggestions.cast)
    async def open_to_questions(self, interaction: Interaction, character: str, opened: bool = True) -> None:
        """Let players and the cast question a character through Carina, and write to it off the scene"""
        visit = Visit.of(interaction)
        found = await visit.character(character)
        await carina.set_opened(visit.house, visit.salon, found, opened=opened)
        warning = "It answers from its sheet and its memories, secrets included."
        await answer(
            interaction, f"{plain(found.name)} " + (f"takes questions. {warning}" if opened else "takes none.")
        )

    @app_commands.command(name="add-gm", extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(member="Someone with Manage Server or the game masters' role")
    async def add_gm(self, interaction: Interaction, member: discord.Member) -> None:
        """Name another game master, who can then read this campaign's secrets"""
        visit = Visit.of(interaction)
        await defer(interaction)
        if member.bot or not roles.is_gm(person_of(member, member.guild_permissions, None), visit.server):
            raise SoireeError("They first need Manage Server, or the role that is set with `/server settings`.")
        await campaigns.add_gm(visit.house, visit.salon, member.id, by=visit.person)
        await answer(interaction, f"{member.mention} is now a game master of this campaign.")

    @app_commands.command(name="remove-gm", extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(member="Who")
    async def remove_gm(self, interaction: Interaction, member: discord.User) -> None:
        """Take a game master off this campaign"""
        visit = Visit.of(interaction)
        await defer(interaction)
        await campaigns.remove_gm(visit.house, visit.salon, member.id)
        await answer(interaction, f"{member.mention} is no longer a game master of this campaign.")

    @app_commands.command(extras=needs(Role.SALON_MANAGER))
    async def join(self, interaction: Interaction) -> None:
        """Add yourself as a game master, if you manage the server. The Host tells the table"""
        visit = Visit.of(interaction)
        await defer(interaction)
        await campaigns.add_gm(visit.house, visit.salon, visit.person.account_id, by=visit.person)
        await answer(interaction, "You are now a game master of this campaign.")


def _check_campaign(interaction: Interaction, campaign_id: str) -> None:
    if Visit.of(interaction).salon.campaign.id != int(campaign_id):
        raise SoireeError("This channel now belongs to another campaign.")


async def _instruct(interaction: Interaction, text: str) -> None:
    visit = Visit.of(interaction)
    await campaigns.instruct(visit.house, visit.salon, text)
    await answer(interaction, "Saved. The cast goes by it from the next turn.")


@controls.action("instructions-form", Role.CAMPAIGN_GM)
async def _save_instructions(interaction: Interaction, campaign_id: str) -> None:
    text = controls.filled(interaction)["text"]
    async with drafts.handed_back(interaction, text):
        _check_campaign(interaction, campaign_id)
        await _instruct(interaction, text)


@controls.action("campaign-scenario-form", Role.CAMPAIGN_GM)
async def _save_scenario(interaction: Interaction, campaign_id: str, default: str) -> None:
    visit, form = Visit.of(interaction), controls.filled(interaction)
    async with drafts.handed_back(interaction, form["text"]):
        _check_campaign(interaction, campaign_id)
        is_default = bool(int(default)) if default else None
        await campaigns.write_scenario(visit.house, visit.salon, form["name"], form["text"], is_default=is_default)
        await answer(interaction, "Saved. `/salon panel` offers it." if form["text"].strip() else "Deleted.")


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(CampaignCommands())
