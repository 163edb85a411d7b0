from tests.support.scene import KIT, Scene


async def test_a_seated_character_answers_under_its_own_name(house):
    scene = await Scene.open(house, "Mira")
    scene.model.says("The ferry is late again.")

    await scene.say(KIT, "Is the ferry in?")

    assert [(line.name, line.text) for line in scene.lines] == [("Mira", "The ferry is late again.")]
    assert "Kit: Is the ferry in?" in scene.model.voice_calls()[0].text
