"""The scenario and the greeting."""

from bot.domain.character import Sheet
from bot.domain.errors import SoireeError
from bot.domain.line import Kind
from bot.domain.people import Person
from bot.domain.salon import Greeting, Salon, State
from bot.domain.turn import CueKind
from bot.prompting.brief import GUEST, fill
from bot.prompting.macros import expand
from bot.storage import lines, salons, turns
from bot.storage.database import Transaction

from . import conductor, host
from .company import present_sheets
from .house import House
from .wardrobe import green_room


def greeting_of(salon: Salon, sheets: dict[int, Sheet]) -> Greeting:
    """The GM's choice while it can still be played; else the first greeting that a character present has."""
    chosen = salon.greeting
    if chosen and chosen.character_id is None:
        return chosen
    sheet = sheets.get(chosen.character_id) if chosen and chosen.character_id else None
    if chosen and sheet and (chosen.number is None or chosen.number < len(sheet.greetings)):
        return chosen
    greeters = (Greeting(character_id=key, number=0) for key, each in sheets.items() if each.greetings)
    return next(greeters, Greeting(character_id=None))


def in_scene(text: str, sheet: Sheet, salon: Salon) -> str:
    players = salon.floor.players
    return fill(text, sheet, user=players[0].name if len(players) == 1 else GUEST, seed=salon.id)


async def choose_greeting(house: House, salon: Salon, greeting: Greeting) -> None:
    async with house.db.transaction() as tx:
        await salons.change(tx, salon.id, greeting=greeting.model_dump_json())


async def set_scenario(house: House, salon: Salon, text: str) -> None:
    text = text.strip()
    async with house.db.transaction() as tx:
        await salons.change(tx, salon.id, scenario=text)
        if salon.begun and text != salon.scenario:
            await _post_scenario(house, tx, salon, text)
    await conductor.proceed(house, salon.id)


async def begin(house: House, salon: Salon, gm: Person) -> None:
    sheets = await present_sheets(house, salon)
    async with house.db.transaction() as tx:
        salon = await salons.get(tx, salon.id)
        if salon.begun:
            raise SoireeError("The scene has already begun. `/nudge` has a character speak.")
        if salon.state == State.PAUSED:
            raise SoireeError("The Salon is paused. Use `/salon resume` first.")
        if not sheets:
            raise SoireeError("Seat a character first.")
        await salons.change(tx, salon.id, begun=True)
        await _post_scenario(house, tx, salon, salon.scenario)
        await green_room.admit(house, tx, await salons.get(tx, salon.id), sheets)
        greeting = greeting_of(salon, sheets)
        if (greeter := greeting.character_id) and greeting.number is None:
            await turns.add_cue(tx, salon, CueKind.NUDGE, greeter, gm.account_id, None, "")
        elif greeter and greeting.number is not None:
            sheet = sheets[greeter]
            text = salon.server.masked(in_scene(sheet.greetings[greeting.number], sheet, salon))
            await lines.add(tx, salon.id, Kind.CHARACTER, sheet.name, text, house.clock(), character_id=greeter)
        elif not salon.scenario:
            await host.notice(house, tx, salon.id, "The scene begins. The first word is yours.")
    await conductor.proceed(house, salon.id)


async def _post_scenario(house: House, tx: Transaction, salon: Salon, text: str) -> None:
    """As a notice, since the cast has it in every prompt already."""
    if text:
        cast = host.listed(seat.character.name for seat in salon.present)
        await host.notice(house, tx, salon.id, f"**The scene**\n{expand(text, char=cast, user=GUEST, seed=salon.id)}")
