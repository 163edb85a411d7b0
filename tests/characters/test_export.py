import base64
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.characters.cards import read_card
from bot.characters.editing import FIELDS, set_portrait, write_field, write_prompt
from bot.characters.export import export_card
from bot.characters.vault import create_vault, load_vault
from bot.domain.errors import SoireeError
from tests.characters.samples import (
    EVERYTHING,
    WREN,
    asset,
    card_json,
    json_values,
    opened,
    picture,
    png_with,
    prose,
    text_chunk,
    unzipped,
    write_files,
    zipped,
)

KINDS = ["json", "png", "charx"]


def exported(vault, kind="json", version=3):
    """The card's JSON, read as another app would read it."""
    _, data = export_card(vault, kind, version)
    if kind == "png":
        return json.loads(base64.b64decode(opened(data).text["ccv3" if version == 3 else "chara"]))
    return json.loads(unzipped(data)["card.json"] if kind == "charx" else data)


def words(vault):
    return load_vault(vault).model_dump(exclude={"portrait"})


@pytest.mark.parametrize("kind", KINDS)
def test_an_unedited_card_comes_back_exactly(imported, kind):
    vault = imported(card_json(EVERYTHING))
    assert exported(vault, kind) == json.loads(card_json(EVERYTHING))
    assert export_card(vault, kind)[0] == f"Wren.{kind}"


@pytest.mark.parametrize("kind", KINDS)
def test_every_edit_and_the_portrait_travel(wren, imported, kind):
    for key in FIELDS:
        write_field(wren, key, "0.3" if key == "talkativeness" else f"New {key}")
    write_prompt(wren, "Angry", "Shout.")
    write_files(wren, {"Scenarios/Storm.md": "Rain."})
    set_portrait(wren, picture(colour="red"), "red.png")
    copy = imported(export_card(wren, kind)[1], folder="Copy")
    assert words(copy) == words(wren)
    assert load_vault(copy).portrait.digest == load_vault(wren).portrait.digest


def test_what_was_cleared_is_in_no_part_of_the_export(imported):
    document = WREN | {"fav": True, "data": WREN | {"char_persona": "Once a smuggler."}}
    vault = imported(json.dumps(document).encode())
    write_field(vault, "description", "")
    assert "smuggler" not in json.dumps(exported(vault))
    assert exported(vault)["fav"] is True


def test_version_1_is_flat_and_version_2_has_no_decorators(wren):
    assert exported(wren, version=1).items() >= WREN.items()
    second = exported(wren, version=2)
    assert (second["spec"], second["spec_version"]) == ("chara_card_v2", "2.0")
    assert second["data"]["character_book"]["entries"][0]["content"] == "It is cracked."


def test_a_png_holds_one_fresh_chunk_for_old_apps_and_one_for_new(wren):
    stale = [text_chunk(key, card_json(name="Stale"), kind) for key, kind in [("CHARA", "zTXt"), ("ccv3", "iTXt")]]
    write_files(wren, {"images/avatar.png": png_with(*stale, text_chunk("chara", card_json(name="Stale")))})
    _, data = export_card(wren, "png")
    assert [data.count(kind) for kind in (b"tEXt", b"zTXt", b"iTXt")] == [2, 0, 0]
    cards = {key: json.loads(base64.b64decode(text)) for key, text in opened(data).text.items()}
    assert {key: (card["spec"], card["data"]["name"]) for key, card in cards.items()} == {
        "chara": ("chara_card_v2", "Wren"),
        "ccv3": ("chara_card_v3", "Wren"),
    }


@pytest.mark.parametrize("by_way_of", KINDS)
def test_assets_survive_every_container_and_leave_under_safe_paths(imported, tmp_path, by_way_of):
    files = {"assets/icon/1.png": picture(), "assets/emotion/嬉しい.png": b"glad", "../../up.png": b"harbour"}
    listed = [
        asset(kind, name, f"embedded://{path}")
        for (kind, name), path in zip([("icon", "main"), ("emotion", "joy"), ("background", "sea")], files, strict=True)
    ]
    web = asset("x_song", "theme", "https://cards.invalid/theme.png")
    vault = imported(zipped({"card.json": card_json(assets=[*listed, web]), **files}))
    assert not list(tmp_path.parent.rglob("up.png"))

    members = unzipped(export_card(imported(export_card(vault, by_way_of)[1], folder="Copy"), "charx")[1])
    *embedded, linked = json.loads(members["card.json"])["data"]["assets"]
    assert [
        members.get(each["uri"].removeprefix("embeded://")) or base64.b64decode(each["uri"].partition(",")[2])
        for each in embedded
    ] == list(files.values())
    assert linked == web
    assert all(name.isascii() and ".." not in name for name in members)


def test_files_that_a_card_does_not_list_are_kept(imported):
    vault = imported(zipped({"card.json": card_json(), "module.risum": b"\0\1"}))
    assert unzipped(export_card(vault, "charx")[1])["module.risum"] == b"\0\1"


def test_a_hand_made_vault_exports_with_every_required_field(tmp_path):
    vault = write_files(tmp_path / "Tom", {"description.md": "A ferryman.", "images/avatar.jpg": picture("JPEG")})
    data = exported(vault, "png")["data"]
    assert (data["name"], data["description"], data["first_mes"], data["creator"]) == ("Tom", "A ferryman.", "", "")
    assert (data["tags"], data["group_only_greetings"], data["extensions"]) == ([], [], {})


def test_impossible_exports_say_what_to_choose(imported):
    copies = [asset("emotion", "same", "embeded://a")] * 101
    vault = imported(zipped({"card.json": card_json(assets=copies), "a": bytes(1 << 20)}))
    with pytest.raises(SoireeError, match="Choose version 3"):
        export_card(vault, "charx", 2)
    with pytest.raises(SoireeError, match="as CHARX"):
        export_card(vault, "json")


@settings(max_examples=40)
@given(
    st.fixed_dictionaries(dict.fromkeys(["description", "scenario", "system_prompt", "first_mes"], prose)),
    json_values,
    st.sampled_from(KINDS),
)
def test_any_text_and_any_extension_come_back_exactly(texts, extension, kind):
    card = card_json(EVERYTHING | texts, extensions={"another_app": extension})
    with TemporaryDirectory() as home:
        create_vault(Path(home, "Wren"), read_card(card, "wren.json"))
        assert exported(Path(home, "Wren"), kind) == json.loads(card)
