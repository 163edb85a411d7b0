"""Changing what a character has said, and taking the story back."""

from collections.abc import Mapping

from bot.domain.errors import SoireeError
from bot.domain.line import GAME_MASTER, TABLE, Kind, Line, Post
from bot.domain.people import Person
from bot.domain.salon import Salon
from bot.storage import confidences, dispatches, informs, lines, messages, paintings, salons, turns, views
from bot.storage.database import Reader, Transaction
from bot.turns import floor as floors

from . import conductor, cues, host
from .delivery import PART
from .house import House
from .parts import rejoin, split_text

LONGEST_REWIND = 100


async def line_at(house: House, salon: Salon, message_id: int) -> Line:
    shown = await messages.find(house.db, message_id)
    if shown and (line := await views.line(house.db, TABLE, salon.id, shown.line_id)):
        return line
    raise SoireeError("That message is not a line of this Salon's story.")


async def character_line(house: House, salon: Salon, message_id: int | None) -> Line:
    """The line that a message shows; with no message, the latest that a character said."""
    if message_id is None:
        recent = await views.latest(house.db, TABLE, salon.id, LONGEST_REWIND)
        if line := next((line for line in reversed(recent) if line.kind == Kind.CHARACTER), None):
            return line
        raise SoireeError("No character has spoken lately. Give the link of the message that you mean.")
    line = await line_at(house, salon, message_id)
    if line.kind != Kind.CHARACTER:
        raise SoireeError("That works on a character's line. Players edit or delete their own messages as usual.")
    return line


async def line_meant(house: House, salon: Salon, message_id: int | None) -> Line:
    """Anyone's; with no message, the latest that a character said."""
    return await (character_line(house, salon, None) if message_id is None else line_at(house, salon, message_id))


async def part_at(db: Reader, line: Line, message_id: int) -> str:
    """What one of a line's messages says."""
    parts = zip(await messages.of_line(db, line.id), split_text(line.text, PART), strict=False)
    return next((part for each, part in parts if each == message_id), "")


async def with_parts(db: Reader, line: Line, changes: Mapping[int, str | None]) -> str:
    """The line's text once some of its messages say something else, or are gone."""
    by_place = {
        place: changes[each] for place, each in enumerate(await messages.of_line(db, line.id)) if each in changes
    }
    parts = [by_place.get(place, part) for place, part in enumerate(split_text(line.text, PART))]
    return rejoin(line.text, parts, PART)


async def edit(house: House, salon: Salon, message_id: int, text: str) -> None:
    line = await character_line(house, salon, message_id)
    whole = await with_parts(house.db, line, {message_id: salon.server.masked(cues.check_words(text))})
    async with house.overruling(salon.id) as tx:
        await _reword(tx, line, whole, line.turn_id)
        # Otherwise a player could bring back what a GM had taken out.
        if line.turn_id:
            await turns.disown(tx, line.turn_id)
    await conductor.proceed(house, salon.id)


async def restore(house: House, salon: Salon, person: Person, line: Line, number: int | None) -> tuple[int, int]:
    """Go to a version, by default the one before. Gives its number, and how many there are."""
    await cues.check_answers(house, salon, person, line)
    versions = await views.versions(house.db, TABLE, salon.id, line.id)
    if len(versions) < 2:
        raise SoireeError("That line has only one version.")
    if number is None:
        number = [text for text, _ in versions].index(line.text) or len(versions)
    if not 1 <= number <= len(versions):
        raise SoireeError(f"That line has versions 1 to {len(versions)}.")
    async with house.overruling(salon.id) as tx:
        await _reword(tx, line, *versions[number - 1])
    await conductor.proceed(house, salon.id)
    return number, len(versions)


async def _reword(tx: Transaction, line: Line, text: str, turn_id: int | None) -> None:
    if not await views.line(tx, TABLE, line.salon_id, line.id):
        raise SoireeError("That line has just been deleted.")
    await lines.revise(tx, line.id, text, turn_id)
    await turns.drop_cues_for(tx, line.id)


async def strike(house: House, salon: Salon, line: Line) -> bool:
    """Gives whether its messages could be removed too."""
    async with house.overruling(salon.id) as tx:
        await lines.strike(tx, line.id)
    await conductor.proceed(house, salon.id)
    return await _remove_messages(house, salon, [line])


async def to_rewind(house: House, salon: Salon, count: int, keep_message_id: int | None) -> list[Line]:
    """The latest lines, or all after a message."""
    if keep_message_id is None:
        undone = (await _rewindable(house, salon))[-count:]
    else:
        undone = await _rewindable(house, salon, after=(await line_at(house, salon, keep_message_id)).id)
    if not undone:
        raise SoireeError("There is nothing to undo.")
    if len(undone) > LONGEST_REWIND:
        raise SoireeError(f"A rewind undoes at most {LONGEST_REWIND} lines. Go back in steps.")
    return undone


async def _rewindable(house: House, salon: Salon, *, after: int = 0, through: int = views.LATEST) -> list[Line]:
    """Arrivals and departures stay, since the seats do."""
    span = await views.latest(house.db, TABLE, salon.id, 2 * LONGEST_REWIND, after=after, through=through)
    return [line for line in span if not line.is_movement]


async def rewind(house: House, salon: Salon, first_id: int, last_id: int) -> None:
    async with house.overruling(salon.id) as tx:
        undone = await _rewindable(house, salon, after=first_id - 1, through=last_id)
        if not undone:
            raise SoireeError("Those lines are already gone.")
        await _take_back(tx, undone)
        floor = floors.start_afresh((await salons.get(tx, salon.id)).floor)
        await salons.change(tx, salon.id, floor=floor.model_dump_json())
        await turns.drop_cues(tx, salon.id)
        await dispatches.remove_public(tx, salon.id)
        count = "The last line is" if len(undone) == 1 else f"The last {len(undone)} lines are"
        await host.notice(house, tx, salon.id, f"The story is rewound. {count} undone, even if still in view.")
    await conductor.proceed(house, salon.id)
    await _remove_messages(house, salon, undone)


async def _take_back(tx: Transaction, undone: list[Line]) -> None:
    """With all that was said in private meanwhile. Informs and letters that were used up are owed again."""
    first = undone[0]
    await paintings.withdraw_since(tx, first.salon_id, first.id)
    since = await confidences.in_salon(tx, GAME_MASTER, first.salon_id, after=first.id)
    for line_id in (*await confidences.came_with(tx, first.id), *(line.id for line in since)):
        await lines.strike(tx, line_id)
        await confidences.mark_unread(tx, line_id)
    for line in undone:
        await lines.strike(tx, line.id)
        if line.turn_id:
            await informs.owe_again(tx, line.turn_id)


async def _remove_messages(house: House, salon: Salon, struck: list[Line]) -> bool:
    """Players' own messages. The outbox sees to ours."""
    for line in struck:
        if line.kind == Kind.PLAYER and not await remove_messages_of(house, salon, line.id):
            return False
    return True


async def remove_messages_of(house: House, salon: Salon, line_id: int) -> bool:
    posts = (Post(message_id=each, ours=False) for each in await messages.of_line(house.db, line_id))
    return all([await house.delivery.delete(salon.place, post) for post in posts])
