"""The private panel on which a GM sets a scene up."""

from typing import Any

import discord
from discord import ui

from bot.domain.character import Character, Sheet
from bot.domain.errors import SoireeError
from bot.domain.people import Scenario
from bot.domain.salon import Greeting, Salon, SeatStatus
from bot.scenes import beginning, company, seating
from bot.scenes.host import listed, plain
from bot.scenes.house import House
from bot.scenes.roles import Role
from bot.storage import campaigns, salons

from .. import channels, controls, referents
from ..answers import Interaction, defer, redraw, shortened
from ..controls import MAX_OPTIONS, TEXT_BOX, action, option, select
from ..visits import Visit
from . import reports, seat_form, subprompt_picker

_NO_SCENARIO = "none chosen. The characters go by their own, if they agree on one."
_SHARED = "campaign"


async def show(interaction: Interaction, salon_id: int, heading: str = "") -> None:
    house = Visit.of(interaction).house
    salon = await salons.get(house.db, salon_id)
    sheets = await company.present_sheets(house, salon)
    items: list[ui.Item[Any]] = []
    if offered := await _offered(house, salon):
        options = (option(each.name, each.id, chosen=bool(salon.seat_of(each.id))) for each in offered)
        items.append(select(_recast.id(salon.id), options, "Choose the cast", many=True))
    if salon.cast:
        options = (option(seat.character.name, seat.character.id, note=seat.status) for seat in salon.cast)
        items.append(select(_adjust.id(salon.id), options, "Adjust a seat: prompt, profile, presence"))
    shared = await campaigns.scenarios(house.db, salon.campaign.id)
    if scenarios := _scenarios(salon, shared, sheets):
        hint = f"Take a scenario from {'the campaign or ' * bool(shared)}a character"
        items.append(select(_pick_scenario.id(salon.id), scenarios, hint))
    if sheets and not salon.begun:
        items.append(select(_pick_greeting.id(salon.id), _greetings(salon, sheets), "Choose the greeting"))
    items.append(controls.button("Write scenario", _write_scenario.id(salon.id)))
    if not salon.begun:
        items.append(controls.button("Begin", _begin.id(salon.id), discord.ButtonStyle.primary))
    lines = [
        heading,
        *reports.hindrances(channels.salon_channel(interaction)),
        f"**Cast:** {shortened(listed(plain(seat.character.name) for seat in salon.cast), 700)}",
        f"**Scenario:** {shortened(salon.scenario, 500) or _NO_SCENARIO}",
        "-# The cast answers as soon as it is seated. Adjust a seat to tick its subprompts. `/salon seat` reaches any "
        "character, and `/salon panel` brings this back.",
    ]
    await redraw(interaction, "\n".join(filter(None, lines)), view=controls.view(*items))


async def ask_for_scenario(interaction: Interaction, salon: Salon) -> None:
    if len(salon.scenario) > TEXT_BOX:
        raise SoireeError("The scenario is too long for a form. Give a new one with `/salon scenario text`.")
    fields: dict[str, ui.Item[Any]] = {
        "Everyone here, cast and players, is told": controls.text_box("text", salon.scenario)
    }
    await controls.open_form(interaction, "Scenario", _save_scenario.id(salon.id), fields)


async def _offered(house: House, salon: Salon) -> list[Character]:
    cast, _ = await house.cast.survey(salon.server.id)
    return sorted(cast, key=lambda character: not salon.seat_of(character.id))


def _scenarios(salon: Salon, shared: list[Scenario], sheets: dict[int, Sheet]) -> list[discord.SelectOption]:
    by_text = {
        each.text: option(each.name, f"{_SHARED}:{each.id}", chosen=each.text == salon.scenario, note=each.text)
        for each in shared
    }
    for character_id, sheet in sheets.items():
        for number, scenario in enumerate(sheet.scenarios):
            text = beginning.in_scene(scenario.text, sheet, salon)
            label, value = f"{sheet.name}: {scenario.name}", f"{character_id}:{number}"
            by_text.setdefault(text, option(label, value, chosen=text == salon.scenario, note=text))
    return list(by_text.values())


def _greetings(salon: Salon, sheets: dict[int, Sheet]) -> list[discord.SelectOption]:
    current = beginning.greeting_of(salon, sheets)
    choices = [("Nobody greets", Greeting(character_id=None), "")]
    for character_id, sheet in sheets.items():
        choices.append((f"{sheet.name} improvises", Greeting(character_id=character_id), "Written by the model"))
        for number, text in enumerate(sheet.greetings[:MAX_OPTIONS]):
            label = f"{sheet.name} greets" + f" ({number + 1})" * bool(number)
            choices.append((label, Greeting(character_id=character_id, number=number), text))
    # Everyone's first greeting comes before anyone's second, in case they do not all fit.
    choices.sort(key=lambda choice: (choice[1] != current, choice[1].number or 0))
    return [
        option(
            label,
            greeting.model_dump_json(),
            chosen=greeting == current,
            note=beginning.in_scene(note, sheets[greeting.character_id], salon) if greeting.character_id else "",
        )
        for label, greeting, note in choices[:MAX_OPTIONS]
    ]


@action("cast", Role.CAMPAIGN_GM)
async def _recast(interaction: Interaction, salon_id: str) -> None:
    house, salon = referents.salon(interaction, salon_id)
    await defer(interaction)
    # Only what this panel showed as ticked can be unticked, so a stale panel removes nobody by accident.
    ticked, chosen = controls.preselected(interaction), controls.chosen(interaction)
    for character_id in ticked:
        if character_id not in chosen and (seat := salon.seat_of(int(character_id))):
            await seating.seat(house, salon, seat.character, status=SeatStatus.REMOVED)
    for character_id in chosen:
        if character_id not in ticked and not salon.seat_of(int(character_id)):
            await seating.seat(
                house, salon, await referents.character(interaction, character_id), by=interaction.user.id
            )
    await show(interaction, salon.id)


@action("seat", Role.CAMPAIGN_GM)
async def _adjust(interaction: Interaction, salon_id: str) -> None:
    house, salon = referents.salon(interaction, salon_id)
    seat = referents.seat(salon, controls.chosen(interaction)[0])
    fields = await seat_form.fields(house, seat)
    await controls.open_form(interaction, seat.character.name, _save_seat.id(salon.id, seat.character.id), fields)


@action("seat-form", Role.CAMPAIGN_GM)
async def _save_seat(interaction: Interaction, salon_id: str, character_id: str) -> None:
    house, salon = referents.salon(interaction, salon_id)
    await defer(interaction)
    seat, ticked = referents.seat(salon, character_id), seat_form.ticked(interaction)
    await subprompt_picker.save_ticks(house, salon, seat, seat.subprompts, ticked)
    await seat_form.save(house, salon, seat, controls.filled(interaction))
    await show(interaction, salon.id)
    if subprompt_picker.NEW in ticked:
        await subprompt_picker.offer_new(interaction, salon, seat)


@action("scenario", Role.CAMPAIGN_GM)
async def _pick_scenario(interaction: Interaction, salon_id: str) -> None:
    house, salon = referents.salon(interaction, salon_id)
    await defer(interaction)
    owner, number = controls.chosen(interaction)[0].split(":")
    if owner == _SHARED:
        texts = {each.id: each.text for each in await campaigns.scenarios(house.db, salon.campaign.id)}
    else:
        sheet = await house.cast.sheet(await referents.character(interaction, owner))
        texts = dict(enumerate(beginning.in_scene(each.text, sheet, salon) for each in sheet.scenarios))
    if int(number) not in texts:
        raise SoireeError("That scenario has been deleted. Use `/salon panel` again.")
    await beginning.set_scenario(house, salon, texts[int(number)])
    await show(interaction, salon.id)


@action("write-scenario", Role.CAMPAIGN_GM)
async def _write_scenario(interaction: Interaction, salon_id: str) -> None:
    await ask_for_scenario(interaction, referents.salon(interaction, salon_id)[1])


@action("scenario-form", Role.CAMPAIGN_GM)
async def _save_scenario(interaction: Interaction, salon_id: str) -> None:
    house, salon = referents.salon(interaction, salon_id)
    await defer(interaction)
    await beginning.set_scenario(house, salon, controls.filled(interaction)["text"])
    await show(interaction, salon.id)


@action("greeting", Role.CAMPAIGN_GM)
async def _pick_greeting(interaction: Interaction, salon_id: str) -> None:
    house, salon = referents.salon(interaction, salon_id)
    await defer(interaction)
    await beginning.choose_greeting(house, salon, Greeting.model_validate_json(controls.chosen(interaction)[0]))
    await show(interaction, salon.id)


@action("begin", Role.CAMPAIGN_GM)
async def _begin(interaction: Interaction, salon_id: str) -> None:
    house, salon = referents.salon(interaction, salon_id)
    await defer(interaction)
    await beginning.begin(house, salon, Visit.of(interaction).person)
    await show(interaction, salon.id, "The scene has begun.")
