import pytest

from bot.domain.salon import SeatStatus
from bot.llm.failures import Fault, ModelFailure
from bot.llm.profiles import Profile
from bot.scenes import beginning, revisions
from bot.scenes.confidences import secrets
from bot.storage import held, wardrobe
from tests.support.confidences import native_call, told, whisper, written_call
from tests.support.scene import GM, KIT, house_at
from tests.support.staff import quiet_scene
from tests.support.wardrobe import USUAL, clothe, wear, wearing

CLOAK = written_call("wear", items="Rain cloak")
CLOAKED = USUAL | {"Rain cloak"}


async def begun(house):
    scene = await quiet_scene(house, "Mira", "Bram")
    await clothe(scene, "Mira")
    await scene.do(beginning.begin, GM)
    await scene.say(KIT, "Good evening.")
    return scene


@pytest.fixture
async def scene(house):
    return await begun(house)


@pytest.fixture
async def native(tmp_path):
    async with house_at(tmp_path, profiles=[Profile(name="default", model="scripted", native_tools=True)]) as house:
        yield await begun(house)


async def says(scene, *replies):
    scene.model.says(*replies)
    return await scene.nudge("Mira")


async def test_the_wearer_is_told_every_layer_and_others_only_what_shows(scene):
    mira, bram = await scene.nudge("Mira"), await scene.nudge("Bram")

    assert (
        "You are wearing, innermost first:\n- top: Silk chemise; Wool jacket\n- bottom: Grey skirt\n"
        "- accessories: Garter knife (concealed)\nYour Wool jacket: There is #poison in Mira's lining.\n"
    ) in mira.request.messages[-1].text
    assert "You can see that Mira wears: Wool jacket; Grey skirt." in bram.request.messages[-1].text
    for unseen in ("chemise", "knife", "#poison", "gown", "take_off"):
        assert unseen not in bram.text + "".join(scene.notices)


async def test_one_who_has_stepped_away_is_not_seen(scene):
    await scene.seat("Mira", status=SeatStatus.ABSENT)
    await wear(scene, "Mira", "cloak")

    assert "cloak" not in (await scene.nudge("Bram")).text + "".join(scene.notices)


async def test_a_salon_without_wardrobes_looks_for_none(house, monkeypatch):
    for query in ("shared", "dressings"):
        monkeypatch.delattr(wardrobe, query)
    scene = await quiet_scene(house, "Mira")

    assert "wear" not in (await scene.nudge("Mira")).request.messages[-1].text


async def test_a_written_change_takes_one_call_and_leaves_the_cached_part_alone(scene):
    first = await says(scene, f"It is cold. {written_call('take_off', items='jacket')} {CLOAK}")

    assert scene.texts == ["It is cold."] and len(scene.model.calls) == 1
    assert scene.notices[-1] == "Mira now wears: Rain cloak; Grey skirt."
    assert await wearing(scene, "Mira") == CLOAKED - {"Wool jacket"}
    assert (await scene.nudge("Mira")).request.messages[0] == first.request.messages[0]


@pytest.mark.parametrize(
    "call", ['wear("rain cloak")', '<wear items="Rain cloak"/>', written_call("wear", item=["rain-cloak"])]
)
async def test_looser_calls_work_too(scene, call):
    await says(scene, f"It is cold.\n{call}")

    assert scene.texts == ["It is cold."] and await wearing(scene, "Mira") == CLOAKED


async def test_prose_about_wearing_is_no_call(scene):
    await says(scene, line := 'What I wear ("rags", you say) is my affair. Things to wear: {none}.')

    assert scene.texts == [line]


async def test_a_native_change_is_followed_by_the_line(native):
    first = await says(native, native_call("wear", items="cloak"), "It is cold.")

    assert [tool.name for tool in first.request.tools] == ["whisper", "wear", "take_off"]
    assert "Rain cloak" in native.model.calls[-1].request.messages[-1].text
    assert native.texts == ["It is cold."] and await wearing(native, "Mira") == CLOAKED


async def test_a_written_call_by_itself_is_followed_by_the_line(scene):
    await says(scene, CLOAK, "It is cold.")

    assert scene.texts == ["It is cold."] and await wearing(scene, "Mira") == CLOAKED


async def test_so_is_a_native_call_that_had_to_be_mended(native):
    await says(native, native_call("wear", items="cape"), native_call("wear", items="cloak"), "It is cold.")

    assert native.texts == ["It is cold."] and await wearing(native, "Mira") == CLOAKED


@pytest.mark.parametrize("then", [ModelFailure(Fault.REFUSED, "No."), "[NOTHING TO ADD]"])
async def test_without_a_line_nothing_changes(native, then):
    await says(native, native_call("wear", items="cloak"), then)

    assert await wearing(native, "Mira") == USUAL


async def test_a_change_that_does_not_show_is_not_announced(scene):
    before = scene.notices

    await says(scene, f"One moment. {written_call('take_off', items='knife')}")

    assert scene.notices == before and await wearing(scene, "Mira") == USUAL - {"Garter knife"}


async def test_a_wrong_title_is_explained_to_the_model(scene):
    await says(scene, f"Behold. {written_call('wear', items='cloak, crown')}", "Never mind.")

    assert "Nothing there is called “crown”" in scene.prompt and await wearing(scene, "Mira") == USUAL


async def test_a_gm_can_withhold_the_tools(scene):
    await clothe(scene, "Mira", dresses_itself=False)

    call = await says(scene, f"It is cold. {CLOAK}", "It is cold.")

    assert "take_off" not in call.text and await wearing(scene, "Mira") == USUAL


async def test_regenerate_keeps_the_change_makes_no_other_and_knows_nothing_later(scene):
    await says(scene, f"It is cold. {CLOAK}")
    await wear(scene, "Mira", "lorgnette")
    before = scene.notices
    scene.model.voice = lambda _: f"Brr. {written_call('wear', items='Ball gown')}"

    await scene.regenerate()

    assert "Wool jacket; Rain cloak" in scene.prompt and "Lorgnette" not in scene.prompt
    assert scene.texts == ["Brr."] and scene.notices == before
    assert await wearing(scene, "Mira") == CLOAKED | {"Lorgnette"}


@pytest.mark.parametrize("how", ["delete", "rewind"])
async def test_taking_the_line_back_undoes_the_change_and_its_notice(scene, how):
    await says(scene, f"It is cold. {CLOAK}")

    if how == "delete":
        await scene.delete(scene.lines[-1].id)
    else:
        [line] = await scene.do(revisions.to_rewind, 1, None)
        await scene.do(revisions.rewind, line.id, line.id)

    assert await wearing(scene, "Mira") == USUAL and "cloak" not in "".join(scene.notices)


async def test_what_a_gm_changes_during_a_reply_stands(scene):
    await scene.adjust(pace="when addressed")
    reply = await scene.ponder(KIT, "Mira, it rains.", f"It is cold. {CLOAK}")

    await wear(scene, "Mira", "gown")
    reply.finish()
    await scene.settle()

    assert await wearing(scene, "Mira") == {"Ball gown", "Garter knife"}


@pytest.mark.parametrize("post", [True, False])
async def test_a_held_replys_change_waits_with_it(scene, post):
    await whisper(scene, KIT, "Mira", secret := "The stolen ledger is hidden under the third pew in the chapel.")
    await says(scene, *[f"{secret} {CLOAK}"] * 2)
    [reply] = await held.of_salon(scene.house.db, scene.id)
    assert await wearing(scene, "Mira") == USUAL

    await scene.do(secrets.decide, reply.speech.turn_id, post=post)

    assert await wearing(scene, "Mira") == (CLOAKED if post else USUAL)


async def test_outsiders_cannot_tell_that_a_whisper_asked_for_a_change(tmp_path_factory):
    async def play(answer):
        async with house_at(tmp_path_factory.mktemp("home")) as house:
            scene = await begun(house)
            house.model.voice = lambda call: answer if call.speaker == "Mira" else "Hm."
            await whisper(scene, KIT, "Mira", "Put on your cloak if you will join us.")
            assert "I will." in told(scene, KIT)
            return (await scene.nudge("Bram")).request, scene.notices, await wearing(scene, "Mira")

    assert await play(f"I will. {CLOAK}") == await play("I will.")
