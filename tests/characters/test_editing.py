import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.characters.editing import FIELDS, read_field, set_portrait, write_field, write_prompt
from bot.characters.parsing import tidy
from bot.characters.vault import fingerprint, load_vault
from bot.domain.errors import BrokenFile, SoireeError
from tests.characters.samples import card_json, opened, picture, prose, write_files


def prompts(vault):
    return [(prompt.name, prompt.text) for prompt in load_vault(vault).prompts]


def test_the_fields_fit_a_discord_menu_and_modal():
    assert len(FIELDS) <= 25
    assert max(map(len, FIELDS.values())) <= 45


@pytest.mark.parametrize("key", FIELDS)
def test_an_edit_changes_its_own_field_only_and_shows_at_the_next_turn(wren, key):
    fields, sheet, mark = {each: read_field(wren, each) for each in FIELDS}, load_vault(wren), fingerprint(wren)
    write_field(wren, key, "0.25")
    assert {each: read_field(wren, each) for each in FIELDS} == fields | {key: "0.25"}
    assert fingerprint(wren) != mark
    assert load_vault(wren) != sheet


@pytest.mark.parametrize("key", sorted(FIELDS.keys() - {"name"}))
def test_an_empty_text_clears_a_field(wren, key):
    write_field(wren, key, " ")
    assert read_field(wren, key) == ("0.5" if key == "talkativeness" else "")


@pytest.mark.parametrize(
    ("key", "text", "advice"),
    [
        ("talkativeness", "very", "such as 0.5"),
        ("talkativeness", "nan", "such as 0.5"),
        ("talkativeness", "80", "such as 0.5"),
        ("name", "", "1 to 100"),
        ("nickname", "W" * 101, "1 to 100"),
        ("../hat", "tall", "Choose one of"),
    ],
)
def test_a_bad_value_is_refused_with_advice(wren, key, text, advice):
    before = fingerprint(wren)
    with pytest.raises(SoireeError, match=advice):
        write_field(wren, key, text)
    assert fingerprint(wren) == before


def test_edits_keep_what_we_do_not_know(tmp_path):
    header = "---\n# Mine\nname: Gruff\nembed: false\n---\n"
    files = {"Properties.json": '{"Title": "Old", "canChooseOutfit": true}', "prompts/g.md": header + "Grunt."}
    vault = write_files(tmp_path / "Tom", files)
    write_field(vault, "title", "Ferryman")
    write_field(vault, "prompt", "Sigh.")
    assert json.loads((vault / "Properties.json").read_text()) == {"title": "Ferryman", "canChooseOutfit": True}
    assert (vault / "prompts/g.md").read_text() == header + "\nSigh.\n"
    assert sorted(path.name for path in vault.rglob("*")) == ["Properties.json", "g.md", "prompts"]


def test_an_edit_repairs_a_broken_value_but_never_overwrites_broken_json(tmp_path):
    vault = write_files(tmp_path / "Tom", {"properties.json": '{"talkativeness": 9}', "identity.md": b"\xff"})
    write_field(vault, "talkativeness", "0,9")
    write_field(vault, "identity", "A ferryman.")
    assert load_vault(vault).talkativeness == 0.9
    write_files(vault, {"properties.json": '{"title": "Ferryman"'})
    with pytest.raises(BrokenFile, match=r"Tom/properties\.json"):
        write_field(vault, "pronouns", "he/him")


def test_edits_made_at_once_are_all_kept(wren):
    keys = ["name", "nickname", "aliases", "pronouns", "title", "greeting"]
    with ThreadPoolExecutor(len(keys)) as pool:
        list(pool.map(lambda key: write_field(wren, key, key), keys))
    assert [read_field(wren, key) for key in keys] == keys


def test_named_prompts_are_added_replaced_and_deleted(wren):
    write_prompt(wren, "Angry?", "Shout.")
    write_prompt(wren, "Angry*", "Seethe.")
    write_prompt(wren, "ANGRY?", "Roar.")
    assert prompts(wren)[1:] == [("Angry*", "Seethe."), ("Angry?", "Roar.")]
    write_prompt(wren, "angry*", "")
    assert [name for name, _ in prompts(wren)] == ["Default", "Angry?"]
    with pytest.raises(SoireeError, match="no prompt called"):
        write_prompt(wren, "Calm", "")


def test_a_further_prompt_does_not_displace_the_house_prompt(imported):
    vault = imported(card_json())
    write_prompt(vault, "Angry", "Shout.")
    assert prompts(vault) == [("Default", "{{original}}"), ("Angry", "Shout.")]
    write_field(vault, "prompt", "Mutter.")
    assert prompts(vault) == [("Default", "Mutter."), ("Angry", "Shout.")]


def test_a_new_portrait_replaces_the_old_and_a_bad_one_changes_nothing(tmp_path):
    vault = write_files(tmp_path / "Tom", {"identity.md": "", "images/avatar.webp": picture("WEBP")})
    before = load_vault(vault).portrait
    with pytest.raises(BrokenFile, match=r"`tom\.png`: It is not a picture"):
        set_portrait(vault, b"<html>", "tom.png")
    assert load_vault(vault).portrait == before

    set_portrait(vault, picture("GIF", colour="red"), "tom.gif")
    after = load_vault(vault).portrait
    assert after.digest != before.digest
    assert list((vault / "images").iterdir()) == [after.path]
    assert opened(after.path.read_bytes()).getpixel((0, 0)) == (255, 0, 0)


@given(st.sampled_from(["description", "prompt", "scenario", "greeting"]), prose)
def test_any_text_reads_back_as_it_was_written(key, text):
    with TemporaryDirectory() as home:
        vault = write_files(Path(home, "Tom"), {"Scenarios/Dock.md": "Fog."})
        write_field(vault, key, text)
        assert read_field(vault, key) == tidy(text)
