"""Nobody's change to the state is lost to another's."""

import pytest

from bot.domain.line import Viewer
from bot.scenes import cues, revisions, seating
from bot.scenes.confidences import secrets
from bot.storage import dossier, held
from tests.support.confidences import whisper, written_call
from tests.support.model import Slow
from tests.support.pascal import add_tool, put, reports, state_of, use
from tests.support.scene import GM, KIT, LOU, SERVER, Scene

SPEND = [{"target": "state.gold", "value": "{{state.gold}} - 1"}]
DIG, READ = written_call("custom_tool", tool="dig"), written_call("game_state")


def sets(key, value):
    return f"So. {written_call('game_state', key=key, value=value)}"


async def overtaken(scene, first, last, *others):
    """While Mira is between two calls, Noor has a whole turn in another Salon of the campaign."""
    sister = await Scene.open(scene.house, "Noor", channel_id=101, campaign=(await scene.salon()).campaign.name)
    scene.model.says(first, slow := Slow(last), *others)
    for each, name in ((scene, "Mira"), (sister, "Noor")):
        salon = await each.salon()
        await cues.nudge(scene.house, salon, GM, await seating.seated(scene.house, salon, name))
        await slow.asked.wait()
    await scene.house.workers.finished(sister.id)
    slow.finish()
    await scene.settle()


async def test_two_salons_use_one_tool(scene):
    await put(scene, "gold", 5, "campaign")
    await put(scene, "log", "", "campaign")
    await add_tool(scene, effects=[*SPEND, {"target": "state.log", "value": "{{state.log}} + 'x'"}])
    await overtaken(scene, DIG, "Done.", DIG, "Done.")
    assert await state_of(scene) == {"gold": 3, "log": "xx"}


@pytest.mark.parametrize(
    ("start", "key", "miras", "noors", "end"),
    [
        (10, "it", 7, 9, 6),
        (["rope", "nail"], "it", '["nail", "nail"]', '["rope", "nail", "key"]', ["nail", "nail", "key"]),
        (["rope"], "it[1]", "lamp", "key", ["rope", "key", "lamp"]),
        ({"a": 1, "b": 1}, "it", '{"a": 2, "b": 1}', '{"a": 1, "b": 5}', {"a": 2, "b": 5}),
        ("dry", "it", "wet", "icy", "wet"),
    ],
)
async def test_a_key_changes_between_being_read_and_set(scene, start, key, miras, noors, end):
    await put(scene, "it", start, "campaign")
    await overtaken(scene, READ, sets(key, miras), sets(key, noors))
    assert await state_of(scene) == {"it": end}
    assert ("changed meanwhile" in reports(scene)[-1]) == (end != "wet")


async def test_a_held_reply_spends_from_what_is_left_when_it_is_posted(scene):
    secret = "The forged will is hidden under the third stair of the lighthouse."
    await put(scene, "gold", 5)
    await add_tool(scene, effects=SPEND)
    await whisper(scene, KIT, "Mira", secret)
    scene.model.says(DIG, secret, DIG, secret)
    await scene.nudge("Mira")
    await use(scene, LOU)

    [(speech, _)] = await held.of_salon(scene.house.db, scene.id)
    await scene.do(secrets.decide, speech.turn_id, post=True)
    assert await state_of(scene) == {"gold": 3}


async def test_striking_an_earlier_step_keeps_the_later_ones(scene):
    await put(scene, "gold", 5)
    await add_tool(scene, effects=SPEND)
    await add_tool(scene, name="rest", effects=[{"target": "state.gold", "value": 9}])
    for name in ("dig", "dig", "dig", "rest"):
        await use(scene, KIT, name)
    first, second, _, rest = await scene.do(revisions.to_rewind, 4, None)

    for line, left in ((first, 9), (rest, 3), (second, 4)):
        await scene.do(revisions.strike, line)
        assert await state_of(scene) == {"gold": left}


async def test_a_public_step_does_not_wipe_out_a_secret_one(scene):
    kit = Viewer(account_id=KIT.account_id)
    await put(scene, "gold", 50)
    await add_tool(scene, effects=SPEND)
    await use(scene, KIT, secret=True)
    for _ in range(2):
        await use(scene, LOU)
    assert (await state_of(scene), await state_of(scene, kit)) == ({"gold": 48}, {"gold": 47})
    exported = (await dossier.of_account(scene.house.db, SERVER, LOU.account_id))["state_set"]
    assert sorted(row["value"] for row in exported) == ["48", "49"]

    await scene.do(revisions.strike, (await scene.do(revisions.to_rewind, 2, None))[0])
    assert (await state_of(scene), await state_of(scene, kit)) == ({"gold": 49}, {"gold": 48})

    scene.model.says(sets("gold", 9))
    await scene.nudge("Mira")
    await use(scene, LOU)
    assert await state_of(scene) == await state_of(scene, kit) == {"gold": 8}
