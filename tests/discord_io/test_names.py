import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.discord_io.posting.names import webhook_name


def is_legal(name):
    lowered = name.lower()
    return (
        name == name.strip()
        and 2 <= len(name.encode("utf-16-le")) // 2 <= 80
        and lowered not in ("here", "everyone")
        and not any(word in lowered for word in ("clyde", "discord", "```", "\n"))
    )


@pytest.mark.parametrize(
    "name", ["Mira", "Captain Elena Voss", "Hereward", "Everyone's Aunt", "米拉", "🦊 Fox", "x" * 80]
)
def test_a_legal_name_is_unchanged(name):
    assert webhook_name(name) == name


@pytest.mark.parametrize("name", ["Clyde", "Discordia", "Bonnie and CLYDE", "here", "Everyone", "`````", "Q"])
def test_a_refused_name_gets_a_look_alike(name):
    sent = webhook_name(name)
    assert is_legal(sent)
    assert sent.replace("\u200a", "").replace("\u17b5", "") == name


def test_a_long_name_is_shortened_between_characters():
    assert webhook_name("x" * 90) == "x" * 79 + "…"
    assert webhook_name("x" * 75 + "👨‍👩‍👧‍👦") == "x" * 75 + "…"


@pytest.mark.parametrize("name", ["", "  ", "\u200b\u3164"])
def test_a_blank_name_gets_a_stand_in(name):
    assert webhook_name(name) == "Unnamed"


@given(
    st.lists(st.sampled_from(["clyde", "DISCORD", "here", "`", " ", "\n", "😀", "\u0301", "x" * 37])).map("".join)
    | st.text()
)
def test_any_name_becomes_legal_and_then_stays_as_it_is(name):
    sent = webhook_name(name)
    assert is_legal(sent)
    assert webhook_name(sent) == sent
