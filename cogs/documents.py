"""/documents: what characters have written for themselves."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord_io import suggestions
from bot.discord_io.answers import Interaction, answer, defer, text_file
from bot.discord_io.visits import Visit, needs
from bot.domain.document import Document, Entry
from bot.scenes.host import plain
from bot.scenes.prospero import archive, withholding
from bot.scenes.roles import Role

_GM = needs(Role.CAMPAIGN_GM)
_WHOSE = {"character": "Who wrote it", "path": "Which document"}


@suggestions.guarded
async def _writers(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    visit = Visit.of(interaction)
    return suggestions.matching((each.name for each in await archive.writers(visit.house, visit.salon)), typed)


@suggestions.guarded
async def _paths(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    visit = Visit.of(interaction)
    character = await visit.character(interaction.namespace.character or "")
    held = await archive.written_by(visit.house, visit.salon, character)
    return suggestions.matching((document.path for document in held.values()), typed)


def _when(entry: Entry) -> str:
    return f"<t:{entry.written_at.timestamp():.0f}:f>" + f", by <@{entry.account_id}>" * bool(entry.account_id)


def _summary(document: Document) -> str:
    withheld = sum(entry.withheld for entry in document.entries)
    summary = f"{plain(document.path)}: {len(document.text):,} characters, {_when(document.entries[-1])}"
    return summary + f"; **{withheld} withheld**" * bool(withheld)


def _file(document: Document) -> discord.File:
    return text_file(document.path.rpartition("/")[2], document.text)


class DocumentCommands(commands.GroupCog, name="documents", description="What characters have written for themselves"):
    @app_commands.command(name="list", extras=_GM)
    @app_commands.describe(character="Only this character's")
    @app_commands.autocomplete(character=_writers)
    async def list_documents(self, interaction: Interaction, character: str | None = None) -> None:
        """List what the characters of this campaign have written"""
        visit = Visit.of(interaction)
        await defer(interaction)
        house, salon = visit.house, visit.salon
        writers = [await visit.character(character)] if character else await archive.writers(house, salon)
        lines = [
            f"- **{plain(writer.name)}**, {_summary(each)}"
            for writer in writers
            for each in (await archive.written_by(house, salon, writer)).values()
        ]
        nothing = "Nothing has been written. `/tools list` shows whether `write_document` is on here."
        await answer(interaction, "\n".join(lines) or nothing)

    @app_commands.command(extras=_GM)
    @app_commands.describe(**_WHOSE)
    @app_commands.autocomplete(character=_writers, path=_paths)
    async def read(self, interaction: Interaction, character: str, path: str) -> None:
        """Read a character's document"""
        visit = Visit.of(interaction)
        await defer(interaction)
        document = await archive.find(visit.house, visit.salon, await visit.character(character), path)
        entries = (
            f"-# {number}. {_when(entry)}{', **withheld**' * entry.withheld}\n{entry.text}"
            for number, entry in enumerate(document.entries, 1)
        )
        await answer(interaction, "\n".join([f"**{plain(document.path)}**", *entries]))

    @app_commands.command(extras=_GM)
    @app_commands.describe(**_WHOSE, entry="Its number in /documents read; by default, all that are withheld")
    @app_commands.autocomplete(character=_writers, path=_paths)
    async def restore(self, interaction: Interaction, character: str, path: str, entry: int | None = None) -> None:
        """Give a character back what was withheld when a line changed"""
        visit = Visit.of(interaction)
        await defer(interaction)
        writer = await visit.character(character)
        count = await withholding.restore(visit.house, visit.salon, writer, path, entry)
        await answer(interaction, f"{plain(writer.name)} has {'it' if count == 1 else f'{count} entries'} back.")

    @app_commands.command(extras=_GM)
    @app_commands.describe(**_WHOSE)
    @app_commands.autocomplete(character=_writers, path=_paths)
    async def delete(self, interaction: Interaction, character: str, path: str) -> None:
        """Delete a character's document for good. You get its text back"""
        visit = Visit.of(interaction)
        await defer(interaction)
        document = await archive.delete(visit.house, visit.salon, await visit.character(character), path)
        await answer(interaction, f"**{plain(document.path)}** is deleted. Here is what it said.", file=_file(document))


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(DocumentCommands())
