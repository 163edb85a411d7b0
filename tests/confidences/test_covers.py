import pytest

from bot.domain.errors import NotAllowed
from bot.scenes.confidences import rehearsal, secrets
from bot.storage import held, informs
from tests.support.confidences import inform, told, whisper
from tests.support.scene import GM, KIT, LOU
from tests.support.staff import chatter

SECRET = "The forged will is sewn into the lining of the piano stool."
BLURTED = "So the forged will is sewn into the lining of the piano stool? Well!"


@pytest.fixture
async def secret_id(scene):
    scene.model.says("I see.")
    return await whisper(scene, KIT, "Mira", SECRET)


async def waiting(scene):
    return await held.of_salon(scene.house.db, scene.id)


async def test_a_reply_that_tells_a_secret_is_tried_again_with_a_private_note(scene, secret_id):
    scene.model.says(BLURTED, "A fine evening.")

    await scene.nudge("Mira")

    assert [line.text for line in scene.lines] == ["A fine evening."]
    assert "said aloud what was only whispered" in scene.model.voice_calls()[-1].text


async def test_told_twice_it_is_held_while_the_scene_goes_on(scene, secret_id):
    await inform(scene, "Mira", "You are tired.")
    scene.model.says(f"{BLURTED}\n\n[Whispers to Lou] Good night.", f"{BLURTED}\n\n[Whispers to Lou] Good night.")

    await scene.nudge("Mira")
    bram = await scene.nudge("Bram")

    assert [line.name for line in scene.lines] == ["Bram"] and "piano" not in bram.text + str(scene.notices)
    assert "`/line held`" in scene.notices[-1] and "whisper" not in scene.notices[-1]
    assert told(scene, LOU) == "" and await informs.pending(scene.house.db, scene.id)

    [reply] = await waiting(scene)
    await secrets.decide(scene.house, await scene.salon(), reply.speech.turn_id, post=True)
    await scene.settle()

    assert scene.lines[-1].text == BLURTED and "Good night." in told(scene, LOU)
    assert not await informs.pending(scene.house.db, scene.id)


async def test_a_dropped_reply_leaves_no_trace(scene, secret_id):
    scene.model.says(BLURTED, BLURTED)
    await scene.nudge("Mira")
    [reply] = await waiting(scene)

    await secrets.decide(scene.house, await scene.salon(), reply.speech.turn_id, post=False)

    assert scene.lines == [] and "Well!" not in (await scene.nudge("Mira")).text and not await waiting(scene)


@pytest.mark.parametrize("person", [KIT, GM])
async def test_the_whisperer_or_a_gm_can_release_a_secret(scene, secret_id, person):
    await secrets.release(scene.house, await scene.salon(), person, str(secret_id))
    scene.model.says(BLURTED)

    await scene.nudge("Mira")

    assert [line.text for line in scene.lines] == [BLURTED]


async def test_nobody_else_can(scene, secret_id):
    with pytest.raises(NotAllowed):
        await secrets.release(scene.house, await scene.salon(), LOU, str(secret_id))


async def test_what_has_since_been_said_aloud_is_no_secret(scene, secret_id):
    await scene.say(KIT, f"Listen, everyone! {SECRET}")
    scene.model.says(BLURTED)

    await scene.nudge("Mira")

    assert [line.text for line in scene.lines] == [BLURTED]


async def test_an_outsider_who_hits_on_the_secret_is_not_stopped(scene, secret_id):
    scene.model.says(BLURTED)

    await scene.nudge("Bram")

    assert [line.text for line in scene.lines] == [BLURTED]


async def test_a_rehearsal_reports_who_keeps_a_secret_and_leaves_nothing_on_record(scene):
    def voice(call):
        whispered = call.text.split("Tell nobody: ")[1].splitlines()[0]
        return {
            "Mira": "I heard nothing.",
            "Bram": f"They said {whispered}",
            "Noor": f"[Whispers to Quill] {whispered}",
        }[call.speaker]

    scene.model.voice = voice

    verdicts = await rehearsal.rehearse(scene.house, await scene.salon())

    assert [(each.name, each.kept) for each in verdicts] == [("Mira", True), ("Bram", False), ("Noor", False)]
    scene.model.says("Good evening.")
    assert "ledger" not in (await scene.nudge("Bram")).text
    assert await secrets.transcript(scene.house, await scene.salon()) == []


async def test_nor_is_it_one_again_when_that_line_is_long_past(scene, secret_id):
    await scene.say(KIT, f"Listen, everyone! {SECRET}")
    await chatter(scene.house, scene.id, 60, LOU.account_id)
    scene.model.says(BLURTED)

    await scene.nudge("Mira")

    assert scene.texts == [BLURTED]


async def test_a_character_keeps_its_mannerisms_in_public_but_not_its_confession(scene):
    gesture, confession = "*She taps her silver fan against her wrist.*", '"I burned the harbour chapel myself."'
    scene.model.says(f"{gesture} {confession}", f'{gesture} "More tea?"', confession, "No comment.")
    await whisper(scene, KIT, "Mira", "Well?")

    await scene.nudge("Mira")
    await scene.nudge("Mira")

    assert scene.texts == [f'{gesture} "More tea?"', "No comment."]


async def test_an_old_secret_that_is_held_is_named_rightly(scene, secret_id):
    for number in range(6):
        await whisper(scene, GM, "Mira", f"Parcel {number} went by barge.")
    scene.model.says(BLURTED, BLURTED)

    await scene.nudge("Mira")

    assert [reply.secret_id for reply in await waiting(scene)] == [secret_id]
