"""Asking a model what a character would wear. It is shown no line of the story."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Any

import json_repair

from bot.domain.closet import Attire, Closet
from bot.domain.errors import SoireeError
from bot.domain.figure import Figure
from bot.domain.request import Message, Request, clip
from bot.domain.salon import Salon, Seat
from bot.domain.wardrobe import MOST_ITEMS, Item
from bot.llm.cleaning import strip_reasoning
from bot.llm.profiles import Profile
from bot.llm.retries import with_or_without
from bot.prompting import limits
from bot.prompting.brief import fill
from bot.prompting.wording import render

from ..house import House

ANSWER_TOKENS = 300
DESCRIPTION_TOKENS = 60
_SCHEMA = {
    "type": "object",
    "properties": {"wear": {"type": "array", "items": {"type": "string"}}},
    "required": ["wear"],
    "additionalProperties": False,
}


def profiles_for(house: House, seat: Seat | None) -> list[Profile]:
    """The staff's cheap model, else the seat's own. None for a Courier's seat."""
    try:
        own = house.profiles.chain(seat.profile) if seat else []
    except SoireeError:
        return []
    if not own or own[0].by_courier:
        return []
    chain = house.profiles.chain(house.profiles.utility.name) if house.profiles.utility else own
    return [profile for profile in chain if not profile.by_courier]


async def choose(house: House, salon: Salon, figure: Figure) -> Attire:
    seat, sheet = salon.seat_of(figure.character_id), figure.sheet
    if not (seat and (profiles := profiles_for(house, seat))):
        raise SoireeError("The seat has no model.")
    about = {
        "Who they are": "\n\n".join(filter(None, (sheet.identity, sheet.personality or sheet.description))),
        "The setting": salon.campaign.instructions,
        "The table's limits": limits.of_table(salon),
        "The scene": salon.scenario or next((each.text for each in sheet.scenarios), ""),
        "Their instructions for this scene": "\n\n".join(each.text for each in seat.ticked(sheet)),
        "How they dress, in instructions addressed to them": sheet.wardrobe.habits.instructions,
    }
    about = {heading: fill(text, sheet, seed=salon.id) for heading, text in about.items()}
    ask = partial(house.models.ask, profiles, bill=house.bill(salon, "green room", figure.character_id))
    answer = await with_or_without(_SCHEMA, lambda schema: ask(partial(_compose, figure, about, schema)))
    attire = figure.closet.together(await asyncio.to_thread(read_choice, answer.completion.text, figure.closet))
    if answer.completion.cut_off or not attire:
        raise SoireeError("The model named no whole outfit from the wardrobe.")
    return attire


def _compose(
    figure: Figure, about: dict[str, str], schema: dict[str, Any] | None, profile: Profile, context: int
) -> Request:
    closet, room = figure.closet, context // 3
    each = min(DESCRIPTION_TOKENS, room // 2 // len(closet.wearable))

    def entry(item: Item) -> dict[str, Any]:
        pieces = "; ".join(piece.title for piece in closet.garments(item)) if item.components else ""
        text = " ".join(f"{pieces} {fill(item.description, figure.sheet)}".split())
        return item.model_dump() | {"slots": closet.slots(item), "text": clip(text, each) if each > 8 else ""}

    text = render(
        "green_room",
        name=figure.sheet.name,
        about=[(heading, clip(text, min(room // len(about), 1500))) for heading, text in about.items()],
        items=map(entry, closet.wearable),
    )
    answer_tokens = min(ANSWER_TOKENS + profile.reasoning_tokens, context // 2)
    return Request(messages=(Message(role="user", text=text),), max_tokens=answer_tokens, json_schema=schema)


def read_choice(text: str, closet: Closet) -> list[Item]:
    """The titles anywhere in its JSON, since small models also answer slot by slot. Others are passed over."""
    found: list[Item] = []
    with suppress(ValueError, RecursionError):
        for title in _texts(json_repair.loads(strip_reasoning(text)))[:MOST_ITEMS]:
            with suppress(SoireeError):
                found += closet.named(title)
    return found


def _texts(value: object) -> list[str]:
    if isinstance(value, dict):
        return _texts(value.get("wear", list(value.values())))
    if isinstance(value, list):
        return [text for each in value for text in _texts(each)]
    return [value] if isinstance(value, str) else []
