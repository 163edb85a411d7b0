"""A scene is played twice, with other secrets. Those who were not told cannot tell the two apart."""

import re
from functools import partial
from random import Random

import pytest

from bot.domain.line import GAME_MASTER
from bot.domain.salon import Pace, SeatStatus
from bot.scenes import running
from bot.scenes.chronicle.recap import recap
from bot.scenes.confidences import announcements, direct
from bot.storage import confidences, views
from tests.support.confidences import ask, inform, mail, open_to_questions, told, whisper, written_call
from tests.support.scene import GM, KIT, LOU, Scene, house_at
from tests.support.secrets import WORDS, Hashing, echo, secret_of, twice
from tests.support.staff import chatter, reader

INSIDERS, OUTSIDERS = ("Mira", "Bram"), ("Noor", "Tam")


async def play(home, seed, secrets_seed):
    chance, hidden = Random(seed), Random(secrets_seed)
    secret = partial(secret_of, hidden)

    def voice(call):
        if re.search("whispers back|was carried here", call.request.messages[-1].text):
            return secret()
        aloud = f"Reply {len(scene.lines)} about the {chance.choice(WORDS) if call.speaker in OUTSIDERS else 'rain'}."
        other = next((name for name in INSIDERS if name != call.speaker), None)
        if call.speaker in INSIDERS and present >= set(INSIDERS) and chance.random() < 0.5:
            return f"{aloud} {written_call('whisper', to=other, message=secret())}"
        return aloud

    async with house_at(home, seed=seed, embedder=Hashing()) as house:
        house.model.voice, house.model.staff = voice, echo
        scene, present = await Scene.open(house, *INSIDERS, "Noor"), {*INSIDERS, "Noor"}
        await running.adjust(house, await scene.salon(), Pace.LIVELY, None, 2)
        await open_to_questions(scene, "Oracle")
        for person in (KIT, LOU):
            await scene.say(person, "Good evening.")
        said, whispered, shown = [], [], []
        for _ in range(30):
            here = sorted(present & set(INSIDERS))
            match chance.choice(
                ["say"] * 4 + ["whisper", "chatter", "move"] * 2 + ["inform", "mail", "ask", "edit", "aside"]
            ):
                case "say":
                    said.append(await scene.say(LOU, f"What of the {' and the '.join(chance.sample(WORDS, 2))}?"))
                case "chatter":
                    await chatter(house, scene.id, chance.randint(5, 20), KIT.account_id)
                    await scene.settle()
                case "move":
                    present ^= {name := chance.choice(INSIDERS + OUTSIDERS)}
                    await scene.seat(name, status=SeatStatus.ACTIVE if name in present else SeatStatus.ABSENT)
                case "whisper" if here:
                    whispered.append(await whisper(scene, KIT, chance.choice(here), secret()))
                case "inform":
                    await inform(scene, f"{chance.choice(INSIDERS)}, Kit", secret(), standing=chance.random() < 0.3)
                case "mail" if here:
                    await mail(scene, KIT, chance.choice(here), secret())
                case "ask":
                    await ask(scene, KIT, "Oracle", secret())
                case "aside" if here:
                    await announcements.announce(house, await scene.salon(), GM, secret(), None, here[0])
                    await scene.settle()
                case "edit" if said and whispered:
                    await scene.edit(LOU, chance.choice(said), f"I meant the {chance.choice(WORDS)}.")
                    line = await views.line(house.db, GAME_MASTER, scene.id, chance.choice(whispered))
                    await direct.changed(house, await scene.salon(), line, secret())
                    await scene.settle()
            shown.append(await recap(house, await scene.salon(), LOU))

        calls = house.model.calls
        assert not any("only whispered" in call.text for call in calls), "a guard was tripped"
        outside = [call.request for call in calls if call.speaker in OUTSIDERS or reader(call) in OUTSIDERS]
        inside = [call.request for call in calls if call.speaker in INSIDERS]
        channel = [(each.name, each.text) for each in house.delivery.shown.values()]
        inbox = await confidences.inbox(house.db, LOU.account_id, LOU.server_id)
        return (outside, channel, shown, told(scene, LOU), inbox), inside


@pytest.mark.parametrize("seed", range(3))
async def test_outsiders_are_shown_the_same_byte_for_byte(tmp_path_factory, seed):
    (outside, inside), (outside_again, inside_again) = await twice(play, tmp_path_factory, seed)

    assert outside == outside_again
    assert outside[0] and inside != inside_again, "the scene has outsiders, and the secrets did differ"
