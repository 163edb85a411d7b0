from bot.domain.salon import SeatStatus
from bot.scenes import revisions
from bot.scenes.confidences import informs
from tests.support.confidences import inform, mail
from tests.support.scene import GM, KIT


async def rewind(scene, count):
    undone = await revisions.to_rewind(scene.house, await scene.salon(), count, None)
    await scene.do(revisions.rewind, undone[0].id, undone[-1].id)


async def test_a_reply_takes_its_whispers_with_it_even_those_of_an_earlier_version(scene):
    scene.model.says("Tea?\n\n[Whispers to Bram] Watch the #door.", "Cake?")
    await scene.nudge("Mira")
    await scene.regenerate()

    await rewind(scene, 1)

    assert "#door" not in (await scene.nudge("Bram")).text


async def test_an_inform_that_an_undone_reply_spent_is_owed_again_unless_withdrawn(scene):
    await inform(scene, "Mira", "The #clock has stopped.")
    standing = await inform(scene, "Mira", "You are #cold.", standing=True)
    await scene.nudge("Mira")
    await scene.do(informs.withdraw, standing)

    await rewind(scene, 1)

    prompt = (await scene.nudge("Mira")).text
    assert "#clock" in prompt and "#cold" not in prompt and "#clock" not in (await scene.nudge("Mira")).text


async def test_a_letter_whose_reading_is_undone_is_read_again(scene):
    await scene.seat("Noor", status=SeatStatus.ABSENT)
    await mail(scene, GM, "Noor", "Come to the #mill.")
    await scene.seat("Noor", status=SeatStatus.ACTIVE)
    await scene.say(KIT, "There you are.")
    await scene.nudge("Noor")

    await rewind(scene, 2)

    assert (await scene.nudge("Noor")).text.count("#mill") == 1
