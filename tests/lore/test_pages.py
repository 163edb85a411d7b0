import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.errors import BrokenFile
from bot.domain.lore import Form
from bot.memory.knowledge import search
from bot.memory.recall.terms import terms
from bot.scenes.lore.library import read

FILLER = "The carts come down at dawn and go back at dusk, and nobody counts them. " * 11
GAZETTEER = f"""---
tags: [smuggling]
---
# The quays

{FILLER}

## Lighthouse

Its keeper is old Varrick, who owes everybody. {FILLER}

## Market

Eels are sold by the barrel under the green awning. {FILLER}
"""


def page(text, name="Port.md"):
    return read(Form.KNOWLEDGE, name, text.encode())


def found(question, *pages):
    return [each.text for each in search(pages or [page(GAZETTEER)], dict.fromkeys(terms(question), 1.0))]


@pytest.mark.parametrize(
    ("question", "start"),
    [
        ("Who is Varrick?", "## Lighthouse"),
        ("I shake the rain from my coat, order a drink, sit by the fire and ask about Varrick.", "## Lighthouse"),
        ("Where can I buy an eel?", "## Market"),
        ("Take me to the lighthouses.", "## Lighthouse"),
        ("Any smuggling lately?", "# The quays"),
    ],
)
def test_the_passage_that_answers_is_found(question, start):
    [passage] = found(question)
    assert passage.startswith(start)


@pytest.mark.parametrize(
    "line", ["Good evening.", "", "She smooths her green dress, smiles, and pours two cups of tea."]
)
def test_small_talk_finds_nothing(line):
    assert not found(line)


def test_a_page_is_found_by_its_files_name_and_in_any_script():
    assert found("Tell me of the guild", page("They meet on Tuesdays.", "Knowledge/Guild.md"))
    assert found("灯塔在哪里", page("灯塔在港口的北边。"), page("市场卖鳗鱼。")) == ["灯塔在港口的北边。"]


@pytest.mark.parametrize("setting", ["character_read: false", "Embed: No"])
def test_a_page_can_be_kept_from_characters(setting):
    assert not page(f"\ufeff---\r\n{setting}\r\n---\r\nVarrick did it.").passages


def test_titles_stay_text_and_plain_text_has_no_header():
    assert page("---\ntitle: 12:30\ntags: no, yes\n---\nNoon.").title == "12:30"
    assert page("---\nNoon.", "Day.txt").passages == ["---\nNoon."]
    with pytest.raises(BrokenFile, match="UTF-8"):
        read(Form.KNOWLEDGE, "Day.txt", "Noon".encode("utf-16-le"))


@given(st.text(st.characters(min_codepoint=32, codec="utf-8", exclude_characters="\ufeff") | st.sampled_from("\n#-")))
def test_no_word_of_a_page_is_lost(text):
    assert "".join("".join(page(text * 20, "a.txt").passages).split()) == "".join(text.split()) * 20
