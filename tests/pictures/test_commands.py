"""The Lantern, through Discord."""

import io

from PIL import Image

from bot.llm.failures import Fault, ModelFailure
from tests.discord_io.test_portraits import faces
from tests.support.lantern import hung, light
from tests.support.model import png


async def test_with_no_image_model_the_command_says_what_to_set(party):
    await party.open("Mira")

    assert "SOIREE_IMAGE_MODEL" in await party.run(party.gm, "picture make")
    assert "SOIREE_IMAGE_MODEL" in await party.run(party.gm, "picture settings", portraits=True)
    assert "pictures" not in party.notices()


async def test_a_game_master_shows_a_picture(party):
    await party.open("Mira")
    await light(party)
    assert "go to Google" in party.notices()
    party.model.painter = png(size=(2048, 1024))

    assert "game master" in await party.run(party.kit, "picture make")
    assert "on its way" in await party.run(party.gm, "picture make", subject="@everyone at\nthe **pier**")
    await party.restart()

    [message] = hung(party)
    assert message.content == r"-# @everyone at the \*\*pier\*\*" and not message.mention_everyone
    assert Image.open(io.BytesIO(await message.attachments[0].read())).size == (1024, 512)
    assert "(1 for pictures)" in (usage := await party.run(party.gm, "usage")) and "$0.04" in usage


async def test_a_refusal_is_told_to_the_asker_alone(party):
    await light(party)
    await party.open("Mira")
    party.model.painter = ModelFailure(Fault.REFUSED, "It declined.")

    assert "It declined." in await party.run(party.gm, "picture make", subject="a duel")
    assert "declined" not in party.notices()


async def test_nothing_is_paid_for_where_it_could_not_be_posted(party):
    await light(party)
    await party.open("Mira")
    await party.permit(attach_files=False)

    assert "Attach Files" in await party.run(party.gm, "picture make")
    await party.say(party.kit, "Hello.")
    assert not party.model.painted and party.lines()


async def test_a_post_that_was_never_recorded_is_found(party):
    await light(party)
    await party.open("Mira")
    await party.run(party.gm, "picture make")
    async with party.house.db.transaction() as tx:
        await tx.run("UPDATE paintings SET progress = 'painted', message_id = NULL, jpeg = ?", (png(),))
    await party.restart()

    [message] = hung(party)
    assert [row[0] for row in await party.house.db.rows("SELECT message_id FROM paintings")] == [message.id]


async def test_a_face_follows_the_outfit(party):
    await light(party)
    await party.open("Odile")
    for title in ("Red cape", "Oilskin"):
        await party.run(party.gm, "wardrobe add", owner="Odile", title=title, slots="top", replace=True)
    assert "Portraits: **on**" in await party.run(party.gm, "picture settings", portraits=True)
    await party.say(party.kit, "In her own portrait.")
    for title in ("Red cape", "Oilskin", "Red cape"):
        await party.run(party.gm, "wardrobe wear", character="Odile", items=title)
        await party.say(party.kit, "And now?")
    await party.restart()
    await party.say(party.kit, "After a restart.")

    own, cape, oilskin = (message.attachments[0].url for message in hung(party))
    assert faces(party) == [own, cape, oilskin, cape, cape] and len(party.model.painted) == 2

    await party.moderator.delete(hung(party)[1])
    await party.say(party.kit, "Without it.")
    await party.run(party.gm, "picture portrait", character="odile")
    await party.say(party.kit, "With another.")
    await party.run(party.gm, "picture settings", portraits=False)
    await party.say(party.kit, "Off again.")
    assert faces(party)[-3:] == [own, hung(party)[-1].attachments[0].url, own] and len(party.model.painted) == 3


async def test_the_tool_can_be_run_by_hand_and_switched_off(party):
    await light(party)
    await party.open("Mira")
    run = {"tool": "show_picture", "arguments": "a chart"}

    assert "`public`" in await party.run(party.gm, "tools run", public=False, **run)
    await party.run(party.gm, "tools run", public=True, **run)
    assert [message.content for message in hung(party)] == ["-# Mira shows: a chart"]

    await party.run(party.gm, "tools switch", tool="show_picture", state="off")
    assert "show_picture" not in await party.prompt("Mira")
