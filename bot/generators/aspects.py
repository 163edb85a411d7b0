"""The parts of a character that generators write, grouped by the call that writes them."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from bot.characters import editing
from bot.domain.character import Character
from bot.scenes.house import House

from . import clothes

WARDROBE, MEMORIES, EXTERNAL = "wardrobe", "memories", "external_prompt"
LABELS = {**editing.FIELDS, WARDROBE: "Wardrobe", MEMORIES: "Memories (one to a line)", EXTERNAL: "The prompt"}
MAY_BE_EMPTY = {"title", "aliases", "pronouns", WARDROBE, MEMORIES}
NAMES = {"name", "title", "aliases", "pronouns"}
NOT_PROSE = {*NAMES, WARDROBE}
PUBLIC = {"identity", "scenario", "greeting"}
"""Others than the character itself get to read these."""
SPEECH = {"example_dialogues", "greeting"}


class Aspect(NamedTuple):
    label: str
    fields: tuple[str, ...]
    tokens: int


ASPECTS = (
    Aspect(
        "Who they are",
        ("name", "pronouns", "aliases", "title", "identity", "description", "personality", "manifesto"),
        1800,
    ),
    Aspect("Looks", ("appearance", WARDROBE), 900),
    Aspect("Voice", ("example_dialogues",), 1000),
    Aspect("Opening scene", ("scenario", "greeting"), 900),
    Aspect("System prompt", ("prompt",), 1400),
    Aspect("Memories", (MEMORIES,), 700),
)
FIELDS = tuple(field for aspect in ASPECTS for field in aspect.fields)


async def card_of(house: House, character: Character) -> dict[str, str]:
    """What its vault says now, by field."""
    return await asyncio.to_thread(_read, house.cast.folder(character))


def _read(folder: Path) -> dict[str, str]:
    card = {field: editing.read_field(folder, field) for field in FIELDS if field in editing.FIELDS}
    return card | {WARDROBE: clothes.written(clothes.owned(folder))}


def as_material(card: Mapping[str, str]) -> str:
    return "\n\n".join(f"## {field}\n{text}" for field, text in card.items() if text)
