"""/salon: running a scene."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord_io import channels, controls, suggestions
from bot.discord_io.answers import Interaction, answer, defer, redraw, shortened
from bot.discord_io.links import message_id
from bot.discord_io.pages import panel, reports
from bot.discord_io.posting import offers
from bot.discord_io.visits import Visit, needs
from bot.domain.errors import SoireeError
from bot.domain.salon import Length, Pace, SeatStatus
from bot.scenes import beginning, cues, revisions, roles, running, seating
from bot.scenes.host import plain
from bot.scenes.revisions import LONGEST_REWIND
from bot.scenes.roles import Role


class SalonCommands(commands.GroupCog, name="salon", description="Run a scene in this channel"):
    @app_commands.command(extras=needs(Role.GM))
    @app_commands.describe(campaign="One of your campaigns, or a name for a new one")
    @app_commands.autocomplete(campaign=suggestions.campaigns)
    async def open(self, interaction: Interaction, campaign: str | None = None) -> None:
        """Make this channel, thread or forum post a Salon"""
        visit = Visit.of(interaction)
        await defer(interaction)
        channel = await channels.reachable(interaction)
        room = channels.room_of(channel, interaction.id)
        salon, is_new = await running.open_salon(visit.house, visit.person, room, campaign)
        joins = "starts the campaign" if is_new else "joins the campaign"
        await panel.show(interaction, salon.id, f"The Salon is open, and {joins} **{plain(salon.campaign.name)}**.")
        await interaction.client.delivery.prepare(channel)

    @app_commands.command(name="panel", extras=needs(Role.CAMPAIGN_GM))
    async def show_panel(self, interaction: Interaction) -> None:
        """Choose the cast, the scenario and the greeting"""
        await defer(interaction)
        await panel.show(interaction, Visit.of(interaction).salon.id)

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(
        character="Who",
        profile="Which model voices them",
        status="Active, silent, absent or removed",
        prompt="Which of their system prompts",
        talkativeness="From 0, only when named, to 1",
        courier="Who carries their packets, and so reads all that they know; yourself by default",
    )
    @app_commands.autocomplete(character=suggestions.cast, profile=suggestions.profiles, prompt=suggestions.prompts)
    @app_commands.choices(status=suggestions.choices(SeatStatus))
    async def seat(
        self,
        interaction: Interaction,
        character: str,
        profile: str | None = None,
        status: str | None = None,
        prompt: str | None = None,
        talkativeness: app_commands.Range[float, 0, 1] | None = None,
        courier: discord.Member | None = None,
    ) -> None:
        """Seat a character, or change its seat. It knows nothing of what it was not here for"""
        visit = Visit.of(interaction)
        await defer(interaction)
        seat = await seating.seat(
            visit.house,
            visit.salon,
            await visit.character(character),
            status=SeatStatus(status) if status else None,
            profile=profile,
            prompt=prompt,
            talkativeness=talkativeness,
            by=visit.person.account_id,
            courier_id=courier.id if courier else None,
        )
        await answer(interaction, f"{plain(seat.character.name)}'s seat is {seat.status}.")

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(character="Who")
    @app_commands.autocomplete(character=suggestions.seated)
    async def unseat(self, interaction: Interaction, character: str) -> None:
        """Take a character out of the scene. Its lines stay"""
        visit = Visit.of(interaction)
        await defer(interaction)
        seat = await seating.seated(visit.house, visit.salon, character)
        await seating.seat(visit.house, visit.salon, seat.character, status=SeatStatus.REMOVED)
        await answer(interaction, f"{plain(seat.character.name)} has left the scene.")

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(text="Leave this out for a form")
    async def scenario(self, interaction: Interaction, text: str | None = None) -> None:
        """Write the situation that everyone here is in"""
        visit = Visit.of(interaction)
        if text is None:
            await panel.ask_for_scenario(interaction, visit.salon)
            return
        await defer(interaction)
        await beginning.set_scenario(visit.house, visit.salon, text)
        await answer(interaction, "The scenario is set.")

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(pace="When the cast answers", length="How long a reply is", chain="Most replies in a row")
    @app_commands.choices(pace=suggestions.choices(Pace), length=suggestions.choices(Length))
    async def settings(
        self,
        interaction: Interaction,
        pace: str | None = None,
        length: str | None = None,
        chain: app_commands.Range[int, 1, 12] | None = None,
    ) -> None:
        """Set the pace and the length of replies"""
        visit = Visit.of(interaction)
        await defer(interaction)
        salon = await running.adjust(
            visit.house, visit.salon, Pace(pace) if pace else None, Length(length) if length else None, chain
        )
        await answer(interaction, reports.settings(salon))

    @app_commands.command(extras=needs(Role.READER))
    async def status(self, interaction: Interaction) -> None:
        """Who is here, and whose turn it is"""
        visit, channel = Visit.of(interaction), channels.salon_channel(interaction)
        for_gm = roles.runs(visit.person, visit.server, visit.salon.campaign)
        await answer(interaction, await reports.salon_status(visit.house, visit.salon, channel, for_gm=for_gm))

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(character="Who", text="What they say or do")
    @app_commands.autocomplete(character=suggestions.present)
    async def speak(self, interaction: Interaction, character: str, text: str) -> None:
        """Say a line yourself, as one of the characters"""
        visit = Visit.of(interaction)
        await defer(interaction)
        seat = await seating.seated(visit.house, visit.salon, character)
        await cues.speak_as(visit.house, visit.salon, visit.person, seat, text)
        await answer(interaction, f"Said as {plain(seat.character.name)}.")

    @app_commands.command(extras=needs(Role.MODERATOR))
    async def pause(self, interaction: Interaction) -> None:
        """Stop the cast at once, even in the middle of a reply"""
        visit = Visit.of(interaction)
        await defer(interaction)
        await running.pause(visit.house, visit.salon, visit.person)
        await answer(interaction, "Paused. `/salon resume` goes on.")

    @app_commands.command(extras=needs(Role.MODERATOR))
    async def resume(self, interaction: Interaction) -> None:
        """Go on after a pause"""
        await offers.resume(interaction)

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(lines="How many lines to undo; one by default", to="Or the link of the last line to keep")
    async def rewind(
        self, interaction: Interaction, lines: app_commands.Range[int, 1, LONGEST_REWIND] = 1, to: str | None = None
    ) -> None:
        """Undo the latest lines, once you confirm"""
        visit = Visit.of(interaction)
        undone = await revisions.to_rewind(visit.house, visit.salon, lines, message_id(to))
        first, view = undone[0], _confirm(f"Undo {len(undone)}", _rewind.id(undone[0].id, undone[-1].id))
        quoted = shortened(" ".join(first.text.split()), 300)
        await answer(interaction, f"This undoes for good all from:\n> **{plain(first.speaker)}:** {quoted}", view=view)

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    async def close(self, interaction: Interaction) -> None:
        """End the scene, once you confirm"""
        view = _confirm("Close the Salon", _close.id(Visit.of(interaction).salon.id))
        await answer(interaction, "A closed Salon cannot be reopened. For a break, use `/salon pause`.", view=view)


def _confirm(label: str, custom_id: str) -> discord.ui.View:
    return controls.view(controls.button(label, custom_id, discord.ButtonStyle.danger))


@controls.action("rewind", Role.CAMPAIGN_GM)
async def _rewind(interaction: Interaction, first_id: str, last_id: str) -> None:
    visit = Visit.of(interaction)
    await defer(interaction)
    await revisions.rewind(visit.house, visit.salon, int(first_id), int(last_id))
    await redraw(interaction, "Rewound.")


@controls.action("close", Role.CAMPAIGN_GM)
async def _close(interaction: Interaction, salon_id: str) -> None:
    visit = Visit.of(interaction)
    if visit.salon.id != int(salon_id):
        raise SoireeError("That Salon has already closed.")
    await defer(interaction)
    await running.close(visit.house, visit.salon)
    await redraw(interaction, "Closed.")


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(SalonCommands())
