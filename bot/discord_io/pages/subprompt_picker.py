"""The select on which a seat's subprompts are ticked, and the form for writing one."""

from collections.abc import Collection
from typing import Any

from discord import ui

from bot.domain.character import MAX_NAME, Sheet, Subprompt
from bot.domain.salon import Salon, Seat
from bot.scenes.host import listed, plain
from bot.scenes.house import House
from bot.scenes.instructions import subprompts
from bot.scenes.roles import Role
from bot.storage import salons

from .. import controls, drafts, referents
from ..answers import Interaction, answer, defer, redraw
from ..controls import action, option
from ..visits import Visit

NEW = "new"


def select(custom_id: str, seat: Seat, sheet: Sheet) -> ui.Select[Any]:
    own = (option(each.name, each.key, chosen=each.key in seat.subprompts, note=each.text) for each in sheet.subprompts)
    return controls.select(custom_id, [option("New subprompt…", NEW), *own], "Tick subprompts", many=True)


def fields(old: Subprompt | None = None) -> dict[str, ui.Item[Any]]:
    return {
        "Title, which the character is not told": controls.text_box(
            "title", old.name if old else "", limit=MAX_NAME, required=True
        ),
        "Instruction, written to them as “you”": drafts.box(old.text if old else "", required=True),
    }


async def save_ticks(house: House, salon: Salon, seat: Seat, shown: Collection[str], chosen: Collection[str]) -> None:
    """Only what was changed, so that a stale select undoes nobody else's ticks."""
    on, off = set(chosen) - set(shown), set(shown) - set(chosen)
    if on or off:
        await subprompts.tick(house, salon, seat.character, on=on, off=off)


async def show(interaction: Interaction, salon_id: int, character_id: int) -> None:
    house = Visit.of(interaction).house
    seat = referents.seat(await salons.get(house.db, salon_id), character_id)
    sheet = await house.cast.sheet(seat.character)
    ticked = [plain(each.name) for each in seat.ticked(sheet)]
    text = f"**{plain(sheet.name)}'s subprompts in this Salon:** {listed(ticked) if ticked else 'none'}."
    await redraw(interaction, text, view=controls.view(select(_tick.id(salon_id, character_id), seat, sheet)))


async def offer_new(interaction: Interaction, salon: Salon, seat: Seat) -> None:
    """By way of a button, since a form cannot answer a form."""
    view = controls.view(controls.button("Write subprompt", _write.id(salon.id, seat.character.id)))
    await answer(interaction, f"It will be kept in {plain(seat.character.name)}'s vault, and ticked here.", view=view)


async def _ask_for_new(interaction: Interaction, salon: Salon, seat: Seat) -> None:
    await controls.open_form(interaction, seat.character.name, _save_new.id(salon.id, seat.character.id), fields())


@action("subprompts", Role.CAMPAIGN_GM)
async def _tick(interaction: Interaction, salon_id: str, character_id: str) -> None:
    house, salon = referents.salon(interaction, salon_id)
    seat, chosen = referents.seat(salon, character_id), controls.chosen(interaction)
    await (_ask_for_new(interaction, salon, seat) if NEW in chosen else defer(interaction))
    await save_ticks(house, salon, seat, controls.preselected(interaction), chosen)
    if NEW not in chosen:
        await show(interaction, salon.id, seat.character.id)


@action("write-subprompt", Role.CAMPAIGN_GM)
async def _write(interaction: Interaction, salon_id: str, character_id: str) -> None:
    _, salon = referents.salon(interaction, salon_id)
    await _ask_for_new(interaction, salon, referents.seat(salon, character_id))


@action("seat-subprompt-form", Role.CAMPAIGN_GM)
async def _save_new(interaction: Interaction, salon_id: str, character_id: str) -> None:
    await defer(interaction)
    form = controls.filled(interaction)
    async with drafts.handed_back(interaction, form["text"]):
        house, salon = referents.salon(interaction, salon_id)
        character = referents.seat(salon, character_id).character
        written = await subprompts.write(house, character, None, form["title"], form["text"])
        await subprompts.tick(house, salon, character, on=[written.key])
        await show(interaction, salon.id, character.id)
