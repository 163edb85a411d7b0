"""Where a player's words go, and what they can do about it."""

import io

import discord

from bot.domain.errors import SoireeError
from bot.domain.safety import Standing
from bot.scenes import host
from bot.scenes.players import personas, privacy
from bot.scenes.roles import Role
from bot.storage import players

from .. import controls
from ..answers import Interaction, answer, defer, redraw
from ..visits import Visit

_STANDINGS = {
    Standing.PLAYER: "You are a **player** in this server.",
    Standing.ONLOOKER: "You are an **onlooker** in this server: nothing that you write in a Salon is stored or sent.",
    Standing.UNJOINED: "You have **not joined** in this server, so nothing that you write is stored or sent yet.",
    Standing.BARRED: "A moderator has **muted or banned** you from this server's Salons.",
}


def _terms(visit: Visit) -> str:
    house = visit.house
    everywhere = (
        "What you say in character in a Salon is stored by this bot's operator, and sent to those whom the Host "
        f"names there: among them {host.listed(sorted(host.destinations(house, ())))}. "
        "Outside a Salon, nothing that you write is stored or sent."
    )
    days = house.caps.days_kept(visit.server)
    kept = f"Lines are kept for {days} days." if days else "Lines are kept until you delete or erase them."
    return f"{visit.here.disclosure if visit.here else everywhere}\n{kept}{_backups(visit)}"


def _backups(visit: Visit) -> str:
    days = visit.house.caps.backup_days
    later = (
        f" The operator's backups hold a copy for {days} more days: longer if they keep one elsewhere, "
        "or while the bot is down or cannot make a new one."
    )
    return later if days else ""


async def show(interaction: Interaction, *, in_place: bool = False) -> None:
    visit = Visit.of(interaction)
    where = visit.house.db, visit.server.id
    standing = (await players.at_table(*where, 0, visit.person.account_id)).standing
    takes_dms = await players.takes_dms(*where, visit.person.account_id)
    role = {
        Standing.ONLOOKER: controls.button("Play again", _look_on.id("no")),
        Standing.UNJOINED: controls.button("Join", _join.id(), discord.ButtonStyle.success),
    }.get(standing, controls.button("Become an onlooker", _look_on.id("yes")))
    view = controls.view(
        role,
        controls.button(f"Turn DMs {'off' if takes_dms else 'on'}", _set_dms.id("off" if takes_dms else "on")),
        controls.button("Export my words", _export.id()),
        controls.button("Erase my words", _ask_to_erase.id(), discord.ButtonStyle.danger),
    )
    dms = "comes by DM" if takes_dms else "waits in `/inbox`, since your DMs are off"
    text = (
        f"{_STANDINGS[standing]} {_terms(visit)}\nWhat you are told in private {dms}. "
        "Deleting one of your messages takes it out of the story."
    )
    await (redraw if in_place else answer)(interaction, text, view=view)


@controls.action("privacy", Role.ANYONE)
async def open_page(interaction: Interaction) -> None:
    await show(interaction)


@controls.action("look-on", Role.ANYONE)
async def _look_on(interaction: Interaction, looks_on: str) -> None:
    visit = Visit.of(interaction)
    await personas.look_on(visit.house, visit.person, looks_on=looks_on == "yes")
    await show(interaction, in_place=True)


@controls.action("join", Role.ANYONE)
async def _join(interaction: Interaction) -> None:
    visit = Visit.of(interaction)
    await privacy.join(visit.house, visit.person, _terms(visit))
    await show(interaction, in_place=True)


@controls.action("dms", Role.ANYONE)
async def _set_dms(interaction: Interaction, state: str) -> None:
    visit = Visit.of(interaction)
    await privacy.set_dms(visit.house, visit.person, wanted=state == "on")
    await show(interaction, in_place=True)


@controls.action("export-words", Role.ANYONE)
async def _export(interaction: Interaction) -> None:
    visit = Visit.of(interaction)
    await defer(interaction)
    content = await privacy.export(visit.house, visit.person)
    if len(content) > interaction.filesize_limit:
        raise SoireeError("Your words are more than Discord takes in one file here. Ask the operator for them.")
    file = discord.File(io.BytesIO(content), "your-words.zip")
    await answer(
        interaction, "These are the words that are stored of yours in this server. Times are in UTC.", file=file
    )


@controls.action("ask-to-erase", Role.ANYONE)
async def _ask_to_erase(interaction: Interaction) -> None:
    text = (
        "This erases for good, in all this server's Salons: your lines, whispers and letters, your personas, limits "
        "and own characters, and the summaries and memories that came from them. What characters said stays, even "
        "where they quoted you. Your messages in Discord stay too, until you delete them."
    )
    await redraw(
        interaction,
        text,
        view=controls.view(controls.button("Erase for good", _erase.id(), discord.ButtonStyle.danger)),
    )


@controls.action("erase", Role.ANYONE)
async def _erase(interaction: Interaction) -> None:
    visit = Visit.of(interaction)
    await redraw(interaction, "Erasing…")
    is_clean = await privacy.erase(visit.house, visit.person)
    later = "" if is_clean else " The last traces leave the database within a day."
    await redraw(
        interaction,
        f"Your words are erased.{later}{_backups(visit)} Restoring a backup erases them again. "
        "What you write from now on is stored, unless you become an onlooker.",
    )
