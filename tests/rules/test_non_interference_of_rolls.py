"""A scene is played twice, with other secret rolls and state. Those who were not shown cannot tell the two apart."""

from functools import partial
from random import Random

import pytest

from bot.scenes.chronicle.recap import recap
from bot.storage import confidences
from tests.support.confidences import told, whisper, written_call
from tests.support.pascal import add_tool, put, reports, roll, rule, state_of, use
from tests.support.scene import GM, KIT, LOU, house_at
from tests.support.secrets import WORDS, Hashing, echo, secret_of, twice
from tests.support.staff import chatter, quiet_scene, reader

WORD = {"word": {"type": "string", "default": "nothing"}}
REMEMBER = [
    {"target": "state.last", "value": "{{params.word}}"},
    {"target": "state.trail", "value": "{{state.last}} + {{value}}"},
    {"target": "metadata.last", "value": "{{params.word}}"},
]
TELL_ALL = "{{state.last}}, {{state.trail}}, {{state.plot}}, {{metadata.last}}, {{dice}}"


async def play(home, seed, secrets_seed):
    chance, hidden = Random(seed), Random(secrets_seed)
    secret = partial(secret_of, hidden)

    def dice():
        return f"{hidden.randint(1, 9)}d{hidden.randint(2, 20)}!"

    def in_private():
        calls = (
            written_call("roll", dice=dice(), why=secret()),
            written_call("game_state", key="plot", value=secret()),
            written_call("game_state", key=hidden.choice(WORDS), value=secret()),
            written_call("custom_tool", tool="dig", values=secret()),
        )
        return "".join(chance.sample(calls, 2))

    async with house_at(home, seed=seed, embedder=Hashing()) as house:
        house.model.staff = echo
        scene = await quiet_scene(house, "Mira", "Noor")
        await rule(scene, characters="always")
        await put(scene, "last", "nothing")
        await add_tool(scene, parameters=WORD, roll="2d6", effects=REMEMBER, message=TELL_ALL)
        await add_tool(scene, name="scry", parameters=WORD, effects=REMEMBER, defaultVisibility="whisper")
        for person in (KIT, LOU):
            await scene.say(person, "Good evening.")
        shown = []
        acts = ["secret", "shown", "scry", "whisper", "own", "public", "insider", "outsider", "chatter"] * 3
        for act in chance.sample(acts, len(acts)):
            match act:
                case "secret":
                    await roll(scene, KIT, dice(), secret(), secret=True)
                case "shown":
                    await roll(scene, GM, dice(), secret(), to="Kit, Mira")
                case "scry":
                    await use(scene, KIT, "scry", secret(), to=chance.choice((None, "Mira")))
                case "whisper":
                    house.model.says(in_private(), "Done.")
                    await whisper(scene, KIT, "Mira", secret())
                case "own":
                    calls = written_call("roll", dice=dice(), why=secret(), whisper_to="secret")
                    house.model.says(calls + written_call("custom_tool", tool="scry", values=secret()), "Hm.")
                    await scene.nudge("Mira")
                    await scene.regenerate()
                case "public":
                    await use(scene, chance.choice((KIT, LOU)), values=chance.choice(WORDS))
                    await roll(scene, LOU, chance.choice(("1d100", "coin", "bottle")))
                case "insider":
                    house.model.says(written_call("custom_tool", tool="dig"), "There.")
                    await scene.nudge("Mira")
                case "outsider":
                    house.model.says(written_call("game_state") + written_call("custom_tool", tool="scry"), "I see.")
                    await scene.nudge("Noor")
                case "chatter":
                    await chatter(house, scene.id, chance.randint(5, 20), KIT.account_id)
                    await scene.settle()
            shown.append((await recap(house, await scene.salon(), LOU), await state_of(scene)))

        calls = house.model.calls
        assert len(reports(scene)) == 9, "the public rolls were made"
        outside = [call.request for call in calls if "Noor" in (call.speaker, reader(call))]
        channel = [(each.name, each.text) for each in house.delivery.shown.values()]
        inbox = await confidences.inbox(house.db, LOU.account_id, LOU.server_id)
        return (outside, channel, shown, told(scene, LOU), inbox), [
            call.request for call in house.model.voice_calls("Mira")
        ]


@pytest.mark.parametrize("seed", range(2))
async def test_outsiders_are_shown_the_same_byte_for_byte(tmp_path_factory, seed):
    (outside, inside), (outside_again, inside_again) = await twice(play, tmp_path_factory, seed)

    assert outside == outside_again
    assert outside[0] and inside != inside_again, "the scene has outsiders, and the secrets did differ"
