"""/chat: a private thread with one character."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord_io import channels, controls, suggestions, threads
from bot.discord_io.answers import Interaction, answer, defer, redraw, shortened
from bot.discord_io.groups import extend
from bot.discord_io.visits import Visit, needs
from bot.domain.character import Character
from bot.domain.errors import NotAllowed, SoireeError
from bot.scenes.host import listed, plain
from bot.scenes.players import chats
from bot.scenes.roles import Role


@suggestions.guarded
async def _partners(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    visit = Visit.of(interaction)
    return suggestions.matching(
        (each.name for each in await chats.partners(visit.house, visit.server, visit.person)), typed
    )


@app_commands.command(extras=needs(Role.ANYONE))
@app_commands.describe(character="Who; leave it out inside your chat to end that")
@app_commands.autocomplete(character=_partners)
async def chat(interaction: Interaction, character: str | None = None) -> None:
    """Open a private thread with one character"""
    visit = Visit.of(interaction)
    if character is None and visit.here and visit.here.owner_id == visit.person.account_id:
        view = controls.view(controls.button("End the chat", _end.id(), discord.ButtonStyle.danger))
        await answer(
            interaction, "A chat that has ended cannot go on, and a new one remembers nothing of it.", view=view
        )
        return
    await defer(interaction)
    if character is None:
        names = listed(each.name for each in await chats.partners(visit.house, visit.server, visit.person))
        raise SoireeError(f"Name a `character`. You can chat with {plain(names)}.")
    if not visit.person.writes:
        raise NotAllowed("Use this in a channel where you can write.")
    async with visit.house.workers.lock(("chats", visit.person.account_id)):
        partner, already = await chats.prepare(visit.house, visit.server, visit.person, character)
        channel_id = already.place.channel_id if already else await _open(interaction, partner)
    await answer(interaction, f"Your chat with {plain(partner.name)} is in <#{channel_id}>.")


async def _open(interaction: Interaction, partner: Character) -> int:
    visit, parent = Visit.of(interaction), channels.parent_of(await channels.reachable(interaction))
    assert parent, "a located channel has one"
    thread = await threads.open_thread(parent, shortened(partner.name, 80), private=True)
    with channels.obstacles():
        await thread.add_user(interaction.user)
    await chats.open_chat(visit.house, visit.person, partner, channels.room_of(thread, interaction.id))
    return thread.id


@controls.action("end-chat", Role.READER)
async def _end(interaction: Interaction) -> None:
    visit = Visit.of(interaction)
    await defer(interaction)
    await chats.end(visit.house, visit.salon, visit.person)
    await redraw(interaction, "The chat has ended.")


@app_commands.command(name="open-to-chat", extras=needs(Role.GM))
@app_commands.describe(character="Who", opened="False closes them again")
@app_commands.autocomplete(character=suggestions.cast)
async def open_to_chat(interaction: Interaction, character: str, opened: bool = True) -> None:
    """Let any player open a private chat with a character, who may tell all that its sheet says"""
    visit = Visit.of(interaction)
    found = await visit.character(character)
    await chats.set_open(visit.house, found, chats=opened)
    off = " Chats are off in this server: `/server players` turns them on." * (opened and not visit.server.rules.chats)
    await answer(interaction, f"{plain(found.name)} {'now takes' if opened else 'takes no new'} chats.{off}")


async def setup(bot: commands.Bot) -> None:
    bot.tree.add_command(chat)
    extend(bot, "character", open_to_chat)
