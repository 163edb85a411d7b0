"""Who players are in the story, and staying out of it."""

import pytest

from bot.domain.errors import NotAllowed, SoireeError
from bot.scenes.players import personas
from tests.support.scene import KIT, LOU, Scene


@pytest.fixture
async def scene(house):
    return await Scene.open(house, "Mira")


async def test_the_cast_knows_a_player_by_their_persona(scene, house):
    await personas.adopt(house, KIT, await scene.salon(), "Sable", "A thief in grey.")

    await scene.say(KIT, "Hello.")

    assert "Sable: Hello." in scene.prompt
    assert "A thief in grey." in scene.prompt
    assert "Kit" not in scene.prompt


async def test_other_players_can_address_a_persona(scene, house):
    await personas.adopt(house, KIT, None, "Sable", "")
    await scene.say(KIT, "Hello.")

    await scene.say(LOU, "Sable, is that you?")

    assert len(scene.lines) == 1


async def test_a_campaigns_persona_comes_before_the_servers(scene, house):
    other = await Scene.open(house, "Mira", channel_id=200)
    await personas.adopt(house, KIT, None, "Wanderer", "")
    await personas.adopt(house, KIT, await scene.salon(), "Sable", "")

    await other.say(KIT, "There.")
    assert "Wanderer: There." in other.prompt

    await scene.say(KIT, "Here.")
    await personas.drop(house, KIT, await scene.salon())
    await scene.say(KIT, "Here again.")
    assert "Sable: Here." in scene.prompt
    assert "Wanderer: Here again." in scene.prompt


@pytest.mark.parametrize("name", ["mira", "HOST", "sable"])
async def test_a_name_that_is_taken_is_refused(scene, house, name):
    await personas.adopt(house, LOU, None, "Sable", "")

    with pytest.raises(SoireeError, match="taken"):
        await personas.adopt(house, KIT, await scene.salon(), name, "")


async def test_an_onlookers_words_are_neither_stored_nor_sent(scene, house):
    await personas.look_on(house, KIT, looks_on=True)

    await scene.say(KIT, "Mira, the password is heron.")
    assert not scene.model.calls
    assert not await house.db.rows("SELECT 1 FROM lines WHERE account_id = ?", (KIT.account_id,))
    with pytest.raises(NotAllowed, match="onlooker"):
        await scene.nudge("Mira", KIT)

    await personas.look_on(house, KIT, looks_on=False)
    await scene.say(KIT, "I am back.")
    assert "Kit: I am back." in scene.prompt


async def test_an_onlookers_persona_and_later_edits_stay_out_too(scene, house):
    await personas.adopt(house, KIT, None, "Sable", "A thief in grey.")
    await scene.say(KIT, "Hello.")
    key = await scene.say(KIT, "The key is red.")
    await personas.look_on(house, KIT, looks_on=True)

    await scene.edit(KIT, key, "The key is blue.")

    prompt = (await scene.nudge("Mira")).text
    assert not any(words in prompt for words in ("thief", "The key is"))
