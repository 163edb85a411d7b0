import time
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.prompting.macros import expand


def say(text, **options):
    return expand(text, **{"char": "Wren", "user": "Tom"} | options)


def outcomes(text, **options):
    return {say(text, seed=seed, **options) for seed in range(200)}


def test_names_and_the_original_expand_in_any_letter_case():
    text = "{{Char}} {{USER}} <bot> <BOT> <Char> <user> {{ char }} {{Original}}"
    assert say(text, original="Be {{char}}.") == "Wren Tom Wren Wren Wren Tom Wren Be Wren."


def test_the_original_is_given_once_and_never_as_typed():
    assert say("{{original}}|{{original}}", original="a{{original}}") == "a|"
    assert say("{{original}}Be brief.") == "Be brief."


@pytest.mark.parametrize("name", ["{{char}}", "<bot>", r"\1 \g<0>", "a,b::c", "}}", "{{trim}}"])
def test_a_name_is_never_read_as_a_macro(name):
    assert outcomes("{{user}} {{random:{{user}}}} {{original}}", user=name, original="<user>") == {" ".join([name] * 3)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{random:a, b,c}}", {"a", "b", "c"}),
        ("{{RANDOM::a, b::c}}", {"a, b", "c"}),
        (r"{{random:a\,b,c}}", {"a,b", "c"}),
        ("{{pick:{{char}},<user>,{{random:x,y}}}}", {"Wren", "Tom", "x", "y"}),
        ("{{random:a,b}}{{random:a,b}}", {"aa", "ab", "ba", "bb"}),
        ("{{pick:a,b}}{{pick:a,b}}", {"aa", "bb"}),
        ("{{roll:3}}", {"1", "2", "3"}),
        ("{{roll d2}}", {"1", "2"}),
        ("{{roll::2D2 + 10}}", {"12", "13", "14"}),
    ],
)
def test_chance_reaches_every_outcome_and_no_other(text, expected):
    assert outcomes(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a{{// about {{char}}\nand more }}b{{comment: x}}c{{hidden_key:bell}}", "abc"),
        ("{{reverse:abc}}", "cba"),
        ("a{{newline}}b{{noop}}", "a\nb"),
        ("a\n\n{{trim}}\r\nb", "ab"),
        ("{{description}}{{persona}}", ""),
        ("{{group}}, {{idle_duration}}", "Wren, a moment"),
        ("{{{char}}}", "{Wren}"),
        ("{{ " * 20 + "{{char}}", "{{ " * 20 + "Wren"),
        ("{{mood:{{char}}}}", "{{mood:Wren}}"),
    ],
)
def test_the_other_macros(text, expected):
    assert say(text) == expected


@pytest.mark.parametrize("text", ["{{unknown}}", "{{}}", "{{char", "}} <START> <3", "{{roll:0}}", "{{roll:999d6}}"])
def test_what_is_no_macro_stays(text):
    assert say(text) == text


def test_the_clock_is_passed_in():
    text = "{{time}}|{{isotime}}|{{date}}|{{isodate}}|{{weekday}}|{{time_UTC-2}}"
    now = datetime(2030, 3, 4, 0, 5, tzinfo=UTC)
    assert say(text, now=now) == "12:05 AM|00:05|March 4, 2030|2030-03-04|Monday|10:05 PM"
    assert say(text) == "now|now|today|today|today|now"


@pytest.mark.parametrize(("opening", "closing"), [("{{", ""), ("{{reverse:ab", "}}"), ("\n", "{"), (" ", "}}")])
def test_long_awkward_text_takes_no_time(opening, closing):
    started = time.process_time()
    say("{{" + opening * 50_000 + closing * 50_000)
    assert time.process_time() - started < 2


_parts = ["{{", "}}", "{", "char", "random:", "pick::", "roll:", "reverse:", "time_utc", "original", "//", ",", "+1"]


@given(st.lists(st.sampled_from(_parts) | st.text(max_size=3)).map("".join), st.integers())
def test_any_text_expands_the_same_way_for_one_seed(text, seed):
    options = {"seed": seed, "original": text, "now": datetime(2030, 1, 1, tzinfo=UTC)}
    assert say(text + " {{user}}", **options) == say(text + " {{user}}", **options)
    assert say(text + " {{user}}", **options).endswith(" Tom")
