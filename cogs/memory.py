"""/memory: what the characters remember in this Salon's campaign."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord_io import controls, suggestions
from bot.discord_io.answers import Interaction, answer, defer, redraw, shortened
from bot.discord_io.controls import MAX_OPTIONS
from bot.discord_io.pages import memory_pages
from bot.discord_io.pages.memory_pages import PAGE
from bot.discord_io.visits import Visit, needs
from bot.domain.base import name_key
from bot.domain.character import Character
from bot.domain.errors import SoireeError
from bot.domain.memory import Memory
from bot.scenes.chronicle import backlog, remembering
from bot.scenes.host import plain
from bot.scenes.roles import Role
from bot.storage import characters, jobs, memories

_GM = needs(Role.CAMPAIGN_GM)


@suggestions.guarded
async def _memories(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    visit = Visit.of(interaction)
    character = await visit.character(interaction.namespace.character or "")
    key, known = name_key(typed), await memories.wordings(visit.house.db, visit.salon.campaign.id, character.id)
    found = [each for each, text in known.items() if key in f"#{each} {text.casefold()}"][:MAX_OPTIONS]
    return [app_commands.Choice(name=shortened(f"#{each} {known[each]}", 100), value=str(each)) for each in found]


class MemoryCommands(commands.GroupCog, name="memory", description="What the characters remember in this campaign"):
    @app_commands.command(name="list", extras=_GM)
    @app_commands.describe(character="Whose")
    @app_commands.autocomplete(character=suggestions.cast)
    async def list_memories(self, interaction: Interaction, character: str) -> None:
        """Read a character's memories, newest first"""
        await _show_page(interaction, await Visit.of(interaction).character(character), 0)

    @app_commands.command(extras=_GM)
    @app_commands.describe(character="Whose", text="What about")
    @app_commands.autocomplete(character=suggestions.cast)
    async def search(self, interaction: Interaction, character: str, text: str) -> None:
        """Find what a character remembers about something"""
        visit = Visit.of(interaction)
        owner = await visit.character(character)
        await defer(interaction)
        found = await visit.house.recall.memories_like(visit.salon.campaign.id, owner.id, text, PAGE)
        nothing = f"{plain(owner.name)} has no memory of that, though old lines may still be recalled."
        await answer(interaction, await memory_pages.listing(visit, found) or nothing)

    @app_commands.command(extras=_GM)
    @app_commands.describe(
        character="Whose",
        text="A sentence that stands by itself",
        pinned="Bring it to mind on every turn",
        only_here="Keep it to this campaign",
    )
    @app_commands.autocomplete(character=suggestions.cast)
    async def add(
        self,
        interaction: Interaction,
        character: str,
        text: app_commands.Range[str, 1, 600],
        pinned: bool = False,
        only_here: bool = False,
    ) -> None:
        """Give a character a memory, which follows it into every campaign"""
        visit = Visit.of(interaction)
        owner = await visit.character(character)
        follows = await remembering.add(visit.house, visit.salon, owner, text, only_here=only_here, pinned=pinned)
        where = "every campaign, whose game masters can read it" if follows else "this campaign"
        await answer(interaction, f"{plain(owner.name)} remembers that in {where}.{await _crowding(visit, owner.id)}")

    @app_commands.command(extras=_GM)
    @app_commands.describe(character="Whose", memory="Which")
    @app_commands.autocomplete(character=suggestions.cast, memory=_memories)
    async def edit(self, interaction: Interaction, character: str, memory: str) -> None:
        """Read a memory whole, and correct it"""
        found = await _memory(interaction, character, memory)
        box = controls.text_box("text", found.text, required=True)
        await controls.open_form(interaction, f"Memory #{found.id}", _save.id(found.id), {"Memory": box})

    @app_commands.command(extras=_GM)
    @app_commands.describe(character="Whose", memory="Which", pinned="False unpins it")
    @app_commands.autocomplete(character=suggestions.cast, memory=_memories)
    async def pin(self, interaction: Interaction, character: str, memory: str, pinned: bool = True) -> None:
        """Have a memory come to mind on every turn"""
        visit, found = Visit.of(interaction), await _memory(interaction, character, memory)
        await remembering.pin(visit.house, found, pinned=pinned)
        await answer(interaction, f"{'Pinned' if pinned else 'Unpinned'}.{await _crowding(visit, found.character_id)}")

    @app_commands.command(extras=_GM)
    @app_commands.describe(character="Whose", memory="Which")
    @app_commands.autocomplete(character=suggestions.cast, memory=_memories)
    async def delete(self, interaction: Interaction, character: str, memory: str) -> None:
        """Remove a memory"""
        visit, found = Visit.of(interaction), await _memory(interaction, character, memory)
        await remembering.forget(visit.house, visit.salon, found)
        source = " Its lines can still be recalled, until you delete them too." * bool(found.source_ids)
        await answer(interaction, f"Deleted: {plain(found.text)}{source}")

    @app_commands.command(extras=_GM)
    @app_commands.describe(character="Whose; by default, everyone's")
    @app_commands.autocomplete(character=suggestions.cast)
    async def regenerate(self, interaction: Interaction, character: str | None = None) -> None:
        """Have this campaign's memories drawn from the story anew. The price comes first"""
        visit = Visit.of(interaction)
        await defer(interaction)
        owner_id = (await visit.character(character)).id if character else None
        work = await jobs.all_readings(visit.house.db, visit.salon.campaign.id, owner_id)
        if not work.jobs:
            raise SoireeError("No chapter has closed yet, so there is nothing to read again.")
        cost = memory_pages.cost(work.jobs, backlog.price(visit.house, work))
        text = f"That takes {cost}. Pinned memories, and those that a GM wrote or edited, stay."
        await answer(interaction, text, view=_go("Regenerate", _reread.id(visit.salon.campaign.id, owner_id or "")))

    @app_commands.command(name="backlog", extras=_GM)
    async def show_backlog(self, interaction: Interaction) -> None:
        """See the summaries and memories that are still to be written, and their price"""
        visit = Visit.of(interaction)
        await defer(interaction)
        work = await jobs.backlog(visit.house.db, visit.salon.campaign.id)
        if not work.jobs:
            await answer(interaction, "The staff are up to date.")
            return
        cost = memory_pages.cost(work.jobs, backlog.price(visit.house, work))
        waiting = f" {work.waiting:,} of them wait for your word." if work.waiting else ""
        await answer(
            interaction, f"Still to do: {cost}.{waiting}", view=_go("Run now", _run.id(visit.salon.campaign.id))
        )


def _go(label: str, custom_id: str) -> discord.ui.View:
    return controls.view(controls.button(label, custom_id, discord.ButtonStyle.primary))


async def _crowding(visit: Visit, character_id: int) -> str:
    fit = await remembering.pins_fit(visit.house, visit.salon, character_id)
    return "" if fit else " Not all the pinned memories fit in a turn, so unpin or shorten some."


async def _character_by_id(visit: Visit, character_id: str) -> Character:
    if character := await characters.get(visit.house.db, visit.server.id, int(character_id)):
        return character
    raise SoireeError("That character has been deleted.")


async def _memory(interaction: Interaction, character: str, typed: str) -> Memory:
    visit = Visit.of(interaction)
    return await remembering.find(visit.house, visit.salon, typed, await visit.character(character))


async def _show_page(interaction: Interaction, character: Character, start: int) -> None:
    visit = Visit.of(interaction)
    db, campaign_id = visit.house.db, visit.salon.campaign.id
    known = list(await memories.wordings(db, campaign_id, character.id))
    start = start if start < len(known) else 0
    found = [await memories.get(db, visit.server.id, campaign_id, each) for each in known[start : start + PAGE]]
    page = [memory for memory in found if memory]
    if not page:
        when = "are written every 24 lines" if visit.house.librarian.clerk else "wait for a staff model"
        await answer(interaction, f"{plain(character.name)} has no memories yet. They {when}.")
        return
    turns = {"Newer": start - PAGE, "Older": start + PAGE}
    buttons = [
        controls.button(label, _turn.id(character.id, at)) for label, at in turns.items() if 0 <= at < len(known)
    ]
    heading = f"**{plain(shortened(character.name, 40))}**: {start + 1} to {start + len(page)} of {len(known)}"
    text = f"{heading}\n{await memory_pages.listing(visit, page)}"
    await (redraw if interaction.message else answer)(interaction, text, view=controls.view(*buttons))


def _in_campaign(interaction: Interaction, campaign_id: str) -> Visit:
    visit = Visit.of(interaction)
    if visit.salon.campaign.id != int(campaign_id):
        raise SoireeError("That price was for another campaign. Use the command again.")
    return visit


@controls.action("memories", Role.CAMPAIGN_GM)
async def _turn(interaction: Interaction, character_id: str, start: str) -> None:
    await _show_page(interaction, await _character_by_id(Visit.of(interaction), character_id), int(start))


@controls.action("memory-form", Role.CAMPAIGN_GM)
async def _save(interaction: Interaction, memory_id: str) -> None:
    visit = Visit.of(interaction)
    memory, text = await remembering.find(visit.house, visit.salon, memory_id), controls.filled(interaction)["text"]
    if text == memory.text:
        await answer(interaction, "Nothing was changed.")
        return
    await remembering.reword(visit.house, visit.salon, memory, text)
    untied = " It is yours now, and stays even if its lines are deleted." * (not memory.manual)
    await answer(interaction, f"Saved.{untied}{await _crowding(visit, memory.character_id)}")


@controls.action("reread", Role.CAMPAIGN_GM)
async def _reread(interaction: Interaction, campaign_id: str, character_id: str) -> None:
    visit = _in_campaign(interaction, campaign_id)
    await redraw(interaction, "The staff are at work.")
    await backlog.reread(
        visit.house, visit.salon, await _character_by_id(visit, character_id) if character_id else None
    )
    await memory_pages.follow(interaction)


@controls.action("run-backlog", Role.CAMPAIGN_GM)
async def _run(interaction: Interaction, campaign_id: str) -> None:
    visit = _in_campaign(interaction, campaign_id)
    await redraw(interaction, "The staff are at work.")
    await backlog.release(visit.house, visit.salon)
    await memory_pages.follow(interaction)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(MemoryCommands())
