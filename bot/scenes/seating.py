"""Who is in a scene."""

from typing import Any

from bot.domain.base import name_key
from bot.domain.character import Character, Sheet
from bot.domain.errors import SoireeError
from bot.domain.request import clip
from bot.domain.salon import HOUSE_PROMPT, MAX_SEATS, Salon, Seat, SeatStatus
from bot.prompting import samples
from bot.prompting.brief import fill
from bot.storage import characters, salons

from . import conductor, host
from .house import House
from .wardrobe import green_room

_CHANGES = {
    SeatStatus.ACTIVE: "{name} may speak again.",
    SeatStatus.SILENT: "{name} falls silent.",
    SeatStatus.ABSENT: "{name} steps away.",
    SeatStatus.REMOVED: "{name} leaves the scene.",
}


async def seated(house: House, salon: Salon, name: str) -> Seat:
    character = await house.cast.pick([seat.character for seat in salon.cast], name, "seated here")
    return next(seat for seat in salon.cast if seat.character.id == character.id)


async def seat(
    house: House,
    salon: Salon,
    character: Character,
    *,
    status: SeatStatus | None = None,
    profile: str | None = None,
    prompt: str | None = None,
    talkativeness: float | None = None,
    by: int | None = None,
    courier_id: int | None = None,
) -> Seat:
    """Seat a character, or change its seat. What is not given stays as it is."""
    if character.server_id != salon.server.id:
        raise SoireeError("That character is not in this server's cast.")
    changes: dict[str, Any] = {} if talkativeness is None else {"talkativeness": talkativeness}
    if profile is not None:
        changes["profile"] = house.profiles.get(profile).name
        if salon.unattended and house.profiles.get(profile).by_courier:
            raise SoireeError("Nobody is there to carry packets in an Enclave. Choose a profile with a model.")
    if courier_id is not None:
        changes["courier_id"] = courier_id
    leaving = status in (SeatStatus.ABSENT, SeatStatus.REMOVED)
    # A character with a broken vault can still be sent out.
    sheet = (
        Sheet(name=character.name)
        if leaving and prompt is None and talkativeness is None
        else await house.cast.sheet(character)
    )
    if prompt is not None:
        changes["prompt"] = _prompt_name(sheet, prompt)
    # To choose what the vault says is to follow the vault again.
    for setting, default in (("prompt", prompt_names(sheet)[0]), ("talkativeness", sheet.talkativeness)):
        if changes.get(setting) == default and changes[setting] != HOUSE_PROMPT:
            changes[setting] = None

    hushed = leaving or status == SeatStatus.SILENT
    async with house.overruling(salon.id) if hushed else house.db.transaction() as tx:
        salon = await salons.get(tx, salon.id)
        known = next((each for each in salon.seats if each.character.id == character.id), None)
        before = known or Seat(character=character, status=SeatStatus.REMOVED)
        is_new = before.status == SeatStatus.REMOVED
        if is_new and len(salon.cast) >= MAX_SEATS:
            raise SoireeError(f"A Salon has {MAX_SEATS} seats. Free one with `/salon unseat`.")
        unchanged = SeatStatus.ACTIVE if is_new or not changes else before.status
        if is_new:
            changes = {"courier_id": None, "seated_by": by, "narrates": False} | changes
        elif profile is not None and by:
            changes["seated_by"] = by
        after = before.model_copy(update=changes | {"status": status or unchanged})
        await salons.save_seat(tx, salon.id, after)
        if event := _event(before, after, sheet):
            await host.announce(house, tx, salon.id, event, quoting=await characters.owner_of(tx, character.id))
        if after.present and not before.present:
            await green_room.admit(house, tx, await salons.get(tx, salon.id), {character.id: sheet})
        told = await host.disclose(house, tx, salon.campaign.id)
    await conductor.proceed(house, *{salon.id, *told})
    return after


async def retire(house: House, character: Character) -> None:
    """Take a character out of every scene, and out of the cast."""
    for salon in await salons.seating(house.db, character.id):
        await seat(house, salon, character, status=SeatStatus.REMOVED)
    await house.cast.delete(character)


def prompt_names(sheet: Sheet) -> list[str]:
    return [*(prompt.name for prompt in sheet.prompts), HOUSE_PROMPT, *(sample.name for sample in samples.SAMPLES)]


def _prompt_name(sheet: Sheet, typed: str) -> str:
    names = prompt_names(sheet)
    if name := next((name for name in names if name_key(name) == name_key(typed)), None):
        return name
    if sample := samples.named(typed):
        return sample.name
    own = ", ".join(names[: len(sheet.prompts) + 1])
    raise SoireeError(f"{sheet.name} has no such prompt. Choose one of: {own}, or one from `/prompt list`.")


def _event(before: Seat, after: Seat, sheet: Sheet) -> str | None:
    if after.present and before.status == SeatStatus.REMOVED:
        return f"{sheet.name} joins the scene. {clip(fill(sheet.identity, sheet), 200)}".strip()
    if after.present and not before.present:
        return f"{sheet.name} returns."
    if after.status == before.status or not before.present:
        return None
    return _CHANGES[after.status].format(name=sheet.name)
