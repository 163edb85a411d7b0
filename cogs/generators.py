"""The generators, which join /character: a model writes, and a GM reviews."""

import asyncio
from pathlib import PurePath
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.characters import portraits
from bot.discord_io import controls, suggestions, uploads
from bot.discord_io.answers import Interaction, defer
from bot.discord_io.controls import text_box
from bot.discord_io.groups import extend
from bot.discord_io.pages import draft_desk
from bot.discord_io.visits import Visit, needs
from bot.domain.character import MAX_NAME
from bot.domain.draft import Commission, Generator
from bot.generators import commissions, external, sources
from bot.generators.quill import writers
from bot.generators.sources import Source
from bot.scenes.roles import Role

_GM = needs(Role.GM)
_PICTURES = {".png", ".jpg", ".jpeg", ".webp", ".gif", ".avif", ".bmp"}
_PROFILE = "The model that writes; the default voice otherwise"
_COMPANION = "A companion, friend or partner of the players, who starts from trusting them"


@suggestions.guarded
async def _scenarios(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    visit = Visit.of(interaction)
    character = await visit.character(interaction.namespace.character or "")
    return suggestions.matching((each.name for each in (await visit.house.cast.sheet(character)).scenarios), typed)


@app_commands.command(extras=_GM)
@app_commands.describe(
    idea="Who they are, or what you want changed",
    character="Fill in this one's card, in place of making a new one",
    file="Notes (text, Markdown or PDF), or a picture",
    companion=_COMPANION,
    profile=_PROFILE,
)
@app_commands.autocomplete(character=suggestions.cast, profile=suggestions.profiles)
async def wizard(
    interaction: Interaction,
    idea: Range[str, 1, 2000] = "",
    character: str | None = None,
    file: discord.Attachment | None = None,
    companion: bool = False,
    profile: str | None = None,
) -> None:
    """AI Wizard: have a model write the fields that you tick"""
    visit = await _ready(interaction, profile)
    found = await visit.character(character) if character else None
    asked = Commission(generator=Generator.WIZARD, wishes=idea, companion=companion, profile=profile)
    source = await _read(visit, file) if file else Source()
    await draft_desk.show(interaction, await commissions.wizard(visit.house, visit.person, found, source, asked))


@app_commands.command(extras=_GM)
@app_commands.describe(
    file="Text, Markdown or PDF. Without one, a form takes pasted text",
    name="Whom to summon; otherwise the one that the lore is mainly about",
    wishes="Anything else that the model should know",
    companion=_COMPANION,
    profile=_PROFILE,
)
@app_commands.autocomplete(profile=suggestions.profiles)
async def summon(
    interaction: Interaction,
    file: discord.Attachment | None = None,
    name: Range[str, 1, MAX_NAME] = "",
    wishes: Range[str, 1, 2000] = "",
    companion: bool = False,
    profile: str | None = None,
) -> None:
    """Summon From Lore: make a whole character from your notes"""
    if file:
        visit = await _ready(interaction, profile)
        asked = Commission(generator=Generator.SUMMON, name=name, wishes=wishes, companion=companion, profile=profile)
        await _summon(interaction, await _read(visit, file), asked)
        return
    writer = writers(Visit.of(interaction).house.profiles, profile)[0]
    fields = {
        "Lore": text_box("lore", required=True),
        "Whom to summon": text_box("name", name, limit=MAX_NAME),
        "Wishes": text_box("wishes", wishes, limit=2000),
    }
    await controls.open_form(interaction, Generator.SUMMON, _pasted.id(int(companion), writer.name), fields)


@app_commands.command(extras=needs(Role.CAMPAIGN_GM))
@app_commands.describe(character="Who", focus="What to look at")
@app_commands.autocomplete(character=suggestions.seated)
async def optimize(interaction: Interaction, character: str, focus: Range[str, 1, 500] = "") -> None:
    """Character Optimizer: suggest changes to a card, from how the character has played here"""
    visit = await _ready(interaction, None)
    found = await visit.character(character)
    await draft_desk.start(
        interaction, await commissions.optimize(visit.house, visit.person, visit.salon, found, focus)
    )


@app_commands.command(name="external-prompt", extras=_GM)
@app_commands.describe(
    character="Who",
    prompt="Which of its prompts to start from",
    scenario="One of its scenarios to include",
    appearance="Include looks and clothes; yes by default",
    tokens=f"The most that it may run to; {external.USUAL_TOKENS} by default",
    companion=_COMPANION,
    profile=_PROFILE,
)
@app_commands.autocomplete(
    character=suggestions.cast, prompt=suggestions.own_prompts, scenario=_scenarios, profile=suggestions.profiles
)
async def external_prompt(
    interaction: Interaction,
    character: str,
    prompt: str | None = None,
    scenario: str | None = None,
    appearance: bool = True,
    tokens: Range[int, external.FEWEST_TOKENS, external.MOST_TOKENS] = 0,
    companion: bool = False,
    profile: str | None = None,
) -> None:
    """External Prompt: a character as one prompt, for use in any other chat"""
    visit = await _ready(interaction, profile)
    found = await visit.character(character)
    sheet = await visit.house.cast.sheet(found)
    material = await asyncio.to_thread(external.material, sheet, prompt, scenario, appearance=appearance)
    asked = Commission(generator=Generator.EXTERNAL, tokens=tokens, companion=companion, profile=profile)
    draft = await commissions.external_prompt(visit.house, visit.person, found, material, asked)
    await draft_desk.start(interaction, draft)


@app_commands.command(extras=_GM)
async def drafts(interaction: Interaction) -> None:
    """Come back to what a generator has written for you"""
    await draft_desk.list_drafts(interaction)


_COMMANDS: list[app_commands.Command[Any, ..., None]] = [wizard, summon, optimize, external_prompt, drafts]


@controls.action("lore-form", Role.GM)
async def _pasted(interaction: Interaction, companion: str, *profile: str) -> None:
    await defer(interaction)
    form = controls.filled(interaction)
    asked = Commission(
        generator=Generator.SUMMON,
        name=form["name"].strip(),
        wishes=form["wishes"],
        companion=companion == "1",
        profile=":".join(profile),
    )
    await _summon(interaction, Source(form["lore"]), asked)


async def _summon(interaction: Interaction, source: Source, asked: Commission) -> None:
    visit = Visit.of(interaction)
    await draft_desk.show(interaction, await commissions.summon(visit.house, visit.person, source, asked))


async def _ready(interaction: Interaction, profile: str | None) -> Visit:
    """Without a model, that is the first thing to say."""
    await defer(interaction)
    visit = Visit.of(interaction)
    writers(visit.house.profiles, profile)
    return visit


async def _read(visit: Visit, file: discord.Attachment) -> Source:
    ending = PurePath(file.filename).suffix.lower()
    if ending == ".pdf":
        data = await uploads.read(file)
        async with visit.house.workers.lock("pdf"):
            return await sources.read_pdf(data, file.filename)
    if ending in _PICTURES:
        return Source(picture=await asyncio.to_thread(portraits.downscale, await uploads.read(file), file.filename))
    return Source(await uploads.read_text(file, sources.MAX_CHARACTERS))


async def setup(bot: commands.Bot) -> None:
    extend(bot, "character", *_COMMANDS)
