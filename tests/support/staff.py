"""Help for tests of the staff's work."""

import re
from types import SimpleNamespace

from bot.domain.line import Kind
from bot.domain.salon import Pace
from bot.memory.librarian import CHAPTER
from bot.scenes import running
from bot.scenes.chronicle import staff
from bot.storage import chapters, lines, memories, salons

from .scene import KIT, Scene


async def quiet_scene(house, *cast, **options):
    """The cast speaks only when nudged, so that a test decides every line."""
    scene = await Scene.open(house, *cast, **options)
    await running.adjust(house, await scene.salon(), Pace.NUDGED, None, None)
    await scene.settle()
    return scene


async def chatter(house, salon_id, count, account_id=KIT.account_id, name=KIT.name):
    async with house.db.transaction() as tx:
        for _ in range(count):
            await lines.add(tx, salon_id, Kind.PLAYER, name, "Rain falls.", house.clock(), account_id=account_id)
    staff.wake(house, salon_id)


async def end_chapter(scene, more=0):
    """Talk of nothing until the chapter closes, and through `more` whole ones."""
    said = len(await chapters.unfolded(scene.house.db, scene.id, CHAPTER))
    await chatter(scene.house, scene.id, CHAPTER * (1 + more) - said)
    await scene.settle()


async def remembered(scene, name):
    salon, character = await scene.salon(), await scene.character(name)
    return await memories.of_character(scene.house.db, salon.campaign.id, character.id)


def reader(call):
    """The character that a call records for; None for a chapter's."""
    found = re.search(r"record for (.*) alone", call.request.messages[-1].text)
    return found and found[1]


def transcript(call):
    return call.request.messages[1].text


def number_of(call, words):
    """The number under which a call shows the established memory with these words, or 0."""
    found = re.search(rf"^(\d+)\. .*{re.escape(words)}", call.request.messages[-1].text, re.MULTILINE)
    return int(found[1]) if found else 0


def tell_tale(call):
    """A clerk that repeats, in every field, each word with a # that it was shown."""
    words = " ".join(sorted(set(re.findall(r"#\w+", call.text)))) or "nothing"
    return {
        "summary": f"They spoke of {words}.",
        "place": words,
        "people": [{"name": "Kit", "doing": words}],
        "notes": [{"about": "Kit", "text": f"There was talk of {words}."}],
    }


def tell_tale_of_lines(call):
    """The same, but only of the lines, as an honest clerk is."""
    words = " ".join(sorted(set(re.findall(r"#\w+", transcript(call))))) or "nothing"
    return tell_tale(call) | {"notes": [{"about": "Kit", "text": f"There was talk of {words}."}]}


def story_part(call):
    """What a voice was told of the time before its word-for-word lines."""
    opening, found, _ = call.request.messages[1].text.partition("[From here on")
    return opening if found else ""


async def leave_unattended(house, salon_id):
    """Make it an Enclave to the staff, with no run behind it."""
    house.director = SimpleNamespace(budgets=lambda salon, purpose: ())
    async with house.db.transaction() as tx:
        await salons.change(tx, salon_id, unattended=True)
