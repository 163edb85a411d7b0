import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pathvalidate import is_valid_filename

from bot.characters.cards import blank_card
from bot.characters.vault import create_vault, fingerprint, folder_name, load_vault
from bot.domain.character import Passage
from bot.domain.errors import BrokenFile
from tests.characters.samples import json_values, picture, prose, write_files


@pytest.fixture
def by_hand(tmp_path):
    return lambda files: write_files(tmp_path / "Old Tom", files)


def test_one_markdown_file_is_a_character_named_after_its_folder(by_hand):
    sheet = load_vault(by_hand({"description.md": "A ferryman."}))
    assert sheet.model_dump(exclude_defaults=True) == {"name": "Old Tom", "description": "A ferryman."}


def test_files_load_as_windows_and_macos_leave_them(by_hand):
    files = {
        "Properties.JSON": '\ufeff{"Name": "Tom",\r\n"first_message": "Aboard!", "TITLE": null, "aliases": "T, Tommy"}',
        "IDENTITY.md": "\ufeffA ferryman.\r\nOld.\r\n",
        "manifesto.md": "",
        "prompts/Gruff.MD": "\ufeff---\r\nName: No\r\nisdefault: Yes\r\n---\r\nGrunt.\r\n",
        "prompts/._Gruff.md": b"\0\5\x16\xff",
        "Images/Avatar.JPG": picture("JPEG"),
    }
    sheet = load_vault(by_hand(files))
    assert (sheet.names, sheet.greetings) == (("Tom", "T", "Tommy"), ("Aboard!",))
    assert sheet.identity == "A ferryman.\nOld."
    assert sheet.prompts == (Passage(name="No", text="Grunt."),)
    assert sheet.portrait.path.name == "Avatar.JPG"


def test_a_quilltap_vault_loads(by_hand):
    properties = {"pronouns": {"subject": "he", "object": "him", "possessive": "his"}, "canChooseOutfit": True}
    files = {
        "properties.json": json.dumps(properties),
        "personality.md": "---\nembed: false\n---\nYou row.",
        "Prompts/A.md": "---\nname: Angry\n---\n# Rules\nShout.",
        "Prompts/Empty.md": "---\nname: Empty\n---\n",
        "Prompts/Z.md": "---\nname: Usual\nisDefault: true\n---\nMutter.",
        "Scenarios/1.md": "# The Crossing\n\nNight.",
        "Scenarios/Waiting.md": "Dawn.\n\n---\n\nNoon.\n\n---\n\nDusk.",
    }
    sheet = load_vault(by_hand(files))
    assert (sheet.pronouns, sheet.personality) == ("he/him/his", "You row.")
    assert [(each.name, each.text) for each in sheet.prompts] == [("Usual", "Mutter."), ("Angry", "# Rules\nShout.")]
    assert [(each.name, each.text[:6]) for each in sheet.scenarios] == [
        ("The Crossing", "Night."),
        ("Waiting", "Dawn.\n"),
    ]


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("properties.json", '{"name": "Tom"\n"title": ""}', "line 2"),
        ("properties.json", '{"talkativeness": 7}', "from 0"),
        ("properties.json", '{"title": {"a": 1}}', "`title` must be text"),
        ("Description.md", "café".encode("cp1252"), "Save the file as UTF-8"),
        ("identity.md", "---\nA ferryman.\n---\nOld.", "Remove that first line"),
        ("Prompts/A.md", "---\nname: a: b\n---\nText", "line 2. Put quotes"),
        ("Prompts/A.md", "---\nname: A\nText", "never closes"),
        ("Prompts/A.md", "---\nisDefault: perhaps\n---\nText", "`isDefault`"),
        ("Scenarios/A.md", "---\nx: " + "[" * 101 + "]" * 101 + "\n---\nText", "100 levels"),
    ],
    ids=range(9),
)
def test_a_broken_file_is_named_without_the_machines_path(by_hand, tmp_path, file, content, cause):
    with pytest.raises(BrokenFile, match=cause) as caught:
        load_vault(by_hand({file: content}))
    assert caught.value.file == f"Old Tom/{file}"
    assert tmp_path.name not in str(caught.value)


def test_a_missing_or_unrelated_folder_is_no_character(by_hand, tmp_path):
    with pytest.raises(BrokenFile, match=r"`Nobody`: .* missing"):
        load_vault(tmp_path / "Nobody")
    with pytest.raises(BrokenFile, match=r"description\.md"):
        load_vault(by_hand({"shopping.txt": "eggs"}))


def test_a_header_of_aliases_is_not_multiplied_out(by_hand):
    levels = [f"l{level}: &l{level} [{', '.join([f'*l{level - 1}'] * 9)}]" for level in range(1, 30)]
    page = "\n".join(["---", "l0: &l0 [x]", *levels, "---", "Row."])
    assert load_vault(by_hand({"Prompts/A.md": page})).prompts[0].text == "Row."


def test_creating_replaces_the_folder_whole(wren):
    create_vault(wren, blank_card("Tom"))
    assert load_vault(wren).model_dump(exclude_defaults=True) == {"name": "Tom"}
    assert list(wren.parent.iterdir()) == [wren]


@pytest.mark.parametrize("step", ["replace", "rename"])
def test_a_failed_creation_leaves_the_old_vault(wren, monkeypatch, step):
    before, move = load_vault(wren), getattr(Path, step)

    def full_disk(source, target):
        if source.parent.name == "new" or target.name == "manifesto.md":
            raise OSError(28, "No space left on device", str(target))
        return move(source, target)

    monkeypatch.setattr(Path, step, full_disk)
    with pytest.raises(BrokenFile, match="No space left") as caught:
        create_vault(wren, blank_card("Tom"))
    assert wren.parent.name not in str(caught.value)
    assert load_vault(wren) == before
    assert list(wren.parent.iterdir()) == [wren]


@pytest.mark.parametrize(
    "file", ["properties.json", "closing-note.md", "Prompts/Default.md", "Scenarios/Default.md", "images/avatar.png"]
)
def test_the_fingerprint_follows_edits_removals_and_additions(wren, file):
    marks = [fingerprint(wren)]
    (wren / file).write_text("edited")
    marks.append(fingerprint(wren))
    (wren / file).unlink()
    marks.append(fingerprint(wren))
    (wren / file).with_name(Path(file).name.upper()).write_text("added again")
    assert len({*marks, fingerprint(wren)}) == 4


def test_the_fingerprint_ignores_other_files_and_survives_a_lost_folder(wren):
    before = fingerprint(wren)
    write_files(wren, {"notes.txt": "x", "Prompts/.Default.md.swp": "x"})
    assert fingerprint(wren) == before
    shutil.rmtree(wren)
    assert fingerprint(wren) != before


@given(st.text(max_size=120) | st.sampled_from(["..", "../up", "CON", "nul.txt", " .x. ", "灯" * 100, "C:\\x", "a\0"]))
def test_any_name_gives_a_safe_folder(name):
    folder = folder_name(name)
    assert is_valid_filename(folder, platform="universal")
    assert not folder.startswith(".")


def test_a_plain_name_is_its_own_folder():
    assert [folder_name(name) for name in ("Zoë d'Arc", "灯台守", "AC/DC?")] == ["Zoë d'Arc", "灯台守", "AC_DC_"]


_keys = st.sampled_from(["name", "aliases", "pronouns", "talkativeness", "firstMessage", "alternateGreetings"])


@given(
    st.tuples(st.just("properties.json"), st.dictionaries(_keys, json_values, max_size=3).map(json.dumps))
    | st.tuples(st.just("Scenarios/A.md"), st.builds("---\n{}\n---\n{}".format, prose, prose))
    | st.tuples(st.just("identity.md"), prose | st.binary(max_size=20))
)
def test_any_file_loads_or_is_named(file):
    with TemporaryDirectory() as home:
        try:
            assert load_vault(write_files(Path(home, "Tom"), dict([file]))).name
        except BrokenFile as error:
            assert error.file == f"Tom/{file[0]}"
