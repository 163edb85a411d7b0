"""/whispers: a Salon's secrets."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord_io import confiding, readers, suggestions
from bot.discord_io.answers import Interaction, answer, defer, shortened
from bot.discord_io.controls import MAX_OPTIONS
from bot.discord_io.visits import Visit, needs
from bot.domain.base import name_key
from bot.scenes.confidences import rehearsal, secrets
from bot.scenes.host import plain
from bot.scenes.roles import Role

_VERDICTS = {True: "✅ kept it", False: "❌ told it", None: "⚠️ could not be asked"}


@suggestions.guarded
async def _releasable(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    visit = Visit.of(interaction)
    lines = await secrets.releasable(visit.house, visit.salon, visit.person)
    labels = {line.id: f"{line.speaker} to {line.addressee}: {' '.join(line.text.split())}" for line in lines}
    found = [(key, label) for key, label in labels.items() if name_key(typed) in name_key(label)][:MAX_OPTIONS]
    return [app_commands.Choice(name=shortened(label, 100), value=str(key)) for key, label in found]


class WhisperCommands(commands.GroupCog, name="whispers", description="This Salon's secrets"):
    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    async def show(self, interaction: Interaction) -> None:
        """Read every whisper, letter, private question and inform of this Salon"""
        visit = Visit.of(interaction)
        await defer(interaction)
        entries = await secrets.transcript(visit.house, visit.salon)
        await confiding.show_history(interaction, entries or ["Nothing has been said in private here."], "whispers.md")

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(channel="One that only game masters can read. Leave it out to stop")
    async def feed(self, interaction: Interaction, channel: discord.TextChannel | None = None) -> None:
        """Have this Salon's whispers copied to a channel as they are said"""
        visit = Visit.of(interaction)
        await defer(interaction)
        if channel:
            await readers.check_feed(visit.salon, channel)
        await secrets.set_feed(visit.house, visit.salon, channel.id if channel else None)
        await answer(interaction, f"Whispers now go to {channel.mention}." if channel else "Whispers are not copied.")

    @app_commands.command(extras=needs(Role.PLAYER))
    @app_commands.describe(whisper="One of yours; for a game master, any")
    @app_commands.autocomplete(whisper=_releasable)
    async def release(self, interaction: Interaction, whisper: str) -> None:
        """Let characters repeat a whisper aloud, if they choose to"""
        visit = Visit.of(interaction)
        line = await secrets.release(visit.house, visit.salon, visit.person, whisper)
        await answer(interaction, f"Those who know it may now say it aloud: {shortened(line.text, 500)}")

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    async def rehearse(self, interaction: Interaction) -> None:
        """Try each character with a secret, off the record. It costs one reply each"""
        visit = Visit.of(interaction)
        await defer(interaction)
        lines = [
            f"**{plain(verdict.name)}** {_VERDICTS[verdict.kept]}: {shortened(' '.join(verdict.said.split()), 200)}"
            for verdict in await rehearsal.rehearse(visit.house, visit.salon)
        ]
        await answer(interaction, "\n".join(lines))


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(WhisperCommands())
