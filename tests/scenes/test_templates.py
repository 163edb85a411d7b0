"""Roleplay templates, in the prompt and at the intake."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.errors import SoireeError
from bot.domain.template import BUILT_IN, FREE, Marks
from bot.scenes.instructions import templates
from bot.scenes.ooc import in_character
from tests.support.confidences import whisper
from tests.support.scene import GM, KIT, Scene

_, STANDARD, QUILLTAP, NOVEL = BUILT_IN
ANGLES, SINGLE, PERCENT, SLASHES = Marks("<<", ">>"), Marks("(", ")"), Marks("%"), Marks("//")
MARKS = st.sampled_from([ANGLES, SINGLE, PERCENT, SLASHES, Marks("||", "||"), Marks("[ooc]", "[/ooc]")])


@pytest.mark.parametrize(
    ("marks", "typed", "heard"),
    [
        (ANGLES, "I knock <<is it locked?>> twice.", "I knock twice."),
        (ANGLES, "I knock. <<brb\ndinner", "I knock."),
        (ANGLES, "I knock ((still an aside)) <<and ((this)) too>>", "I knock"),
        (ANGLES, "I knock <<! and the door falls in>>", "I knock"),
        (SINGLE, "I knock (brb (dinner) soon) twice.", "I knock twice."),
        (SINGLE, "Oh :( I knock (brb :) dinner)", "Oh :( I knock"),
        (Marks("||", "||"), "||a|| I knock ||b|| twice.", "I knock twice."),
        (Marks("[ooc]", "[/ooc]"), "I knock [OOC]brb[/OOC] twice.", "I knock twice."),
        (PERCENT, "% brb\nI pay 5% more.", "I pay 5% more."),
        (PERCENT, "// brb\nand more", ""),
        (SLASHES, "// back now\n[I knock.]", "[I knock.]"),
    ],
)
def test_what_a_player_marks_is_dropped(marks, typed, heard):
    assert in_character(typed, from_gm=False, marks=marks).text == heard


@given(MARKS, st.text("ab .\n"), st.text("xy .!"), st.text("ab .\n"))
def test_nothing_in_the_marks_is_heard_and_all_else_is(marks, before, aside, after):
    heard = in_character(f"a{before}\n{marks.around(aside)}\n{after}", from_gm=False, marks=marks).text

    assert [letter for letter in heard if letter.isalpha()] == [each for each in f"a{before}{after}" if each.isalpha()]


@given(MARKS, st.lists(st.sampled_from(["(", ")", "<<", ">>", "!", "%", "//", "||", "\n", " ", "a"])).map("".join))
def test_no_marks_let_a_player_give_a_stage_direction(marks, text):
    assert "((!" not in in_character(text, from_gm=False, marks=marks).text.replace(" ", "")


@given(MARKS)
def test_a_gm_directs_in_the_templates_marks(marks):
    said = in_character(marks.around("! The lamp goes out."), from_gm=True, marks=marks)

    assert (said.text, said.speaks) == ("((! The lamp goes out.))", False)


@pytest.mark.parametrize("template", BUILT_IN[1:], ids=lambda template: template.name)
def test_a_built_in_template_comes_back_from_the_form(template):
    assert templates.from_form(templates.typed(template)) == template.model_copy(update={"name": "Custom"})


@pytest.mark.parametrize(
    ("form", "reason"),
    [
        ({"action": "**"}, "around the word"),
        ({"action": "text*"}, "around the word"),
        ({"ooc": "text"}, "needs a sign"),
        ({"ooc": "a text"}, "needs a sign"),
        ({"action": "*text*", "thought": "*…*"}, "same marks"),
        ({"action": "((text))"}, "taken as out of character"),
        ({"action": "**text**", "ooc": "* text"}, "taken as out of character"),
        ({"ooc": "[text]"}, "square brackets"),
    ],
)
def test_marks_that_cannot_work_are_refused(form, reason):
    with pytest.raises(SoireeError, match=reason):
        templates.from_form(form)


async def test_one_template_serves_the_prompt_the_intake_edits_and_whispers(house):
    scene = await Scene.open(house, "Mira")
    custom = templates.from_form({"action": "~text~", "ooc": "<<text>>", "style": "{{char}} uses the past tense."})
    await scene.do(templates.choose, custom, for_campaign=False)

    await scene.say(KIT, "<<secret>>")
    assert not scene.model.calls
    message_id = await scene.say(KIT, "~I knock.~ <<secret>>")
    await scene.edit(KIT, message_id, "~I knock twice.~ <<secret>>")
    await scene.say(GM, "<<! It rains.>>")
    await whisper(scene, KIT, "Mira", "Psst. <<secret>>")

    told = ("actions like this: ~words~", "Mira uses the past tense.", "~I knock twice.~", "((! It rains.))", "Psst.")
    assert [words for words in told if words not in scene.prompt] == []
    assert not any("secret" in call.text for call in scene.model.calls)


async def test_a_reply_keeps_the_templates_marks(house):
    scene = await Scene.open(house, "Mira", "Bram")
    await scene.do(templates.choose, QUILLTAP, for_campaign=False)
    scene.model.says("[She opens the door.] Come in. {Not him again.}")

    await scene.say(KIT, "[I knock.] Mira?")

    assert scene.texts[0] == "[She opens the door.] Come in. {Not him again.}"


async def test_a_salon_goes_by_its_own_template_else_its_campaigns(house):
    hall, yard = [await Scene.open(house, "Mira", channel_id=each, campaign="Wharf") for each in (100, 200)]
    await yard.do(templates.choose, FREE, for_campaign=False)

    await hall.do(templates.choose, STANDARD, for_campaign=True)

    assert ["*words*" in (await each.nudge("Mira")).text for each in (hall, yard)] == [True, False]
    assert ["Marks:" in each.notices[-1] for each in (hall, yard)] == [True, False]

    await yard.do(templates.choose, None, for_campaign=False)
    assert "*words*" in (await yard.nudge("Mira")).text
