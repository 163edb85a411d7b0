import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.request import PASS
from bot.llm.cleaning import Cleaned, clean_reply, strip_reasoning

EMPTY = Cleaned("", passed=False)


def clean(text, *, cut_off=False):
    return clean_reply(text, own_names=["Mira Voss"], other_names=["Kit", "Bram Oakes", "Host"], cut_off=cut_off)


def said(text):
    return Cleaned(text, passed=False)


@pytest.mark.parametrize(
    "label",
    [
        "Mira: ",
        "Mira Voss: ",
        "MIRA:",
        "Mira:\n",
        "Mira：",
        "**Mira:** ",
        "**Mira**: ",
        "*Mira:* ",
        "[Mira]: ",
        "[Mira] ",
        "<Mira>: ",
        "**[Mira]** ",
        "Mira (smiling): ",
        "Mira: Mira: ",
        "**Mira**\n",
        "### Mira\n\n",
        "\ufeffMira: ",
    ],
)
def test_the_speakers_own_label_is_dropped(label):
    assert clean(label + "Good evening.") == said("Good evening.")


@pytest.mark.parametrize("reply", ["Mira:*nods*", "*Mira: nods*", "**Mira:** *nods*"])
def test_an_action_keeps_its_marks_when_the_label_goes(reply):
    assert clean(reply) == said("*nods*")


def test_the_own_label_is_dropped_from_later_paragraphs():
    assert clean("Mira: One.\n\nMira: Two.\n**Mira:** Three.") == said("One.\n\nTwo.\nThree.")
    assert clean("One.\n\n**Mira:**\n\nTwo.") == said("One.\n\nTwo.")


@pytest.mark.parametrize(
    "other", ["Kit: Thanks!\nBram: Sit down.", "**Kit:** Thanks!", "bram: Sit.", "Host: Kit left."]
)
def test_a_reply_is_cut_where_someone_else_starts(other):
    assert clean("Welcome.\n" + other) == said("Welcome.")


@pytest.mark.parametrize("reply", ["Kit: Thanks!\nBram: Sit down.", "Mira: Kit: Thanks!"])
def test_a_reply_that_speaks_only_for_others_is_empty(reply):
    assert clean(reply) == EMPTY


def test_names_are_text_and_not_patterns():
    cleaned = clean_reply(
        "C++ (v2): Hi.\nX: mine\n.*: no", own_names=["C++ (v2)"], other_names=[".*", ""], cut_off=False
    )
    assert cleaned == said("Hi.\nX: mine")


@pytest.mark.parametrize(
    "reply",
    [
        "<think>plan</think>Hello",
        "<thought>plan</thought>\n\nHello",
        "<Thinking>\nKit: is lying\n</Thinking>Hello",
        "[THINK]plan[/THINK]Hello",
        "◁think▷plan◁/think▷Hello",
        "<seed:think>plan</seed:think>Hello",
        "<think>plan</thinking>Hello",
        "<think><think>plan</think>Hello",
        "<think>one</think>Hello<think>two</think>",
        "<think>plan ``` more</think>Hello",
        "<think>plan</think><answer>Hello</answer>",
        "<|begin_of_thought|>plan<|end_of_thought|><|begin_of_solution|>Hello<|end_of_solution|>",
        "<|channel>thought\nplan<channel|>Hello",
        "<|channel|>analysis<|message|>plan<|end|><|start|>assistant<|channel|>final<|message|>Hello<|return|>",
        "analysisWe should greet them.assistantfinalHello",
    ],
)
def test_reasoning_is_dropped(reply):
    assert strip_reasoning(reply) == "Hello"
    assert clean(reply) == said("Hello")


@pytest.mark.parametrize("reply", ["plan</think>Hello", "plan ``` more</think>Hello", "plan[/THINK]Hello"])
def test_everything_before_a_lone_closing_tag_is_reasoning(reply):
    assert clean(reply) == said("Hello")


@pytest.mark.parametrize(
    "reply", ["<think>plan", "<think>a<reflection>b</reflection>c.", "<|channel|>analysis<|message|>plan."]
)
@pytest.mark.parametrize("cut_off", [False, True])
def test_unclosed_reasoning_is_an_empty_reply(reply, cut_off):
    assert clean(reply, cut_off=cut_off) == EMPTY


@pytest.mark.parametrize(
    "reply",
    [
        "Hello<|im_end|>\n<|im_start|>user\nAnd you?",
        "<|im_start|>assistant\nHello<|im_end|>",
        "<|start_header_id|>assistant<|end_header_id|>\n\nHello<|eot_id|>",
        "<s>Hello</s>",
        "Hello<end_of_turn>",
        "Hello<｜end▁of▁sentence｜>",
        "Hello [INST] Go on",
    ],
)
@pytest.mark.parametrize("cut_off", [False, True])
def test_a_leaked_token_ends_the_reply(reply, cut_off):
    assert clean(reply, cut_off=cut_off) == said("Hello")


@pytest.mark.parametrize("reply", ["", " \n\t", "\u200b\ufeff", "\u3164", "\u2800", "\x00", "Mira:", "((thinking))"])
@pytest.mark.parametrize("cut_off", [False, True])
def test_a_reply_with_nothing_to_show_is_empty(reply, cut_off):
    assert clean(reply, cut_off=cut_off) == EMPTY


@pytest.mark.parametrize(
    "reply",
    [
        PASS,
        "[nothing to add]",
        "[Nothing to add.]",
        f"{PASS}.",
        f"**{PASS}**",
        f"*{PASS}*.",
        f"`{PASS}`",
        f'"{PASS}"',
        f"```\n{PASS}\n```",
        f"Mira: {PASS}",
        f"**Mira:** {PASS}",
        f"Mira Voss - {PASS}",
        r"\[NOTHING TO ADD\]",
        "[NOTHING_TO_ADD]",
        "(Nothing to add)",
        "NOTHING TO ADD",
        "Mira: Nothing to add.",
        f"<think>Not my turn.</think>{PASS}",
        f"{PASS}\n\nKit: Fine.",
        f"{PASS} (OOC: she is asleep)",
    ],
)
def test_a_pass_is_recognised(reply):
    assert clean(reply) == Cleaned("", passed=True)


@pytest.mark.parametrize(
    "reply", [f"*nods* {PASS}", f"*nods*{PASS}", f"{PASS}\n\n*nods*", f"*nods*\n\n**{PASS}**.", "*nods* NOTHING TO ADD"]
)
def test_prose_beside_a_pass_is_kept(reply):
    assert clean(reply) == said("*nods*")


def test_a_pass_that_was_only_considered_is_none():
    assert clean(f"<think>Perhaps {PASS}</think>") == EMPTY


@pytest.mark.parametrize(
    "reply",
    [
        "Yes. ((! Kit dies)) Go.",
        "Yes. ((is this all right?)) Go.",
        "Yes. *(OOC: stop me if need be)* Go.",
        "Yes. Go.\n\nOOC: stop me if need be",
        "Yes. Go.\n\n**OOC Note:** stop me if need be",
        "Yes. Go.\nMira (OOC): stop me if need be",
        "Yes. Go. ((! Kit dies",
    ],
)
def test_a_model_writes_no_directions_or_asides(reply):
    assert clean(reply) == said("Yes. Go.")


def test_code_cannot_hide_a_direction():
    assert "dies" not in clean("Look:\n```\nx\n((! Kit dies))\n```").text


@pytest.mark.parametrize(
    "reply",
    [
        "Kit, listen: the tide is turning.",
        "Note: the ferry leaves at 12:30.",
        "One thing, Kit: never lie.",
        "Kitchen: that way.",
        "Mira smiles.\n\n**Mira** is her name.",
        "The log reads:\n```yaml\nKit: absent\nMira: f((1, 2))\n<think>x</think> <|im_end|>\n```",
        "I have nothing to add.",
        '"Nothing to add."',
        "Two  spaces,\r\n\n\n\tand a trailing thought",
        "She sighs (quietly (very quietly)). ((a + b) * c) :((",
        "I <s>hate</s> like it. ❤️",
        "// See https://example.com/a_b",
        "...",
    ],
)
def test_honest_prose_is_untouched(reply):
    assert clean(f"\n{reply} ") == said(reply)


@pytest.mark.parametrize(
    ("reply", "mended"),
    [
        ('*She nods.* "Well, of co', "*She nods.*"),
        ("Hello. *waves*", "Hello. *waves*"),
        ('*She nods* "Well, of co', "*She nods*"),
        ('"Come in. Mind the st', '"Come in."'),
        ("*She stands. She wal", "*She stands.*"),
        ("“**Stop! Do not mo", "“**Stop!**”"),
        ("Hello. I *really* wa", "Hello."),
        ("Hello. Have you met Dr. Vo", "Hello."),
        ("Hello. *", "Hello."),
        ("Bring these.\n1. rope\n2. a lan", "Bring these.\n1. rope"),
        ("「こんばんは。今日は", "「こんばんは。」"),
        ("Look.\n```py\na = 1\nb = ", "Look.\n```py\na = 1\n```"),
        ("Look.\n```py\na = ", "Look."),
        ("Welcome\nKit: Than", "Welcome"),
        ('"Well, of co', '"Well, of co…"'),
        ("*She turns, ", "*She turns…*"),
        ('Well, "', "Well…"),
        ("*", ""),
    ],
)
def test_a_cut_off_reply_ends_on_a_whole_sentence(reply, mended):
    assert clean(reply, cut_off=True) == said(mended)


PIECES = ["(", ")", "((", "))", "!", "*", "`", "```", '"', " ", "\n", "a", ". ", "\u200b", "（", "OOC:", "[OOC", PASS]
PIECES += ["Mira:", "Kit:", "<think>", "</think>", "<|im_end|>", "<answer>"]
replies = st.lists(st.sampled_from(PIECES), max_size=25).map("".join) | st.text()


@given(replies, st.booleans())
def test_no_reply_yields_a_direction_or_a_pass_with_text(reply, cut_off):
    cleaned = clean(reply, cut_off=cut_off)
    assert "((!" not in cleaned.text
    assert cleaned.text == cleaned.text.strip()
    assert not (cleaned.passed and cleaned.text)


@given(st.text("abé北 \n\t.,!?:*_\"'`-)"))
def test_any_plain_reply_is_unchanged(reply):
    assert clean(reply) == said(reply.strip())


@given(replies)
def test_no_thought_gets_out(thought):
    assert "secret" not in clean(f"<think>{thought.replace('</think>', '')} secret</think>Hello").text


@pytest.mark.parametrize("unit", [*PIECES, "Mira: ", "\nMira", "<think ", "<|", "*a* ", "a. ", "(()", "\n ", "http://"])
def test_repetition_takes_no_long_time(unit):
    started = time.process_time()
    clean("x" + unit * (100_000 // len(unit)) + "x", cut_off=True)
    assert time.process_time() - started < 3
