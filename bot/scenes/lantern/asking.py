"""Asking for a picture, and choosing which are made unasked."""

from typing import Any

from bot.characters.writings import one_line
from bot.domain.character import Character
from bot.domain.confidence import Speech
from bot.domain.errors import SoireeError
from bot.domain.line import TABLE
from bot.domain.painting import LONGEST_STYLE, LONGEST_SUBJECT, Depiction, Genre, Lantern
from bot.domain.people import Person
from bot.domain.salon import Salon, State
from bot.storage import paintings, salons, views
from bot.storage.database import Transaction

from .. import backstage
from ..house import House
from . import easel, noticing, provenance, sitters, working

MOST_WAITING = 5
LINES_BETWEEN = 10
"""Said aloud between one picture that the cast asks for and the next, since a model may take to the tool."""


def subject_of(salon: Salon, text: str) -> str:
    return salon.server.masked(one_line(text))[:LONGEST_SUBJECT]


async def picture(house: House, salon: Salon, gm: Person, subject: str) -> None:
    drawn_from = await provenance.speakers(house.db, salon)
    await _commission(house, salon, gm, Genre.PICTURE, subject_of(salon, subject), drawn_from=drawn_from)


async def portrait(house: House, salon: Salon, gm: Person, character: Character) -> None:
    """Anew, in place of one that did not please."""
    easel.profile(house)
    if not salon.lantern.portraits:
        raise SoireeError("Portraits are off in this Salon. `/picture settings` turns them on.")
    if not (sitter := (await sitters.of_cast(house, salon)).get(character.id)):
        raise SoireeError(f"{character.name} is not in the scene, or only narrates it.")
    if not (sitter.looks or sitter.clothes):
        raise SoireeError(f"Nothing says how {character.name} looks. Add an appearance with `/character edit`.")
    subject, motif = noticing.likeness(salon, sitter)
    await _commission(house, salon, gm, Genre.PORTRAIT, subject, character_id=character.id, motif=motif)


async def check(house: House, salon: Salon, subject: str) -> None:
    """What a person can be told at once."""
    easel.profile(house)
    _check_attended(salon)
    if salon.state != State.OPEN:
        raise SoireeError("The Salon is paused. Use `/salon resume` first.")
    easel.check_limits(salon, subject)
    await house.delivery.gallery.check(salon.place)
    if sum(each.account_id is not None for each in await paintings.due(house.db, salon.id)) >= MOST_WAITING:
        raise SoireeError(f"{MOST_WAITING} pictures are on their way already. Ask again when one has come.")


async def _commission(house: House, salon: Salon, gm: Person, genre: Genre, subject: str, **details: Any) -> None:
    await check(house, salon, subject if genre == Genre.PICTURE else "")
    async with house.db.transaction() as tx:
        await paintings.add(tx, salon, genre, subject, house.clock(), account_id=gm.account_id, **details)
    working.wake(house, salon.id)


def _check_attended(salon: Salon) -> None:
    if salon.unattended:
        raise SoireeError("In an Enclave a picture is made only when a character asks for one.")


async def adjust(
    house: House,
    salon: Salon,
    backgrounds: bool | None = None,
    portraits: bool | None = None,
    style: str | None = None,
    tell_cast: bool | None = None,
) -> Lantern:
    """What is None stays as it is. Whatever failed is tried again."""
    if backgrounds or portraits:
        easel.profile(house)
        _check_attended(salon)
    style = style and subject_of(salon, style)[:LONGEST_STYLE]
    changes = {"backgrounds": backgrounds, "portraits": portraits, "style": style, "tell_cast": tell_cast}
    async with house.db.transaction() as tx:
        before = (await salons.get(tx, salon.id)).lantern
        lantern = before.model_copy(update={name: value for name, value in changes.items() if value is not None})
        await salons.change(tx, salon.id, lantern=lantern.model_dump_json())
        await paintings.start_afresh(tx, salon.id)
    working.wake(house, salon.id)
    return lantern


async def is_too_soon(house: House, salon: Salon) -> bool:
    """By public lines alone, so that no whisper moves it."""
    last = await paintings.last_by_cast(house.db, salon.id)
    if last is None:
        return False
    return len(await views.latest(house.db, TABLE, salon.id, LINES_BETWEEN, after=last.after_line)) < LINES_BETWEEN


async def record(house: House, tx: Transaction, salon: Salon, speech: Speech, wish: Depiction) -> None:
    """With the reply that asked. The Salon's worker then finds it due."""
    if wish.indiscreet:
        await backstage.tell(house, tx, salon, "A character's picture was not made: it would give a whisper away.")
        return
    line_id = await paintings.line_of(tx, salon.id, speech.turn_id)
    by = {"character_id": speech.speaker.character_id, "line_id": line_id, "account_id": wish.account_id}
    await paintings.add(
        tx, salon, Genre.PICTURE, wish.subject, house.clock(), await provenance.speakers(tx, salon), **by
    )
