from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.errors import SoireeError
from bot.domain.line import GAME_MASTER
from bot.domain.state import GameState, Tier, find, keys_of, value_of
from bot.scenes import revisions
from bot.scenes.pascal import keeping
from tests.support.confidences import whisper, written_call
from tests.support.pascal import offers, put, reports, state_of
from tests.support.scene import KIT, Scene


async def sets(scene, key, value, name="Mira"):
    scene.model.says(f"So. {written_call('game_state', key=key, value=value)}")
    await scene.nudge(name)


async def reads(scene, name):
    scene.model.says(written_call("game_state"), "I see.")
    await scene.nudge(name)
    return scene.model.voice_calls()[-1].request.messages[-1].text


async def test_the_tool_comes_with_the_first_key_and_setting_one_takes_one_call(scene):
    assert not offers(await scene.nudge("Mira"), "game_state")
    await put(scene, "gold", 10)
    await sets(scene, "gold", 7)

    assert await state_of(scene) == {"gold": 7} and reports(scene) == ["📝 **Mira** sets gold to 7"]
    assert len(scene.model.voice_calls()) == 2
    assert '{"gold": 7}' in await reads(scene, "Bram")


async def test_the_nearest_tier_wins_and_a_tool_never_writes_beyond_its_campaign(scene):
    sister = await Scene.open(scene.house, channel_id=101, campaign=(await scene.salon()).campaign.name)
    stranger = await Scene.open(scene.house, channel_id=102)
    await put(scene, "world", {"year": 1920, "moon": "new"}, Tier.SERVER)
    await sets(scene, "world.moon", "full")
    await put(scene, "world.year", 1921, Tier.SCENE)

    assert await state_of(scene) == {"world": {"year": 1921, "moon": "full"}}
    assert await state_of(sister) == {"world": {"year": 1920, "moon": "full"}}
    assert await state_of(stranger) == {"world": {"year": 1920, "moon": "new"}}


@pytest.mark.parametrize(
    ("key", "value"),
    [("_round", 2), ("kit._max", 99), ("kit", 1), ("kit", "null"), ("kit[0]", 1), ("lou", {"_max": 1}), (" _new", 1)],
)
async def test_a_model_cannot_change_a_reserved_key(scene, key, value):
    await put(scene, "_round", 1)
    await put(scene, "kit", {"_max": 9})
    await sets(scene, key, value)

    assert await state_of(scene) == {"_round": 1, "kit": {"_max": 9}} and "for game masters" in scene.prompt


async def test_a_rewind_undoes_what_tools_did_and_not_what_a_game_master_set(scene):
    await put(scene, "gold", 10)
    await sets(scene, "gold", 7)
    await sets(scene, "gold", 3)
    await put(scene, "weather", "rain")
    await scene.regenerate()
    assert (await state_of(scene))["gold"] == 3

    [last] = await scene.do(revisions.to_rewind, 1, None)
    await scene.do(revisions.rewind, last.id, last.id)
    assert await state_of(scene) == {"gold": 7, "weather": "rain"}


async def test_what_is_set_in_a_whisper_holds_only_for_those_who_were_there(scene):
    await put(scene, "traitor", "unknown")
    scene.model.says(f"Noted. {written_call('game_state', key='traitor', value='Noor')}")
    await whisper(scene, KIT, "Mira", "It is her.")

    assert '"Noor"' in await reads(scene, "Mira") and '"unknown"' in await reads(scene, "Bram")
    assert 'changed in private to "Noor"' in await scene.do(keeping.describe) and not reports(scene)
    await put(scene, "traitor", None)
    assert await state_of(scene, GAME_MASTER) == {}


async def test_lists_and_limits(scene):
    await put(scene, "bag", ["rope", "lamp"])
    await put(scene, "bag[2]", "key")
    await put(scene, "bag[0]", None)
    assert await state_of(scene) == {"bag": ["lamp", "key"]}

    with pytest.raises(SoireeError, match=r"its next is `\[2\]`"):
        await put(scene, "bag[9]", 1)
    with pytest.raises(SoireeError, match="Clear some keys"):
        for number in range(10):
            await put(scene, f"page{number}", "x" * 900)


@given(st.lists(st.tuples(st.text("ab_.[]01 ", max_size=7), st.text('{}[]":,a1e9 NaN', max_size=9)), max_size=5))
def test_whatever_is_typed_is_refused_or_can_be_read_back(writes):
    known = GameState()
    for key, typed in writes:
        with suppress(SoireeError):
            keys, value = keys_of(key), value_of(typed)
            known = known.after(known.change(Tier.SCENE, keys, value))
            assert find(known.merged, keys) == value
