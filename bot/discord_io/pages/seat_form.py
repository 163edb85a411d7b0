"""The form on which a GM adjusts one seat."""

from collections.abc import Mapping
from typing import Any

from discord import ui

from bot.domain.character import Sheet
from bot.domain.salon import Salon, Seat, SeatStatus
from bot.scenes import seating
from bot.scenes.house import House

from ..answers import Interaction
from ..controls import option, select
from . import subprompt_picker

TALKATIVENESS = {0: "Only when named", 0.2: "Quiet", 0.5: "Ordinary", 0.9: "Talkative"}
STATUSES = {
    SeatStatus.ACTIVE: "Speaks and acts",
    SeatStatus.SILENT: "Acts and listens, but does not speak aloud",
    SeatStatus.ABSENT: "Keeps the seat, and witnesses nothing",
    SeatStatus.REMOVED: "Leaves the scene",
}


async def fields(house: House, seat: Seat) -> dict[str, ui.Item[Any]]:
    sheet = await house.cast.sheet(seat.character)
    now = _as_it_stands(house, seat, sheet)
    levels = {level: f"{level:g}" for level in (sheet.talkativeness, float(now["talkativeness"]))} | TALKATIVENESS
    statuses = (option(each, each, chosen=each == now["status"], note=note) for each, note in STATUSES.items())
    prompts = (option(name, name, chosen=name == now["prompt"]) for name in seating.prompt_names(sheet))
    profiles = (option(name, name, chosen=name == now["profile"]) for name in house.profiles.names)
    talkativeness = (
        option(
            label,
            float(level),
            chosen=level == float(now["talkativeness"]),
            note="As in the character's vault" * (level == sheet.talkativeness),
        )
        for level, label in sorted(levels.items())
    )
    return {
        "Presence": select("status", statuses),
        "System prompt": select("prompt", prompts, optional=True),
        "Subprompts": subprompt_picker.select("subprompts", seat, sheet),
        "Profile": select("profile", profiles, optional=True),
        "Talkativeness": select("talkativeness", talkativeness),
    }


def ticked(interaction: Interaction) -> list[str]:
    """All that is chosen under Subprompts, of which `controls.filled` gives only the first."""
    form: dict[str, Any] = dict(interaction.data or {})
    submitted = {row["component"]["custom_id"]: row["component"] for row in form["components"]}
    return list(submitted.get("subprompts", {}).get("values") or ())


async def save(house: House, salon: Salon, seat: Seat, form: Mapping[str, str]) -> None:
    """Only what was changed, so that the rest goes on following the vault and the operator's default."""
    now = _as_it_stands(house, seat, await house.cast.sheet(seat.character))
    changed = {name: form[name] for name, value in now.items() if form.get(name) and form[name] != value}
    await seating.seat(
        house,
        salon,
        seat.character,
        status=SeatStatus(form["status"]),
        prompt=changed.get("prompt"),
        profile=changed.get("profile"),
        talkativeness=float(changed["talkativeness"]) if "talkativeness" in changed else None,
    )


def _as_it_stands(house: House, seat: Seat, sheet: Sheet) -> dict[str, str]:
    prompts = seating.prompt_names(sheet)
    return {
        "status": seat.status,
        "prompt": seat.prompt if seat.prompt in prompts else prompts[0],
        "profile": seat.profile or house.profiles.get(None).name,
        "talkativeness": str(float(sheet.talkativeness if seat.talkativeness is None else seat.talkativeness)),
    }
