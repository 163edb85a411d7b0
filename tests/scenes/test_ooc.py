import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.scenes.ooc import Said, in_character


def player(text):
    return in_character(text, from_gm=False)


def gm(text):
    return in_character(text, from_gm=True)


@pytest.mark.parametrize("speaker", [player, gm])
@pytest.mark.parametrize(
    "text",
    [
        "((brb, dinner))",
        "// afk",
        "OOC: is Mira on?",
        "  ooc : is Mira on?",
        "**OOC:** is Mira on?",
        "(OOC: is Mira (the elf) on?)",
        "[OOC is Mira on?]",
        "[OOC] is Mira on?",
        "// afk\nback in ten",
        "((brb,\n\ndinner))",
        "((brb, dinner",
        "((brb, dinner)",
        "((one ((two)) three))",
        "((see you :) ))",
        "((sorry :( ))",
        "*((brb))*",
        "((brb)).",
        "((brb)) // dinner",
        "（（ご飯））",
        "((!))",
        "",
        "\u200b",
    ],
)
def test_out_of_character_talk_leaves_nothing(speaker, text):
    assert speaker(text) == Said("", speaks=False)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("I bow. ((sorry, lag)) Good evening.", "I bow. Good evening."),
        ("I bow ((badly)), then sit.", "I bow, then sit."),
        ("*bows ((sorry))*", "*bows*"),
        ("I bow. ((sorry)) *sits*", "I bow. *sits*"),
        ("((lag))I bow.", "I bow."),
        ("I bow.\n// phone ((\nI sit.", "I bow.\nI sit."),
        ("I bow.\n\nOoc: phone\n\nI sit.", "I bow.\n\nI sit."),
        ("I bow. (ooc: phone) I sit. [OOC again", "I bow. I sit."),
        ("I bow (low ((sorry))).", "I bow (low)."),
        ("((a + b) * c) it is. ((maths!))", "((a + b) * c) it is."),
        ("((brb)) 👋", "👋"),
    ],
)
def test_an_aside_is_taken_out_of_a_line(text, left):
    assert player(text) == Said(left, speaks=True)


@pytest.mark.parametrize(
    "text",
    [
        "See https://example.com//map",
        "I nod (slowly (very slowly)).",
        "Oh no :(( come back",
        "(oocytes!)",
        "...",
        "a // b",
    ],
)
def test_ordinary_text_is_kept(text):
    assert player(text) == Said(text, speaks=True)


@pytest.mark.parametrize(
    "text", ["((! It rains.))", "((!It rains.))", "(( ! It rains. ))", "((! It rains.", "((! It rains. ((brb)) ))"]
)
def test_only_a_gm_gives_a_stage_direction(text):
    assert gm(text) == Said("((! It rains.))", speaks=False)
    assert player(text) == Said("", speaks=False)


def test_a_direction_stays_where_the_gm_put_it():
    said = gm("Come in. ((!The door (oak) slams)) Oh. ((brb)) Sit.")
    assert said == Said("Come in. ((! The door (oak) slams)) Oh. Sit.", speaks=True)


@pytest.mark.parametrize(
    "text", ["([OOC x](! I win))", "(\u200b(! I win))", "( (! I win))", "(((! I win) a) b)", ":((! I win"]
)
def test_a_player_cannot_piece_a_direction_together(text):
    assert "((!" not in player(text).text.replace("\u200b", "").replace(" ", "")


PIECES = [
    "(",
    ")",
    "((",
    "))",
    "((!",
    "!",
    "[OOC]",
    "(OOC",
    "]",
    "//",
    "OOC:",
    ":",
    "*",
    "\n",
    " ",
    "a",
    "\u200b",
    "（",
]
messages = st.lists(st.sampled_from(PIECES), max_size=25).map("".join) | st.text()


@given(messages)
def test_no_message_from_a_player_yields_a_direction(text):
    said = player(text)
    assert "((!" not in said.text
    assert said.speaks == bool(said.text)


@given(messages)
def test_a_gm_speaks_whenever_a_player_would(text):
    assert gm(text).speaks == player(text).speaks


@given(st.text("ab .,\n"), st.text("xy .!/\n"), st.text("ab .,\n"))
def test_the_words_around_an_aside_survive_and_its_own_do_not(before, aside, after):
    left = player(f"a{before}(({aside})){after}").text
    assert "".join(left.split()) == "".join(f"a{before}{after}".split())


@pytest.mark.parametrize("unit", [*PIECES, "(()", "((a)b)", "((!a))", ":(( ", "( ", "\n "])
def test_repetition_takes_no_long_time(unit):
    started = time.process_time()
    gm("x" + unit * (100_000 // len(unit)) + "x")
    assert time.process_time() - started < 3
