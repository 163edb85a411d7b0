import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.request import ToolCall
from bot.llm.written_calls import MOST_CALLS, read_arguments, take, write

WHISPER = ("whisper", {"to": "Kit", "message": "Try the well."})
ARGUMENTS = '{"to": "Kit", "message": "Try the well."}'
CALL = f'{{"name": "whisper", "arguments": {ARGUMENTS}}}'
FORMS = [
    f'<tool name="whisper">{ARGUMENTS}</tool>',
    f"<tool name='whisper'>\n```json\n{ARGUMENTS}\n```\n</tool>",
    f"<tool name=whisper>{ARGUMENTS}",
    f'```xml\n<tool name="whisper">{ARGUMENTS}</tool>\n```',
    f'`<tool name="whisper">{ARGUMENTS}</tool>`',
    f'[tool name="whisper"]{ARGUMENTS}[/tool]',
    "<tool name=\"whisper\">{to: \"Kit\", 'message': 'Try the well.',}</tool>",
    '<tool name="whisper">{"to": "Kit", "message": "Try the well."</tool>',
    "<tool name=“whisper”>{“to”: “Kit”, “message”: “Try the well.”}</tool>",
    '<tool name="whisper" to="Kit" message="Try the well."/>',
    '<tool name="whisper" to="Kit" message="Try the well.">',
    '<tool name="whisper" to="Kit">Try the well.</tool>',
    '<tool name="whisper"><to>Kit</to><message>Try the well.</message></tool>',
    '<whisper to="Kit">Try the well.</whisper>',
    f"<tool_call>\n{CALL}\n</tool_call>",
    f"<tool_call>{CALL}",
    "<tool_call><function=whisper>\n<parameter=to>\nKit\n</parameter>\n"
    "<parameter=message>\nTry the well.\n</parameter>\n</function></tool_call>",
    "<tool_call>whisper\n<arg_key>to</arg_key><arg_value>Kit</arg_value>"
    "<arg_key>message</arg_key><arg_value>Try the well.</arg_value></tool_call>",
    '<function_calls><invoke name="whisper"><parameter name="to">Kit</parameter>'
    '<parameter name="message">Try the well.</parameter></invoke></function_calls>',
    f"<function=whisper>{ARGUMENTS}</function>",
    f"[TOOL_CALLS] [{CALL}]",
    f"[TOOL_CALLS]whisper[ARGS]{ARGUMENTS}",
    f"[TOOL_REQUEST]{CALL}[END_TOOL_REQUEST]",
    CALL,
    ARGUMENTS,
    f"```json\n{CALL}\n```",
    f'{{"type": "function", "name": "whisper", "parameters": {ARGUMENTS}}}',
    f'{{"tool_calls": [{{"type": "function", "function": {CALL}}}]}}',
    f'{{"whisper": {ARGUMENTS}}}',
    '{"tool": "whisper", "to": "Kit", "message": "Try the well."}',
    'whisper(to="Kit", message="Try the well.")',
    "[whisper(to='Kit', message='Try the well.')]",
    'whisper("Kit", "Try the well.")',
    f"whisper({ARGUMENTS})",
    f"whisper: {ARGUMENTS}",
    '```tool_code\nprint(whisper(to="Kit", message="Try the well."))\n```',
]


def read(text, *tools):
    rest, calls = take(text, *tools)
    return rest, [(call.name, call.arguments) for call in calls]


@pytest.mark.parametrize("form", FORMS)
def test_a_call_in_any_form_leaves_the_words_around_it(form):
    assert read(form) == ("", [WHISPER])
    assert read(f"Good evening.\n\n{form}\nTea?") == ("Good evening.\n\nTea?", [WHISPER])


@pytest.mark.parametrize("form", FORMS)
def test_a_call_that_is_cut_off_leaves_nothing_behind(form):
    for end in range(form.index("Try") + 3, len(form)):
        rest, calls = read(f"Good evening.\n{form[:end]}")
        assert "Try" not in rest and "Kit" not in rest
        assert len(calls) == 1


@pytest.mark.parametrize(
    "broken",
    [
        '<tool name="whisper">Kit, try the well.</tool>',
        '<tool name="whisper">Kit,\n\ntry the well.',
        '<tool name="whisper" to="Kit" message="Say "no" at the well."/>',
        'whisper(to="Kit", message="Say "a) or b" at the well.")',
        "whisper(to=Kit, message=Try the well)",
        f'<tool name="whisper">{"[" * 5000} well</tool>',
    ],
)
def test_a_broken_call_has_no_arguments_and_stays_out_of_the_text(broken):
    assert read(f"Good evening. {broken}") == ("Good evening.", [("whisper", None)])


def test_several_calls_in_one_fence_have_ids_of_their_own():
    rest, calls = take(f'```\n{FORMS[0]}\n<tool name="roll">{{"dice": "2d6"}}</tool>\n```\nTea?')
    assert (rest, [call.name for call in calls], len({call.id for call in calls})) == ("Tea?", ["whisper", "roll"], 2)


def test_loose_forms_count_for_the_tools_that_are_named():
    assert read('Hm. roll(dice="2d6", times=2) Well?', ["roll"]) == (
        "Hm. Well?",
        [("roll", {"dice": "2d6", "times": 2})],
    )
    assert read('roll(dice="2d6")') == ("", [("roll", {"dice": "2d6"})])


@pytest.mark.parametrize(
    "text",
    [
        "A whisper (soft, low) goes round. <toolbox> [Tools] {sigh}",
        'Her voice drops to a whisper ("Run," perhaps).',
        'The tag reads {"name": "Rex", "age": 4}.',
        '```python\nprint(end="")\n```',
        "[Whispers to Kit] Run.",
    ],
)
def test_other_text_is_left_as_it_is(text):
    assert take(text) == (text, [])


def test_a_model_stuck_in_a_loop_leaks_nothing():
    assert read("Tea? " + FORMS[0] * 500) == ("Tea?", [WHISPER] * MOST_CALLS)


def test_arguments_are_mended_but_must_be_an_object():
    written = ["{'to': 'Kit'", '"{\\"to\\": \\"Kit\\"}"', "[1]", "Kit", None]
    assert list(map(read_arguments, written)) == [{"to": "Kit"}, {"to": "Kit"}, None, None, None]


PIECES = ["</tool>", "<tool>", "<tool ", "[TOOL_CALLS]", "whisper(", "name=", "```", "a", *"{}[]()<>\"'\\:, \n"]
jumbles = st.lists(st.sampled_from(PIECES + FORMS), max_size=12).map("".join)


@given(jumbles | st.text())
def test_any_message_survives_the_form_that_we_ask_for(message):
    call = ToolCall(id="call00000", name="whisper", arguments={"to": "Kit", "message": message})
    assert take(f"Well. {write(call)} Tea?") == ("Well. Tea?", [call])


@given(jumbles)
def test_no_jumble_leaves_a_call_in_the_text(text):
    assert "Try the well" not in take(text)[0]


def test_the_prompts_own_example_is_taken_out_and_is_no_call():
    assert take('Good evening.\n<tool name="whisper">{"to": "…", "message": "…"}</tool>') == ("Good evening.", [])
