"""A scene is played twice, with other secrets. The image model and the table cannot tell the two apart."""

import re
from functools import partial
from random import Random

import pytest

from bot.scenes.confidences import announcements
from bot.scenes.lantern import asking
from tests.support.confidences import inform, mail, whisper, written_call
from tests.support.lantern import ask_for, captions, showing, studio_at
from tests.support.scene import GM, KIT, LOU, Scene
from tests.support.secrets import WORDS, echo, secret_of, twice
from tests.support.staff import chatter
from tests.support.wardrobe import clothe, item, wear

CAST = ("Mira", "Bram")
ACTS = ["say", "whisper", "picture", "chatter"] * 2 + ["inform", "mail", "aside", "dress", "conceal"]


async def play(home, seed, secrets_seed):
    chance, hidden = Random(seed), Random(secrets_seed)
    secret = partial(secret_of, hidden)

    def voice(call):
        if "whispers back" in call.request.messages[-1].text:
            return showing(secret(), secret())
        other = next(name for name in CAST if name != call.speaker)
        aside = written_call("whisper", to=other, message=secret())
        return showing(f"{other} by the {chance.choice(WORDS)}", f"Reply {len(scene.lines)}.") + aside

    async with studio_at(home, seed=seed) as house:
        house.model.voice, house.model.staff = voice, echo
        scene = await Scene.open(house)
        for name in CAST:
            await scene.character(name, appearance="Tall.", description=secret(), personality=secret())
            await scene.seat(name)
            clothes = (
                item("Coat", default=True, description=secret()),
                item("Cloak", layer="outer", description=secret()),
                item(secret(), layer="inner", default=True, id="vest", image_prompt=secret()),
                *(item(f"{word} {secret()}", "accessories", layer="hidden", id=word) for word in ("knife", "key")),
            )
            await clothe(scene, name, clothes)
        for person in (KIT, LOU):
            await scene.say(person, "Good evening.")
        await scene.do(asking.adjust, backgrounds=True, portraits=True)
        for act in chance.sample(ACTS * 2, 2 * len(ACTS)):
            name = chance.choice(CAST)
            match act:
                case "say":
                    await scene.say(LOU, f"What of the {chance.choice(WORDS)}?")
                case "chatter":
                    await chatter(house, scene.id, chance.randint(5, 20), KIT.account_id)
                case "picture":
                    await ask_for(scene, chance.choice(["", f"{name} at the window"]))
                case "whisper":
                    await whisper(scene, KIT, name, secret())
                case "inform":
                    await inform(scene, name, secret())
                case "mail":
                    await mail(scene, KIT, name, secret())
                case "aside":
                    await announcements.announce(house, await scene.salon(), GM, secret(), None, name)
                case "dress":
                    await wear(scene, name, "Cloak")
                case "conceal":
                    await wear(scene, name, hidden.choice(["knife", "key"]))
            await scene.settle()
        # Sorted, since pictures are made beside the scene, and may overtake each other.
        return (sorted(house.model.painted), sorted(captions(scene))), [c.request for c in house.model.voice_calls()]


@pytest.mark.parametrize("seed", range(3))
async def test_pictures_are_the_same_byte_for_byte(tmp_path_factory, seed):
    (outside, inside), (outside_again, inside_again) = await twice(play, tmp_path_factory, seed)

    assert outside == outside_again
    assert inside != inside_again, "the secrets did differ"
    for kind in ("shows:", "portrait", "The setting", "The scene|at the window"):
        assert re.search(kind, "\n".join(outside[1])), f"the scene has no picture like: {kind}"
