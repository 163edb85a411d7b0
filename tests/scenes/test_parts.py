import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.scenes.parts import rejoin, same_text, split_text


def units(text):
    return len(text.encode("utf-16-le")) // 2


def test_a_text_that_fits_is_one_part():
    assert split_text(" Hello *there\n") == ["Hello *there"]
    assert split_text("x" * 2000) == ["x" * 2000]


def test_long_prose_is_cut_between_paragraphs():
    paragraph = ("The tide came in. " * 50).strip()
    pair = f"{paragraph}\n\n{paragraph}"
    assert split_text(f"{pair}\n\n{pair}\n\n{paragraph}") == [pair, pair, paragraph]


def test_a_long_paragraph_is_cut_between_sentences_then_words():
    assert split_text('"It is late." Ask Dr. Voss the way.', 25) == ['"It is late."', "Ask Dr. Voss the way."]
    assert split_text("one two three four five", 15) == ["one two three", "four five"]
    assert split_text("今日は晴れです。明日は雨です。", 10) == ["今日は晴れです。", "明日は雨です。"]


def test_text_without_spaces_is_cut_anywhere():
    assert split_text("x" * 2500) == ["x" * 2000, "x" * 500]


@pytest.mark.parametrize("mark", ["*", "**", "***", "_", "__", "||", "~~", "`"])
def test_a_style_is_closed_and_reopened(mark):
    parts = split_text(f"{mark}{'step ' * 600}on{mark}")
    assert len(parts) == 2
    for part in parts:
        assert len(part) <= 2000
        assert part.removeprefix(mark).removesuffix(mark) == part.strip(mark + " ")
        assert part.startswith(mark) and part.endswith(mark)


def test_nested_styles_close_in_order():
    assert split_text("||**one two three four five**||", 24) == ["||**one two three**||", "||**four five**||"]


def test_a_fence_is_reopened_with_its_language_and_indentation_and_no_italics():
    parts = split_text("```py\nif a *b:\n    first(*c)\n    second(d*)\n```", 36)
    assert parts == ["```py\nif a *b:\n    first(*c)\n```", "```py\n    second(d*)\n```"]


@pytest.mark.parametrize(
    "text", ["* one two three four *", "2 * 3 is six, as 3 * 2", "a_b one two three c_d", r"\*one two three four\*"]
)
def test_marks_that_style_nothing_are_not_repeated(text):
    assert " ".join(split_text(text, 16)) == text


@pytest.mark.parametrize(
    "whole",
    [
        "👨‍👩‍👧‍👦",
        "🇳🇿",
        "e\u0301",
        "😀",
        "<:wave:123456789012345678>",
        "https://example.com/a_b",
        "[the map](https://example.com)",
    ],
)
def test_what_shows_as_one_thing_is_not_cut(whole):
    assert split_text("-" * 1999 + whole) == ["-" * 1999, whole]


@pytest.mark.parametrize("text", ["https://example.com/" + "a" * 2500, "e" + "\u0301" * 2500])
def test_a_thing_longer_than_a_message_is_cut_after_all(text):
    assert split_text(text) == [text[:2000], text[2000:]]


def test_no_part_is_blank():
    assert split_text(" \u200b") == []
    assert split_text("a" + " " * 5000 + "\u200b" * 5000 + "\nb")[0] == "a"
    assert all(part.strip("\u200b\n") for part in split_text("a " + "\u200b" * 5000 + "\nb"))


ACTION = "*one two three four five six*"


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        (["*one two*", "*three four*", "*five six*"], ACTION),
        (["*one two*", "*3 and 4*", "*five six*"], "*one two 3 and 4 five six*"),
        (["*one two*", "Stop.", "*five six*"], "*one two* Stop. *five six*"),
        (["*one two*", None, "*five six*"], "*one two* *five six*"),
        ([None, "*three four*", "*five six*"], "*three four five six*"),
        (["*one two*", "*three four*", None], "*one two three four*"),
        ([None, None, None], ""),
    ],
)
def test_a_line_follows_its_edited_and_deleted_parts(parts, text):
    assert split_text(ACTION, 12) == ["*one two*", "*three four*", "*five six*"]
    assert rejoin(ACTION, parts, 12) == text


def test_a_paragraph_break_outlives_a_deleted_part():
    assert rejoin("One two.\n\nThree four. Five six.", ["One two.", None, "Five six."], 12) == "One two.\n\nFive six."


def test_rejoining_needs_an_entry_for_each_part():
    with pytest.raises(ValueError):
        rejoin(ACTION, ["*one two*"], 12)


def test_what_discord_strips_is_no_edit():
    assert same_text(" Hel\u200blo\r\nthere\u202e\n", "Hello\nthere")
    assert not same_text("Hello there", "Hello\nthere")
    assert not same_text("Hello", "hello")
    assert rejoin("Hel\u200blo\n", ["Hello"]) == "Hel\u200blo\n"


PIECES = [
    "*",
    "**",
    "_",
    "||",
    "`",
    "```",
    "```py\n",
    "\\",
    " ",
    "\n",
    "\n\n",
    ". ",
    "word",
    "😀",
    "\u0301",
    "\u200b",
    "🇳",
    "http://a",
]
texts = st.lists(st.sampled_from(PIECES), min_size=10, max_size=80).map("".join) | st.text()
limits = st.integers(2, 60)


@given(texts, limits)
def test_parts_fit_and_rejoin_exactly(text, limit):
    parts = split_text(text, limit)
    assert all(units(part) <= limit and part == part.strip() and not same_text(part, "") for part in parts)
    assert rejoin(text, parts, limit) == text


@given(texts, limits)
def test_nothing_is_lost(text, limit):
    posted = iter("".join(split_text(text, limit)))
    assert all(character in posted for character in text if not same_text(character, ""))


@given(texts, limits)
def test_an_edit_at_the_end_leaves_the_rest_as_it_was(text, limit):
    *earlier, last = split_text(f"a{text}z", limit)
    assert rejoin(f"a{text}z", [*earlier, last + "!"], limit) == f"a{text}z!"


@pytest.mark.parametrize("unit", [*PIECES, "*a* ", "[a](http://", "a.", "<:a"])
def test_repetition_takes_no_long_time(unit):
    started = time.process_time()
    split_text("x" + unit * (100_000 // len(unit)) + "x")
    assert time.process_time() - started < 3
