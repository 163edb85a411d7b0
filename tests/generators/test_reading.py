"""What the generators read: models' answers, their own sentences, and sources."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.draft import Part
from bot.domain.errors import BrokenFile, SoireeError
from bot.domain.request import Completion, estimate_tokens
from bot.generators import optimizer, screens, sources
from bot.llm.profiles import Profile
from bot.llm.tagged import records, sections
from tests.support.author import pdf, tagged

NAMES = ("name", "example_dialogues")
PROSE = st.text('ab .!?\n"*{}é漢。', max_size=60)


@pytest.mark.parametrize(
    "text",
    [
        "<name>Isa</name><example_dialogues><START>\nHi</example_dialogues>",
        "Here:\r\n```xml\r\n<Name>\r\nIsa\r\n</Name>\r\n<Example Dialogues><START>\r\nHi</Example Dialogues>\r\n```",
        "<think>Perhaps <name>Bo</name>?</think>**<name>** Isa\n<example-dialogues><START>\nHi",
    ],
)
def test_sections_are_read_as_models_write_them(text):
    assert sections(Completion(text=text), NAMES) == [("name", "Isa"), ("example_dialogues", "<START>\nHi")]


@given(st.lists(st.tuples(PROSE, PROSE), max_size=4))
def test_records_go_round(pairs):
    written = [dict(zip(NAMES, (text.strip(" \n*") for text in pair), strict=True)) for pair in pairs]

    assert records(Completion(text="\n".join(tagged(**each) for each in written)), NAMES) == written


@given(PROSE, st.integers(0, 80))
def test_a_section_that_was_cut_off_is_never_taken_for_whole(text, cut):
    whole = tagged(name=f"a{text}a")

    assert sections(Completion(text=whole[:cut], cut_off=True), NAMES) in ([], [("name", f"a{text}a")])


@given(PROSE)
def test_sentences_join_up_again(text):
    assert "".join(screens.sentences(text)) == text


@pytest.mark.parametrize(
    "sentence",
    [
        "{{user}} must get two signatures before sailing.",
        "The player's persona may not enter the workshop alone.",
        "{{User}} is not allowed near the wheel.",
        "Players need your approval to leave.",
        "You require {{user}} to log every tool.",
        "Never let the user sail without your permission.",
        "{{user}} cannot open the door without Corvin's sign-off.",
    ],
)
def test_a_rule_for_a_player_is_known(sentence):
    assert screens.binds_a_player(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "You never require {{user}} to ask your leave.",
        "Don't make the player sign anything.",
        "Never say that {{user}} must agree.",
        "No player needs your permission.",
        "The player must be free to refuse.",
        "{{user}} must never know who paid you.",
        "{{user}} may not know that you are a spy.",
        "You oppose {{user}} with all you have.",
        "You must tell the truth.",
    ],
)
def test_a_safeguard_a_secret_or_a_quarrel_is_no_such_rule(sentence):
    assert not screens.binds_a_player(sentence)


@given(st.sampled_from(["", "Be kind.", "kind"]), st.sampled_from(["Be kind. Mostly.", "Be cruel.", "Hum."]))
def test_a_suggestion_that_is_saved_twice_counts_once(old, new):
    part = Part(field="personality", old=old, text=new)
    once = optimizer.applied("Row. Be kind.", part)

    assert new in once and optimizer.applied(once, part) == once


@pytest.mark.parametrize("sentence", ["The river runs. ", "河水流过。", "x"])
def test_pieces_fit_and_lose_nothing(sentence):
    text, profile = sentence * (60_000 // len(sentence)), Profile(name="p", model="m")

    pieces = sources.in_pieces(text, profile)

    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert max(map(estimate_tokens, pieces)) <= profile.context_tokens * 0.51
    with pytest.raises(SoireeError, match="longer context"):
        sources.in_pieces(text * 4, Profile(name="p", model="m", context_tokens=4000))


@pytest.mark.parametrize(
    ("data", "limits", "cause"),
    [
        (pdf("Lore", password="word"), {}, "encrypted"),
        (pdf("", ""), {}, "scanned"),
        (pdf("a", "b"), {"MAX_PAGES": 1}, "300 pages"),
        (pdf("A long page"), {"MAX_CHARACTERS": 5}, "300,000 characters"),
        (pdf("a"), {"PDF_SECONDS": 0}, "60 seconds"),
        (b"", {}, "not a PDF"),
    ],
    ids=["locked", "scanned", "pages", "length", "slow", "empty"],
)
async def test_a_pdf_that_cannot_be_used_names_the_cause(monkeypatch, data, limits, cause):
    for name, value in limits.items():
        monkeypatch.setattr(sources, name, value)

    with pytest.raises(BrokenFile, match=cause):
        await sources.read_pdf(data, "lore.pdf")
