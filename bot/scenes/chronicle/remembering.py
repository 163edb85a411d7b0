"""A GM's hand on memories and on the state of the scene."""

from bot.domain.asides import defuse
from bot.domain.character import Character
from bot.domain.errors import SoireeError
from bot.domain.line import HOST, TABLE, Kind
from bot.domain.memory import Memory, Nature
from bot.domain.prose import is_blank
from bot.domain.request import estimate_tokens
from bot.domain.salon import Salon
from bot.domain.story import MOST_PEOPLE, Detail, Scene
from bot.domain.story_time import typed_moment
from bot.prompting.recollection import PINNED_TOKENS
from bot.storage import borrowings, chapters, lines, memories, ticks

from .. import conductor
from ..house import House
from ..story import backstory, story_time
from . import backlog, staff

MANUAL_IMPORTANCE = 0.8
REFRESH_PATIENCE = 120


def _one_line(text: str) -> str:
    return defuse(" ".join(text.split()))


def _wording(text: str) -> str:
    if is_blank(text):
        raise SoireeError("A memory needs some words. To remove one, use `/memory delete`.")
    return _one_line(text)


async def find(house: House, salon: Salon, typed: str, character: Character | None = None) -> Memory:
    number = typed.strip().removeprefix("#")
    if number.isdecimal() and len(number) < 19:
        memory = await memories.get(house.db, salon.server.id, salon.campaign.id, int(number))
        if memory and (character is None or memory.character_id == character.id):
            return memory
    raise SoireeError("There is no such memory here. Pick one from the list, or type its number from `/memory list`.")


async def add(house: House, salon: Salon, character: Character, text: str, *, only_here: bool, pinned: bool) -> bool:
    """Gives whether it follows the character. None does from an age-restricted campaign."""
    follows = not (only_here or salon.campaign.age_restricted)
    async with house.db.transaction() as tx:
        if await memories.worded(tx, salon.campaign.id, character.id, _wording(text)):
            raise SoireeError(f"{character.name} already remembers that.")
        await memories.add(
            tx,
            server_id=salon.server.id,
            character_id=character.id,
            campaign_id=None if follows else salon.campaign.id,
            about=character.name,
            nature=Nature.FACT,
            text=_wording(text),
            importance=MANUAL_IMPORTANCE,
            pinned=pinned,
            noted_at=house.clock().timestamp(),
        )
    staff.wake(house, salon.id)
    return follows


async def reword(house: House, salon: Salon, memory: Memory, text: str) -> None:
    """It is the GM's from now on, so no reading replaces it. It stays in the campaign that it came from."""
    if memory.campaign_id is None and salon.campaign.age_restricted:
        raise SoireeError(
            "That memory follows the character into all-ages campaigns. Edit it in one of those, or add another here."
        )
    async with house.db.transaction() as tx:
        await memories.change(tx, memory.id, text=_wording(text), stated_limit="", reading_id=None)
        await borrowings.clear(tx, memory.id)
    staff.wake(house, salon.id)


async def pin(house: House, memory: Memory, *, pinned: bool) -> None:
    async with house.db.transaction() as tx:
        await memories.change(tx, memory.id, pinned=pinned)


async def pins_fit(house: House, salon: Salon, character_id: int) -> bool:
    known = await memories.pinned(house.db, salon.campaign.id, character_id)
    return sum(estimate_tokens(memory.text) for memory in known) <= PINNED_TOKENS


async def forget(house: House, salon: Salon, memory: Memory) -> None:
    async with house.overruling(salon.id) as tx:
        await memories.delete(tx, memory.id)


async def scene_state(house: House, salon: Salon) -> Scene:
    return await backstory.on_the_clock(house.db, salon, (await backstory.story(house.db, TABLE, salon)).scene)


async def refresh(house: House, salon: Salon) -> bool:
    """Close a chapter now. Gives whether all is up to date."""
    backlog.staff_profile(house)
    await house.librarian.close_chapters(salon.id, even_a_short_one=True)
    staff.wake(house, salon.id)
    return not [left async for left in backlog.progress(house, salon, REFRESH_PATIENCE)][-1]


async def correct(house: House, salon: Salon, place: str, time: str, people: str) -> None:
    """The Host says it, so the cast reads it in its place among the lines, and the next chapter does too."""
    place, time = _one_line(place), _one_line(time)
    rows = (row.replace("：", ":").partition(":") for row in people.splitlines() if not is_blank(row))
    doings = {_one_line(name): _one_line(doing) or "present" for name, _, doing in rows if not is_blank(name)}
    if len(doings) > MOST_PEOPLE:
        raise SoireeError(f"The scene's state holds {MOST_PEOPLE} people. Leave out those who matter least.")
    told = [f"{label} — {text}" for label, text in (("Place", place), ("Time", time), *doings.items()) if text]
    if not told:
        raise SoireeError("Fill in the place, the time or who is there.")
    now = await story_time.now(house.db, salon)
    moment = typed_moment(time, now) if now and time else None
    async with house.overruling(salon.id) as tx:
        line_id = await lines.add(tx, salon.id, Kind.HOST, HOST, f"As things stand: {'; '.join(told)}.", house.clock())
        assert line_id, "only a player's message can be a line already"
        people_now = {name: Detail(text=doing, as_of=line_id) for name, doing in doings.items()}
        where, when = Detail(text=place, as_of=line_id), Detail(text=time, as_of=line_id)
        await chapters.correct(tx, line_id, Scene(place=where, time=when, people=people_now, since=line_id))
        if moment:
            await ticks.add_setting(tx, line_id, moment)
    await conductor.proceed(house, salon.id)
