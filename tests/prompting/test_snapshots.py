"""Whole prompts. After a change of wording that you meant, run pytest with `--snapshot-update` and read the diff."""

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from bot.prompting.assembly import as_text, compose
from bot.scenes import beginning, briefing, campaigns, company
from bot.scenes.instructions import subprompts
from tests.support.confidences import inform
from tests.support.scene import KIT, Scene


class AsText(SingleFileSnapshotExtension):
    _write_mode = WriteMode.TEXT
    file_extension = "txt"


@pytest.fixture
def pinned(snapshot):
    return snapshot.use_extension(AsText)


@pytest.fixture
async def scene(house):
    scene = await Scene.open(house)
    await scene.character("Mira", identity="A lock keeper.", personality="You collect spoons.", pronouns="she/her")
    await scene.character("Bram", identity="A ferryman.", prompt="You are {{char}}. Be gruff with {{user}}.")
    for name in ("Mira", "Bram"):
        await scene.seat(name)
    await scene.do(campaigns.instruct, "A canal town in winter.")
    await scene.do(beginning.set_scenario, "The lock has frozen shut.")
    return scene


async def test_first_responder(scene, pinned):
    await scene.say(KIT, "*I light the lamp.* Mira, Bram, come and look.")

    assert as_text(scene.model.voice_calls("Mira")[0].request) == pinned


async def test_chained_turn(scene, pinned):
    scene.model.says("*She feels her way along the wall.* Where are you?")

    await scene.say(KIT, "*I light the lamp.* Mira, Bram, come and look.")

    assert as_text(scene.model.voice_calls("Bram")[0].request) == pinned


async def test_subprompts_with_informs(scene, pinned):
    mira, written = await scene.character("Mira"), []
    for title, text in {"Toll": "Ask {{user}} for the toll.", "Idle": "Doze.", "Haste": "You are late."}.items():
        written.append(await subprompts.write(scene.house, mira, None, title, text))
    await scene.do(subprompts.tick, mira, on=[each.key for each in written if each.name != "Idle"])
    await inform(scene, "Mira", "You have a cold.", standing=True)
    await inform(scene, "Mira", "You notice that the ice is cracking.")

    await scene.say(KIT, "Mira, may I pass?")

    assert as_text(scene.model.voice_calls("Mira")[0].request) == pinned


async def test_enclave_turn(scene, pinned):
    scene.model.says("No boats today.")
    await scene.nudge("Mira")
    salon = (await scene.salon()).model_copy(update={"unattended": True})

    sheets = await company.present_sheets(scene.house, salon)
    brief = await briefing.for_seat(scene.house, salon, salon.cast[1], sheets)

    assert as_text(compose(brief, scene.house.profiles.default, 16_000)) == pinned
