import asyncio
import json

import pytest

from bot.characters.cards import blank_card
from bot.domain.errors import SoireeError
from bot.llm.failures import Fault, ModelFailure
from bot.scenes import revisions
from bot.scenes.pascal import workshop
from bot.storage import dossier, erasures, state
from tests.support.confidences import native_call, written_call
from tests.support.pascal import add_tool, definition, give_facts, offers, put, reports, rule, state_of, use
from tests.support.scene import GM, KIT, LOU, SERVER

DEPTH = {"depth": {"type": "integer", "default": 2, "min": 1, "max": 9, "description": "In feet"}}
WHERE = {"where": {"type": "string", "default": "here"}}
EXACTLY_DEPTH = {"min": {"$param": "depth"}, "max": {"$param": "depth"}, "multiplier": 10, "offset": 0.5, "round": True}
SPEND = [{"target": "state.gold", "value": "{{state.gold}} - 1"}]


async def test_a_character_uses_a_tool_from_its_vault(scene):
    assert not offers(await scene.nudge("Mira"), "custom_tool")
    await add_tool(scene, "Mira", parameters=DEPTH, roll="1d6", rows=[{"gte": 7}], message="{{params.depth}} feet.")
    scene.model.says(native_call("custom_tool", tool="dig", values={"depth": 40}), "Phew.")
    first = await scene.nudge("Mira")

    assert "- dig: Dig for treasure. [1d6; success >=7] depth=2 (In feet)" in f"{first.text}{first.request.tools}"
    [report] = reports(scene)
    assert report.startswith("🎲 **Mira** uses Dig: 1d6 (") and report.endswith("9 feet.") and report in scene.prompt


async def test_hidden_odds_reach_no_prompt(scene):
    await add_tool(scene, roll="1d977", rows=[{"gte": 978}], revealOdds=False, message="Mud.")
    scene.model.says(written_call("custom_tool", tool="dig"), "Mud again.")
    await scene.nudge("Mira")
    assert "Mud." in scene.prompt and "97" not in repr(scene.model.voice_calls()[-1].request)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("", "21 here"),
        ("3", "31 here"),
        ("Depth=2.5 where=the old well", "31 the old well"),
        ("depth: -4, where: *x* {{value}}", "11 \\*x\\* {{value}}"),
        ('{"depth": 4, "where": null}', "41 here"),
    ],
)
async def test_values_as_people_type_them(scene, values, message):
    await add_tool(scene, parameters=DEPTH | WHERE, roll=EXACTLY_DEPTH, message="{{value}} {{params.where}}")
    assert await use(scene, KIT, "DIG", values) == message


async def test_a_wrong_name_or_value_says_what_would_do(scene):
    await add_tool(scene, parameters=DEPTH)
    for name, values, why in [("dug", "", "Try `dig`"), ("dig", "width=2", "only `depth"), ("dig", "nan", "a number")]:
        with pytest.raises(SoireeError, match=why):
            await use(scene, KIT, name, values)
    await rule(scene, players="game masters")
    with pytest.raises(SoireeError, match="Only game masters"):
        await use(scene, KIT)
    assert not reports(scene)


async def test_the_first_outcome_whose_tests_all_hold_wins(scene):
    rows = [
        {"metadata": {"spade": {"neq": "bent"}}},
        {"params": {"where": {"contains": "well"}}, "roll": {"lt": 3}},
        {"gte": {"$state": "rock.hardness", "fallback": 50}},
    ]
    await add_tool(scene, parameters=DEPTH | WHERE, roll=EXACTLY_DEPTH, rows=rows, message="{{state.rock}} {{oops}}")
    await give_facts(scene, "Mira", spade="sharp")

    assert await use(scene, character="Mira") == "row 0"
    assert await use(scene, values="where=the well") == "row 1"
    assert await use(scene, values="depth=3 where=the well") == "{{state.rock}} {{oops}}"
    await put(scene, "rock.hardness", 21)
    assert await use(scene) == "row 2"


async def test_the_nearest_tool_wins_and_a_gate_follows_what_effects_wrote(scene):
    wear_out = [{"target": "metadata.spade", "value": False}]
    await add_tool(scene, message="By hand.")
    await add_tool(
        scene, "Mira", message="By spade.", availableWhen={"metadata": {"spade": {"eq": True}}}, effects=wear_out
    )
    await add_tool(scene, "Noor", disabled=True)
    await give_facts(scene, "Mira", spade=True)

    assert [await use(scene, character=name) for name in ("Bram", "Mira", "Mira")] == [
        "By hand.",
        "By spade.",
        "By hand.",
    ]
    assert not offers(await scene.nudge("Noor"), "custom_tool")
    assert (await scene.house.cast.sheet(await scene.character("Mira"))).kit.facts == {"spade": True}
    with pytest.raises(SoireeError, match="Only a game master"):
        await use(scene, KIT, character="Mira")


async def test_effects_see_each_other_and_go_with_a_rewind(scene):
    effects = [
        *SPEND,
        {"target": "state.broken", "value": "1 / 0"},
        {"target": "state.won", "value": True, "when": {"outcome": {"eq": "success"}}},
        {"target": "state.note", "value": "{{state.gold}} + ' left'"},
    ]
    await put(scene, "gold", 5)
    await add_tool(scene, effects=effects)
    scene.model.says(written_call("custom_tool", tool="dig") * 2, "Twice.")
    await scene.nudge("Mira")
    assert await state_of(scene) == {"gold": 3, "note": "3 left"}

    salon = await scene.salon()
    await asyncio.gather(*(workshop.run(scene.house, salon, person, "dig", "") for person in (KIT, LOU)))
    assert (await state_of(scene))["gold"] == 1

    undone = await scene.do(revisions.to_rewind, 3, None)
    await scene.do(revisions.rewind, undone[0].id, undone[-1].id)
    assert await state_of(scene) == {"gold": 5}


async def test_a_secret_runs_effects_do_not_show_in_a_public_one(scene):
    await put(scene, "gold", 5)
    await add_tool(scene, effects=SPEND, message="Had {{state.gold}}.", defaultVisibility="whisper")

    assert [await use(scene, KIT), await use(scene, KIT)] == ["Had 5.", "Had 4."] and not reports(scene)
    assert await use(scene, KIT, to="Lou") == await use(scene, KIT, secret=False) == "Had 5."


async def test_a_tool_can_consult_the_utility_model_and_outlives_its_failure(scene):
    llm = {"prompt": "Is there gold at {{params.where}}?", "errorMessage": "The rod is still."}
    await add_tool(
        scene, parameters=WHERE, llm=llm, rows=[{"llm": {"eq": "YES"}}, {"llm": {"gt": 6}}], message="{{llm}}"
    )
    scene.model.says("Yes.", "7", "Only <@1> knows", ModelFailure(Fault.SET_UP, "No key."))

    assert [await use(scene) for _ in range(4)] == ["row 0", "row 1", "Only \\<@1\\> knows", "The rod is still."]
    assert scene.model.calls[-1].text == "Is there gold at here?"


async def test_a_broken_file_is_left_out_and_named_and_tools_outlast_a_new_card(scene):
    await add_tool(scene, "Mira")
    mira = await scene.character("Mira")
    (scene.house.cast.folder(mira) / "Tools" / "Bad.TOOL.json").write_text(json.dumps(definition("bad", roll="d1")))
    await give_facts(scene, "Mira", spade=True)
    await scene.house.cast.add(SERVER, blank_card("Mira"), replace=True)

    assert offers(await scene.nudge("Mira"), "custom_tool") and (await scene.house.cast.sheet(mira)).kit.facts
    assert "`Mira/Tools/Bad.TOOL.json`: `roll` must be dice" in await scene.do(workshop.describe, GM)
    assert "Bad" not in await scene.do(workshop.describe, KIT)
    await scene.do(workshop.remove, mira, "Bad.TOOL.json")
    assert "Bad" not in await scene.do(workshop.describe, GM)


async def test_what_a_player_wrote_to_the_state_is_theirs_to_take_away_and_does_not_outlast_retention(scene):
    db, now = scene.house.db, scene.house.clock().timestamp()
    await put(scene, "gold", 5)
    await add_tool(scene, parameters=WHERE, effects=[*SPEND, {"target": "state.last", "value": "{{params.where}}"}])
    await use(scene, LOU, values="the orchard")
    await use(scene, KIT, values="my garden")
    assert "my garden" in str((await dossier.of_account(db, SERVER, KIT.account_id))["state_set"])

    async with db.transaction() as tx:
        await erasures.finish(tx, await erasures.add(tx, SERVER, KIT.account_id, now))
    assert await state_of(scene) == {"gold": 3, "last": ""}
    assert not (await dossier.of_account(db, SERVER, KIT.account_id))["state_set"]

    await put(scene, "last", "nowhere")
    await use(scene, LOU, values="the orchard")
    async with db.transaction() as tx:
        await state.forget_words_before(tx, SERVER, now + 1)
    assert await state_of(scene) == {"gold": 2, "last": ""}
