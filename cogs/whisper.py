"""/whisper, /mail, /ask and /inbox: a player's private channels."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io import channels, confiding, suggestions
from bot.discord_io.answers import Interaction, answer, defer, shortened
from bot.discord_io.visits import Visit, needs
from bot.domain.line import Way
from bot.scenes.confidences import carina, letters, parties, whispers
from bot.scenes.confidences.phrasing import heading
from bot.scenes.host import listed, plain
from bot.scenes.roles import Role
from bot.storage import confidences

Words = app_commands.Range[str, 1, 4000]
_ECHO = 1500


@suggestions.guarded
async def _correspondents(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    visit = await confiding.acting(interaction)
    return confiding.names((await letters.address_book(visit.house, visit.salon, visit.person))[0], typed)


@suggestions.guarded
async def _answerers(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    visit = Visit.of(interaction)
    return confiding.names(await carina.answerers(visit.house, visit.salon, visit.person), typed)


@app_commands.command(extras=needs(Role.PLAYER))
@app_commands.describe(
    to="A character or a player; several with commas", text="What you whisper", persona=confiding.PERSONA
)
@app_commands.autocomplete(to=confiding.in_scene, persona=confiding.own_personas)
async def whisper(interaction: Interaction, to: str, text: Words, persona: str | None = None) -> None:
    """Say something that only they, the game masters and any narrator can read"""
    async with confiding.answered_here(interaction) as visit:
        hearers = parties.named(to, await parties.in_scene(visit.house, visit.salon, visit.person))
        await whispers.send(visit.house, visit.salon, visit.person, Way.WHISPER, hearers, text)
        names = plain(listed(party.name for party in hearers))
        await answer(interaction, f"You whisper to {names}: {shortened(text, _ECHO)}")


@app_commands.command(extras=needs(Role.PLAYER))
@app_commands.describe(to="A character or a player; several with commas", text="The letter", persona=confiding.PERSONA)
@app_commands.autocomplete(to=_correspondents, persona=confiding.own_personas)
async def mail(interaction: Interaction, to: str, text: Words, persona: str | None = None) -> None:
    """Have Suparṇā carry a letter, even to someone who is not here"""
    async with confiding.answered_here(interaction) as visit:
        readers = parties.named(to, *await letters.address_book(visit.house, visit.salon, visit.person))
        await whispers.send(visit.house, visit.salon, visit.person, Way.LETTER, readers, text)
        later = " A character reads it before next speaking." * any(party.character_id for party in readers)
        await answer(interaction, f"Your letter is on its way to {plain(listed(p.name for p in readers))}.{later}")


@app_commands.command(extras=needs(Role.PLAYER))
@app_commands.describe(
    character="Who", question="What you ask", public="Let the whole table hear both", persona=confiding.PERSONA
)
@app_commands.autocomplete(character=_answerers, persona=confiding.own_personas)
async def ask(
    interaction: Interaction, character: str, question: Words, public: bool = False, persona: str | None = None
) -> None:
    """Have Carina carry a question to a character who need not be here"""
    async with confiding.answered_here(interaction) as visit:
        asked = await carina.ask(visit.house, visit.salon, visit.person, character, question, public=public)
        await answer(interaction, f"You ask {plain(asked.name)}: {shortened(question, _ECHO)}")


@app_commands.command(extras=needs(Role.ANYONE))
@app_commands.describe(persona="Only what one of your proxies knows")
@app_commands.autocomplete(persona=confiding.own_personas)
async def inbox(interaction: Interaction, persona: str | None = None) -> None:
    """Read all that you have told and been told in private, in this server"""
    visit, for_adults = await confiding.acting(interaction), channels.is_age_restricted(interaction.channel)
    await defer(interaction)
    proxy = visit.person.proxy if persona else None
    lines = await confidences.inbox(
        visit.house.db, visit.person.account_id, visit.server.id, proxy=proxy, mature_too=for_adults
    )
    entries = [
        f"`{line.said_at.astimezone(visit.server.zone):%d %b %H:%M}` {heading(line)}: {line.text}" for line in lines
    ]
    await confiding.show_history(interaction, entries or ["Nobody has told you anything in private yet."], "inbox.md")


async def setup(bot: commands.Bot) -> None:
    bot.tree.add_command(whisper)
    bot.tree.add_command(mail)
    bot.tree.add_command(ask)
    bot.tree.add_command(inbox)
