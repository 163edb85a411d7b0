"""Rule 2: a note is seen only by those who could see all that went into it, and only while its sources stand."""

import re
from random import Random

import pytest

from bot.domain.salon import SeatStatus
from tests.support.scene import KIT
from tests.support.staff import chatter, quiet_scene, remembered, story_part, tell_tale, tell_tale_of_lines

CAST = ("Mira", "Bram", "Noor")


@pytest.mark.parametrize("clerk", [tell_tale_of_lines, tell_tale])
@pytest.mark.parametrize("seed", range(3))
async def test_no_note_tells_a_character_what_it_missed_or_what_was_taken_back(house, seed, clerk):
    chance, house.model.staff = Random(seed), clerk
    scene = await quiet_scene(house, "Mira")
    present, said = {"Mira"}, {}
    for step in range(45):
        action, name = (
            chance.choice(["say"] * 4 + ["chatter"] * 3 + ["move"] * 2 + ["edit", "delete"]),
            chance.choice(CAST),
        )
        if action == "say":
            said[await scene.say(KIT, f"Mark #w{step}.")] = f"#w{step}", frozenset(present)
        elif action == "chatter":
            await chatter(house, scene.id, chance.randint(5, 30))
        elif action == "move":
            present ^= {name}
            await scene.seat(name, status=SeatStatus.ACTIVE if name in present else SeatStatus.ABSENT)
        elif said and action == "edit":
            message = chance.choice(list(said))
            said[message] = f"#w{step}", said[message][1]
            await scene.edit(KIT, message, f"Mark #w{step}.")
        elif said:
            await scene.delete(message := chance.choice(list(said)))
            del said[message]
    await chatter(house, scene.id, 50)

    for name in CAST:
        await scene.seat(name, status=SeatStatus.ACTIVE)
        witnessed = {word for word, witnesses in said.values() if name in witnesses}
        prompt, memories = await scene.nudge(name), str(await remembered(scene, name))
        assert set(re.findall(r"#w\d+", prompt.text)) <= witnessed
        assert set(re.findall(r"#w\d+", memories)) == witnessed
        assert story_part(prompt) or name not in present
