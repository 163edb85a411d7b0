"""A scene full of searches and documents is played twice, with other secrets. Outsiders cannot tell the two apart."""

from functools import partial
from random import Random

import pytest

from bot.scenes.prospero import by_hand
from bot.scenes.speaking.tools import TOOLS
from tests.support.confidences import told, whisper, written_call
from tests.support.scene import GM, KIT, LOU, house_at
from tests.support.secrets import Hashing, secret_of, twice
from tests.support.staff import chatter, quiet_scene, reader, tell_tale
from tests.support.tools import switch

INSIDERS, OUTSIDERS = ("Mira", "Bram"), ("Noor", "Tam")
# Secrets draw on the public words, and all use the same paths, so that anything shared would show.
WORDS = ["anchor", "barrel", "candle", "cellar", "garden", "kettle"]
PATHS = ["diary", "plans"]


def any_call(chance, text):
    tool = chance.choice(["search", "write_document"] * 2 + ["list_documents", "read_document", "delete_document"])
    given = {"query": chance.choice(WORDS), "path": chance.choice(PATHS), "text": text}
    return tool, {field: given[field] for field in TOOLS[tool].fields}


async def play(home, seed, secrets_seed):
    """Insiders differ in what they hear, and also in which tools they use."""
    chance, hidden = Random(seed), Random(secrets_seed)
    secret = partial(secret_of, hidden, WORDS)

    def voice(call):
        if "Your tools report" in call.text or "whispers back" in call.request.messages[-1].text:
            return "Indeed."
        tool, arguments = (
            any_call(hidden, secret()) if call.speaker in INSIDERS else any_call(chance, f"My {chance.choice(WORDS)}.")
        )
        return f"Indeed. {written_call(tool, **arguments)}"

    async with house_at(home, seed=seed, embedder=Hashing()) as house:
        house.model.voice, house.model.staff = voice, tell_tale
        scene = await quiet_scene(house, *INSIDERS, *OUTSIDERS)
        await switch(scene, write_document=True)
        said = [await scene.say(person, "Good evening.") for person in (KIT, LOU)]
        for _ in range(50):
            match chance.choice(["speak"] * 6 + ["say", "whisper"] * 2 + ["chatter", "edit", "by hand"]):
                case "speak":
                    await scene.nudge(chance.choice(INSIDERS + OUTSIDERS))
                case "say":
                    said.append(await scene.say(LOU, f"What of the {' and the '.join(chance.sample(WORDS, 2))}?"))
                case "whisper":
                    await whisper(scene, KIT, chance.choice(INSIDERS), secret())
                case "chatter":
                    await chatter(house, scene.id, chance.randint(5, 20))
                    await scene.settle()
                case "edit":
                    await scene.edit(LOU, said[-1], f"I meant the {chance.choice(WORDS)}.")
                case "by hand":
                    seat, public = (await scene.salon()).seats[0], chance.random() < 0.5
                    for tool, arguments in (
                        ("write_document", {"path": hidden.choice(PATHS), "text": secret()}),
                        ("search", {"query": secret()}),
                    ):
                        await scene.do(by_hand.run, GM, seat, TOOLS[tool], arguments, public=public)

        calls = house.model.calls
        outside = [call.request for call in calls if call.speaker in OUTSIDERS or reader(call) in OUTSIDERS]
        results = "".join(call.request.messages[-1].text for call in calls if call.speaker in OUTSIDERS)
        inside = [call.request for call in calls if call.speaker in INSIDERS]
        channel = [(each.name, each.text) for each in house.delivery.shown.values()]
        return (outside, channel, told(scene, LOU)), inside, results


@pytest.mark.parametrize("seed", range(3))
async def test_outsiders_find_and_read_the_same_byte_for_byte(tmp_path_factory, seed):
    (outside, inside, results), (outside_again, inside_again, _) = await twice(play, tmp_path_factory, seed)

    assert outside == outside_again
    assert "Your tools report" in results and inside != inside_again, "outsiders used tools, and the secrets did differ"
