from datetime import timedelta

import pytest

from bot.domain.salon import SeatStatus
from bot.llm.budgets import Caps
from bot.llm.failures import Fault, ModelFailure
from bot.llm.profiles import Profile
from bot.scenes import beginning, seating
from bot.scenes.instructions import subprompts
from bot.scenes.wardrobe import green_room
from tests.support.confidences import inform, whisper
from tests.support.model import Slow
from tests.support.scene import GM, KIT, Scene, house_at
from tests.support.wardrobe import USUAL, clothe, wear, wearing

CHOOSY = {"instructions": "{{char}}, you dress to be obeyed.", "chooses": True}
JUDGE = {"wear": ["Ball gown", "lorgnette", "A crown"]}


async def prepared(house, choice=JUDGE):
    scene = await Scene.open(house, "Mira")
    await clothe(scene, "Mira", **CHOOSY)
    house.model.staff = choice
    return scene


async def begin_slowly(scene):
    scene.model.staff = slow = Slow(JUDGE)
    await beginning.begin(scene.house, await scene.salon(), GM)
    await slow.asked.wait()
    return slow


async def test_a_character_dresses_from_its_instructions_the_scenario_and_its_ticked_subprompts(house):
    scene = await prepared(house)
    mira = await scene.character("Mira")
    judge = await subprompts.write(house, mira, None, "Judge", "You judge tonight.")
    await subprompts.write(house, mira, None, "Thief", "You steal tonight.")
    await scene.do(subprompts.tick, mira, on=[judge.key])
    await scene.do(beginning.set_scenario, "A costume contest.")
    assert house.model.calls == []

    await scene.do(beginning.begin, GM)

    [call] = house.model.calls
    for words in ("Mira, you dress to be obeyed.", "A costume contest.", "You judge tonight.", "suits: storms"):
        assert words in call.text
    assert "steal" not in call.text
    assert await wearing(scene, "Mira") == {"Ball gown", "Lorgnette"}
    assert scene.notices[-1] == "Mira wears: Lorgnette; Ball gown."
    assert [row[0] for row in await house.db.rows("SELECT purpose FROM ledger")] == ["green room"]


async def test_without_instructions_the_defaults_are_announced_and_no_model_is_asked(house):
    scene = await Scene.open(house, "Mira")
    await clothe(scene, "Mira")

    await scene.do(beginning.begin, GM)

    assert "Mira wears: Wool jacket; Grey skirt." in scene.notices and house.model.calls == []


async def test_a_late_arrival_chooses_once_and_is_shown_nothing_of_the_story(house):
    scene = await Scene.open(house, "Bram")
    await scene.say(KIT, "The #password.")
    await whisper(scene, KIT, "Bram", "A #secret.")
    await inform(scene, "everyone", "A #hint.", standing=True)
    await clothe(scene, "Mira", **CHOOSY)
    house.model.staff = JUDGE

    for status in (SeatStatus.ACTIVE, SeatStatus.ABSENT, SeatStatus.ACTIVE):
        await scene.seat("Mira", status=status)

    [call] = house.model.staff_calls()
    assert not any(word in call.text for word in ("#password", "#secret", "#hint"))
    assert await wearing(scene, "Mira") == {"Ball gown", "Lorgnette"}


async def test_no_reply_waits_for_it_or_is_told_of_clothes_not_yet_chosen(house):
    scene = await prepared(house)
    slow = await begin_slowly(scene)

    reply = await scene.ponder(KIT, "Hello, Mira.")

    assert "You are wearing" not in scene.prompt
    reply.finish()
    slow.finish()
    await scene.settle()
    assert "top: Ball gown" in (await scene.nudge("Mira")).text


@pytest.mark.parametrize(
    "answer", [ModelFailure(Fault.REFUSED, "No."), "I would rather not.", {"wear": []}, {"wear": ["A crown", 7]}]
)
async def test_a_failure_leaves_the_defaults(house, answer):
    scene = await prepared(house, answer)

    await scene.do(beginning.begin, GM)

    assert await wearing(scene, "Mira") == USUAL and "The usual outfit" in scene.notices[-1]


async def test_a_slow_model_is_given_up_on(house, monkeypatch):
    monkeypatch.setattr(green_room, "PATIENCE", timedelta())
    scene = await prepared(house, Slow())

    await scene.do(beginning.begin, GM)

    assert await wearing(scene, "Mira") == USUAL and "took too long" in scene.notices[-1]


async def test_a_spent_budget_makes_no_call(tmp_path):
    async with house_at(tmp_path, caps=Caps(daily_tokens=10)) as house:
        scene = await prepared(house)

        await scene.do(beginning.begin, GM)

        assert house.model.calls == [] and await wearing(scene, "Mira") == USUAL


async def test_a_couriers_seat_wears_its_defaults(tmp_path):
    profiles = [Profile(name="default", model="scripted"), Profile(name="by hand", model="none", by_courier=True)]
    async with house_at(tmp_path, profiles=profiles) as house:
        scene = await prepared(house)
        await scene.do(seating.seat, await scene.character("Mira"), profile="by hand")

        await scene.do(beginning.begin, GM)

        assert house.model.calls == [] and "Mira wears: Wool jacket; Grey skirt." in scene.notices


async def test_a_server_without_structured_output_is_asked_in_words(house):
    scene = await prepared(house, ModelFailure(Fault.REJECTED, "No schema."))
    house.model.says('Gladly!\n```json\n{"top": "ball gown", "accessories": ["Lorgnette"]}\n```')

    await scene.do(beginning.begin, GM)

    assert await wearing(scene, "Mira") == {"Ball gown", "Lorgnette"}


async def test_one_whom_a_gm_has_dressed_does_not_choose(house):
    scene = await prepared(house)
    await wear(scene, "Mira", "cloak")

    await scene.do(beginning.begin, GM)

    assert house.model.calls == [] and await wearing(scene, "Mira") == USUAL | {"Rain cloak"}


async def test_what_a_gm_changes_meanwhile_stands(house):
    scene = await prepared(house)
    slow = await begin_slowly(scene)

    await wear(scene, "Mira", "cloak")
    slow.finish()
    await scene.settle()

    assert await wearing(scene, "Mira") == USUAL | {"Rain cloak"} and "gown" not in "".join(scene.notices)


async def test_after_a_crash_the_defaults_are_worn(tmp_path):
    async with house_at(tmp_path) as house:
        scene = await prepared(house)
        await begin_slowly(scene)
    house.clock.now += green_room.PATIENCE

    async with house_at(tmp_path, clock=house.clock) as house:
        assert "bottom: Grey skirt" in (await Scene(house, scene.id).nudge("Mira")).text
