"""Backgrounds for new places and portraits for new outfits, in a Salon that has them on."""

from collections.abc import Collection

from bot.domain.base import name_key
from bot.domain.line import TABLE
from bot.domain.painting import Genre, Progress, face_key
from bot.domain.prose import digest
from bot.domain.salon import Salon, State
from bot.storage import paintings

from ..house import House
from ..story import backstory
from ..wardrobe.changing import is_under_way
from . import composing, provenance, sitters
from .sitters import Sitter


def likeness(salon: Salon, sitter: Sitter) -> tuple[str, str]:
    """What a portrait shows, and its motif."""
    subject = composing.portrait(sitter)
    return subject, digest(repr((sitter.looks, sitter.clothes, salon.lantern.style, salon.mature)) + sitter.name)


async def look(house: House, salon: Salon) -> bool:
    """Gives whether anything was found wanting."""
    wanted = False
    if salon.lantern.backgrounds:
        wanted |= await _at_the_place(house, salon)
    if salon.lantern.portraits:
        wanted |= await _at_the_cast(house, salon)
    else:
        house.faces.pop(salon.id, None)
    return wanted


async def _at_the_place(house: House, salon: Salon) -> bool:
    scene = (await backstory.story(house.db, TABLE, salon)).scene
    place = composing.setting(salon, scene)
    motif = digest(name_key(scene.place.text or salon.scenario))
    if not place or await paintings.of_motif(house.db, salon.id, motif, house.clock()):
        return False
    time = (await backstory.on_the_clock(house.db, salon, scene)).time.text
    drawn_from = await provenance.behind(house.db, salon, scene.place, scene.time)
    return await _want(house, salon, Genre.BACKGROUND, composing.background(place, time), motif, drawn_from=drawn_from)


async def _at_the_cast(house: House, salon: Salon) -> bool:
    """A character keeps its last face until the new one is there."""
    faces, wanted = house.faces.setdefault(salon.id, {}), False
    for character_id, sitter in (await sitters.of_cast(house, salon)).items():
        if sitter.is_choosing:
            continue
        subject, motif = likeness(salon, sitter)
        known = await paintings.of_motif(house.db, salon.id, motif, house.clock())
        if known and known.progress == Progress.POSTED:
            faces[character_id] = face_key(known.id)
        elif known.progress == Progress.FAILED if known else sitter.has_own_portrait:
            faces.pop(character_id, None)
        elif not known and (sitter.looks or sitter.clothes):
            wanted |= await _want(house, salon, Genre.PORTRAIT, subject, motif, character_id)
    return wanted


async def _want(
    house: House,
    salon: Salon,
    genre: Genre,
    subject: str,
    motif: str,
    character_id: int | None = None,
    drawn_from: Collection[int] = (),
) -> bool:
    if not house.profiles.image or salon.unattended or salon.state != State.OPEN or not is_under_way(salon):
        return False
    async with house.db.transaction() as tx:
        # One that has not been begun is out of date, and need not be paid for.
        await paintings.drop_unasked(tx, salon.id, genre, character_id)
        await paintings.add(
            tx, salon, genre, subject, house.clock(), drawn_from, motif=motif, character_id=character_id
        )
    return True
