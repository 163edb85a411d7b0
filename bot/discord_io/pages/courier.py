"""The Courier's buttons, under a placeholder or in the answer to `/courier`."""

import discord
from discord import ui

from bot.characters.layout import folder_name
from bot.domain.courier import LONGEST_PASTE
from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.prose import is_blank, utf16_length
from bot.scenes.courier import carrying, pasting
from bot.scenes.courier.carrying import Carriage
from bot.scenes.host import plain
from bot.scenes.parts import MESSAGE_LIMIT
from bot.scenes.roles import Role
from bot.storage import messages

from .. import channels, controls, readers, uploads
from ..answers import Interaction, answer, defer, text_file
from ..visits import Visit


def buttons(dispatch_id: int) -> ui.View:
    return controls.view(
        controls.button("Get packet", _packet.id(dispatch_id), discord.ButtonStyle.primary),
        controls.button("Paste reply", _ask_for_reply.id(dispatch_id), discord.ButtonStyle.success),
        controls.button("Full context", _packet.id(dispatch_id, "whole")),
        controls.button("Cancel", _cancel.id(dispatch_id), discord.ButtonStyle.danger),
    )


def fall_back_button() -> ui.View:
    return controls.view(controls.button("Use the Courier", _fall_back.id()))


async def _carriage(interaction: Interaction, dispatch_id: str) -> Carriage:
    visit = Visit.of(interaction)
    carriage = await carrying.take_up(visit.house, visit.person, int(dispatch_id))
    if not await is_in_view(interaction, carriage):
        raise NotAllowed("That is for someone who can read that Salon.")
    return carriage


async def is_in_view(interaction: Interaction, carriage: Carriage) -> bool:
    place, member = carriage.salon.place, interaction.user
    assert isinstance(member, discord.Member), "it was admitted"
    if place.channel_id == interaction.channel_id:
        return True
    return await readers.can_view(await channels.locate(interaction.client, place), member)


# Anyone may press these, since a seat's courier need hold no role. `take_up` says who may carry.
@controls.action("packet", Role.ANYONE)
async def _packet(interaction: Interaction, dispatch_id: str, whole: str = "") -> None:
    await interaction.response.defer(ephemeral=True, thinking=True)
    carriage = await _carriage(interaction, dispatch_id)
    sealed, name = await carrying.fetch(carriage, whole=bool(whole)), carriage.dispatch.character.name
    if sealed.is_delta:
        text = f"What is new for **{plain(name)}**. Give it to the same chat as last time, or use **Full context**."
    elif sealed.stands_alone:
        text = (
            f"A packet apart for **{plain(name)}**. Give it a chat of its own, and keep your usual one for the scene."
        )
    else:
        text = f"The whole packet for **{plain(name)}**. Give it to a model in a new chat."
    text += " An image was left out: attach it there yourself if it matters." * sealed.has_pictures
    # A phone can copy a message far more easily than a file.
    shown = f"{text}\n```md\n{sealed.text}\n```"
    fits = utf16_length(shown) <= MESSAGE_LIMIT and "```" not in sealed.text
    file = text_file(f"{folder_name(name)} packet.md", sealed.text)
    view = controls.view(controls.button("Paste reply", _ask_for_reply.id(dispatch_id), discord.ButtonStyle.success))
    await answer(interaction, shown if fits else text, file=file, view=view)


@controls.action("paste", Role.ANYONE)
async def _ask_for_reply(interaction: Interaction, dispatch_id: str) -> None:
    visit = Visit.of(interaction)
    carriage = await carrying.take_up(visit.house, visit.person, int(dispatch_id))
    fields: dict[str, ui.Item[ui.Modal]] = {
        "The reply": controls.text_box("reply"),
        "Or, if it is long, as a text file": ui.FileUpload(custom_id="file", required=False, min_values=0),
    }
    await controls.open_form(interaction, f"{carriage.dispatch.character.name}'s reply", _paste.id(dispatch_id), fields)


@controls.action("paste-form", Role.ANYONE)
async def _paste(interaction: Interaction, dispatch_id: str) -> None:
    await interaction.response.defer(ephemeral=True, thinking=True)
    typed, files = controls.filled(interaction).get("reply", ""), controls.uploaded(interaction)
    try:
        carriage = await _carriage(interaction, dispatch_id)
        if files and not is_blank(typed):
            raise SoireeError("Give the reply either in the box or as a file, not both.")
        text = await uploads.read_text(files[0], LONGEST_PASTE) if files else typed
        reply = await pasting.paste(carriage, text)
    except SoireeError as refusal:
        # The form is gone, and with it whatever was typed there.
        await answer(interaction, str(refusal), file=None if is_blank(typed) else text_file("your reply.md", typed))
        return
    await answer(interaction, "It waits for a game master: `/line held`." if reply.is_held else "Delivered.")


@controls.action("cancel-dispatch", Role.ANYONE)
async def _cancel(interaction: Interaction, dispatch_id: str) -> None:
    await interaction.response.defer(ephemeral=True, thinking=True)
    await pasting.cancel(await _carriage(interaction, dispatch_id))
    await answer(interaction, "Cancelled. Nothing was saved.")


@controls.action("fall-back", Role.CAMPAIGN_GM)
async def _fall_back(interaction: Interaction) -> None:
    visit = Visit.of(interaction)
    await defer(interaction)
    notice = await messages.find(visit.house.db, interaction.message.id) if interaction.message else None
    await pasting.fall_back(visit.house, visit.salon, visit.person, notice.line_id if notice else 0)
    await answer(interaction, "This one turn goes by Courier. `/salon seat` with the profile `courier` sends them all.")
