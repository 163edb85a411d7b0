"""Regenerating, editing, deleting and rewinding."""

import pytest

from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.request import PASS
from bot.llm.failures import Fault, ModelFailure
from bot.scenes import revisions, running
from bot.storage import turns
from tests.support.scene import GM, KIT, LOU, Scene


@pytest.fixture
async def scene(house):
    scene = await Scene.open(house, "Mira")
    scene.model.says("I burned the map.")
    scene.question = await scene.say(KIT, "Where is the map?")
    return scene


async def restore(scene, number=None):
    return await scene.do(revisions.restore, KIT, await scene.do(revisions.character_line, None), number)


async def test_case_27_a_regenerated_line_leaves_the_story_and_its_own_prompt(scene):
    [post] = scene.lines
    scene.model.says("I hid the map.")

    await scene.regenerate(by=KIT, hint="Less\ndrastic.")

    assert [(line.id, line.text) for line in scene.lines] == [(post.id, "I hid the map.")]
    assert "Less drastic." in scene.prompt
    assert "burned" not in scene.prompt
    later = (await scene.nudge("Mira")).text
    assert "I hid the map." in later
    assert not any(words in later for words in ("burned", "drastic"))


async def test_an_old_line_is_regenerated_without_what_came_after(scene):
    await scene.say(LOU, "Then we are lost.")

    await scene.regenerate(scene.lines[0].id)

    assert "Where is the map?" in scene.prompt
    assert "lost" not in scene.prompt
    assert len(scene.lines) == 2


async def test_a_player_regenerates_only_the_answer_to_their_own_line(scene):
    with pytest.raises(NotAllowed, match="your own line"):
        await scene.regenerate(by=LOU)

    await scene.regenerate(by=GM)
    await scene.regenerate(by=KIT)
    assert len(scene.model.voice_calls()) == 3


async def test_in_a_pause_only_a_game_master_regenerates(scene):
    await scene.do(running.pause, GM)
    await scene.say(KIT, "Hello?")
    with pytest.raises(NotAllowed, match="paused"):
        await scene.regenerate(by=KIT)

    scene.model.says("I hid the map.")
    await scene.regenerate()
    assert scene.texts == ["I hid the map."]

    await scene.do(running.resume)
    assert len(scene.lines) == 2


@pytest.mark.parametrize("outcome", [PASS, ModelFailure(Fault.TIMEOUT, "Too slow.")])
async def test_a_regeneration_that_comes_to_nothing_keeps_the_line(scene, outcome):
    scene.model.says(outcome)

    await scene.regenerate()

    assert scene.texts == ["I burned the map."]
    assert scene.notices[-1].startswith("Mira ")
    assert not (await scene.salon()).cues


async def test_earlier_versions_can_be_had_back(scene):
    with pytest.raises(SoireeError, match="only one version"):
        await restore(scene)
    scene.model.says("I hid the map.", "I ate the map.")
    await scene.regenerate()
    await scene.regenerate()

    assert (await restore(scene), scene.texts) == ((2, 3), ["I hid the map."])
    assert (await restore(scene, 1), scene.texts) == ((1, 3), ["I burned the map."])
    assert (await restore(scene), scene.texts) == ((3, 3), ["I ate the map."])


async def test_a_game_master_edits_a_characters_line(scene):
    await scene.do(revisions.edit, scene.lines[0].id, "I sold the map.")

    assert scene.texts == ["I sold the map."]
    assert "burned" not in (await scene.nudge("Mira")).text
    with pytest.raises(SoireeError, match="character's line"):
        await scene.do(revisions.edit, scene.question, "Something else.")


async def test_a_player_cannot_undo_a_game_masters_edit(scene):
    await scene.do(revisions.edit, scene.lines[0].id, "I sold the map.")

    with pytest.raises(NotAllowed, match="edited"):
        await restore(scene)


async def test_a_players_edit_changes_the_story_and_starts_no_turn(scene, house):
    turn_id = (await scene.do(revisions.character_line, None)).turn_id

    await scene.edit(KIT, scene.question, "Where is the key?")

    assert len(scene.model.voice_calls()) == 1
    assert (await turns.get(house.db, turn_id)).prompt is None
    assert "Kit: Where is the key?" in (await scene.nudge("Mira")).text


async def test_an_edit_during_the_turn_is_what_gets_answered(scene):
    slow = await scene.ponder(KIT, "The key is red.", "Red, then.")
    scene.model.says("Blue, then.")

    await scene.edit(KIT, slow.message_id, "The key is blue.")

    assert scene.texts[1:] == ["Blue, then."]
    assert "is red" not in scene.prompt


async def test_an_aside_added_during_the_turn_costs_no_second_call(scene):
    slow = await scene.ponder(KIT, "The key is red.", "Red, then.")

    await scene.edit(KIT, slow.message_id, "The key is red. ((brb))", wait=False)
    slow.finish()
    await scene.settle()

    assert scene.texts[1:] == ["Red, then."]


async def test_a_line_deleted_during_its_turn_is_not_answered(scene):
    slow = await scene.ponder(KIT, "Wrong channel!")

    await scene.delete(slow.message_id)

    assert len(scene.lines) == 1


async def test_deleting_a_characters_post_takes_it_out_of_the_story(scene):
    await scene.delete(scene.lines[0].id)

    assert not scene.lines
    assert "burned" not in (await scene.nudge("Mira")).text


ALPHA, BETA, GAMMA = (f"{word} " * count + "end." for word, count in (("Alpha", 190), ("Beta", 370), ("Gamma", 60)))


@pytest.mark.parametrize("deleted", [(0,), (1,), (2,), (0, 1), (1, 2), (0, 2), (0, 1, 2)])
async def test_deleting_some_parts_of_a_long_line_keeps_the_others(scene, deleted):
    parts = (ALPHA, BETA, GAMMA)
    scene.model.says("\n\n".join(parts))
    await scene.nudge("Mira")
    posts = scene.lines[1:]
    assert tuple(post.text for post in posts) == parts

    await scene.delete(*(posts[place].id for place in deleted))

    rest = "\n\n".join(part for place, part in enumerate(parts) if place not in deleted)
    assert "\n\n".join(scene.texts[1:]) == rest
    prompt = (await scene.nudge("Mira")).text
    assert [part in prompt for part in parts] == [place not in deleted for place in range(3)]


async def test_editing_one_part_leaves_the_others(scene):
    scene.model.says(f"{ALPHA}\n\n{BETA}")
    await scene.nudge("Mira")

    await scene.do(revisions.edit, scene.lines[2].id, "The end.")

    assert "\n\n".join(scene.texts[1:]) == f"{ALPHA}\n\nThe end."


async def test_a_rewind_undoes_lines_but_not_arrivals(scene):
    kept = scene.lines[0].id
    await scene.say(KIT, "I set fire to the inn.")
    await scene.seat("Bram")
    await scene.ponder(LOU, "Mira, run!")

    undone = await revisions.to_rewind(scene.house, await scene.salon(), 1, kept)
    await scene.do(revisions.rewind, undone[0].id, undone[-1].id)

    assert scene.texts == ["I burned the map."]
    assert "The last 3 lines are undone" in scene.notices[-1]
    prompt = (await scene.nudge("Mira")).text
    assert "Bram joins" in prompt
    assert not any(words in prompt for words in ("set fire", "run!"))


async def test_a_moderator_strikes_a_players_line(scene):
    await scene.do(revisions.strike, await scene.do(revisions.line_at, scene.question))

    with pytest.raises(SoireeError, match="not a line"):
        await scene.do(revisions.line_at, scene.question)
    assert "Where is" not in (await scene.nudge("Mira")).text
