"""Subprompts as files."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bot.characters import editing
from bot.characters.cards import blank_card, read_card
from bot.characters.export import export_card
from bot.characters.parsing import tidy
from bot.characters.vault import create_vault, load_vault
from bot.characters.writings import clean_name
from bot.domain.errors import BrokenFile, SoireeError

TRAPS = ["no", "12:30", "../x", "012", "2027-02-30", "#tavern", "a: b", "{{char}}", "null", "~", "---", "CON", "*", "."]


@pytest.fixture
def folder(tmp_path):
    create_vault(tmp_path / "Mira", blank_card("Mira"))
    return tmp_path / "Mira"


def put(folder, name, content):
    (folder / "Subprompts").mkdir(exist_ok=True)
    (folder / "Subprompts" / name).write_bytes(content)


def read(folder):
    return [(each.name, each.text) for each in load_vault(folder).subprompts]


def test_any_title_can_be_written_and_stays_inside_the_folder(folder):
    before = set(folder.parent.rglob("*"))
    for title in TRAPS:
        editing.write_subprompt(folder, None, title, "Be brief.")

    assert sorted(read(folder)) == sorted((title, "Be brief.") for title in TRAPS)
    assert {path.parent for path in set(folder.parent.rglob("*.md")) - before} == {folder / "Subprompts"}
    assert len({each.key for each in load_vault(folder).subprompts}) == len(TRAPS)


@given(st.text(max_size=60).filter(clean_name), st.text(st.sampled_from("-\n\r a:{#é")).filter(tidy))
@example("Null", "---\nProse.\n---\nMore.")
def test_what_is_written_is_what_is_read(title, text):
    with TemporaryDirectory() as home:
        Path(home, "description.md").touch()
        editing.write_subprompt(Path(home), None, title, text)

        assert read(Path(home)) == [(clean_name(title), tidy(text))]


@pytest.mark.parametrize(
    ("content", "title", "text"),
    [
        *((f"---\ntitle: {each}\n---\nHush.", each, "Hush.") for each in ("no", "12:30", "../x", "012", "2027-02-30")),
        ("\ufeff---\r\nTitle: Night\r\n---\r\n\r\nHush.\r\nNow.\r\n", "Night", "Hush.\nNow."),
        ("---\ntitle: 'null'\n---\nHush.", "null", "Hush."),
        ("---\ntitle: null\n---\nHush.", "By hand", "Hush."),
        ("---\ntitle: #tavern\n---\nHush.", "By hand", "Hush."),
        ("---\nname: Night\ncontent: x\nhandler: y\n1: z\n---\nHush.", "Night", "Hush."),
        ("Hush.\n---\nNow.\n---\nPlease.", "By hand", "Hush.\n---\nNow.\n---\nPlease."),
        ("{\nHush.\n}\nNow.", "By hand", "{\nHush.\n}\nNow."),
    ],
)
def test_files_as_people_save_them(folder, content, title, text):
    put(folder, "By hand.MD", content.encode())

    assert read(folder) == [(title, text)]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"---\ntitle: a: b\n---\nHush.", "quotes"),
        (b"---\ntitle: {{char}}\n---\nHush.", "quotes"),
        (b"---\ntitle: Night\nHush.", "never closes"),
        (b"---\nHush.\n---\nNow.", "Remove that first line"),
        (b"Caf\xe9.", "UTF-8"),
    ],
)
def test_a_broken_file_is_named_with_its_cure(folder, content, advice):
    put(folder, "Night.md", content)

    with pytest.raises(BrokenFile, match=f"(?s)Mira/Subprompts/Night.md.*{advice}"):
        load_vault(folder)


def test_an_edit_keeps_the_file_and_the_rest_of_its_header(folder):
    put(folder, "night.md", b"---\nTitle: Night  # mine\nembed: false\n---\nHush.")
    [old] = load_vault(folder).subprompts

    editing.write_subprompt(folder, old.key, "Night", "Whisper.")
    assert "# mine" in (folder / "Subprompts" / "night.md").read_text()

    editing.write_subprompt(folder, old.key, "Dusk", "Whisper.")
    assert load_vault(folder).subprompts == (old.model_copy(update={"name": "Dusk", "text": "Whisper."}),)
    assert "\nembed: false\n" in (folder / "Subprompts" / "night.md").read_text()


def test_a_taken_title_is_refused_rather_than_written_over(folder):
    editing.write_subprompt(folder, None, "Night", "Hush.")

    with pytest.raises(SoireeError, match="has that title"):
        editing.write_subprompt(folder, None, "NIGHT", "Shout.")
    assert read(folder) == [("Night", "Hush.")]


def test_subprompts_travel_in_an_exported_card(folder):
    editing.write_subprompt(folder, None, "12:30", "Go to lunch.")

    name, content = export_card(folder, "json")
    create_vault(folder.parent / "Twin", read_card(content, name))

    assert load_vault(folder.parent / "Twin").subprompts == load_vault(folder).subprompts != ()


def test_a_replaced_character_keeps_what_the_card_does_not_bring(folder):
    put(folder, "night.md", b"As exported.")
    name, content = export_card(folder, "json")
    put(folder, "night.md", b"Changed since.")
    put(folder, "Day.md", b"Written since.")
    (folder / "knowledge").mkdir()
    (folder / "knowledge" / "Tides.md").write_text("High at noon.")

    create_vault(folder, read_card(content, name))

    assert read(folder) == [("Day", "Written since."), ("night", "As exported.")]
    assert (folder / "Knowledge" / "Tides.md").read_text() == "High at noon."
