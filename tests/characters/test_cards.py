import base64
import json
import zipfile
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.characters.card_fields import KNOWN_FIELDS
from bot.characters.cards import blank_card, read_card
from bot.characters.vault import load_vault
from bot.domain.character import MAX_NAME
from bot.domain.errors import BrokenFile, SoireeError
from tests.characters.samples import (
    EVERYTHING,
    WREN,
    asset,
    card_json,
    chunk,
    damaged,
    json_values,
    picture,
    png_claiming,
    png_with,
    text_chunk,
    zipped,
)

CONTAINERS = {
    "json": lambda card: card,
    "png": lambda card: png_with(text_chunk("chara", card)),
    "charx": lambda card: zipped({"card.json": card}),
}


def refusal(data):
    with pytest.raises(BrokenFile) as caught:
        read_card(data, "uploads/wren.card")
    assert caught.value.file == "wren.card"
    return caught.value.cause


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize("container", CONTAINERS)
def test_every_version_imports_from_every_container_whatever_the_file_is_called(imported, container, version):
    sheet = load_vault(imported(CONTAINERS[container](card_json(version=version)), "wren.txt"))
    assert sheet.name == "Wren"
    assert sheet.description == "{{char}} keeps the lighthouse.\nShe is secretly the smuggler."
    assert sheet.greetings == ("Mind the step, {{user}}.",)
    assert sheet.scenarios[0].text == "Fog on the harbour."
    assert (sheet.portrait is not None) == (container == "png")


def test_the_later_fields_reach_the_sheet(wren):
    sheet = load_vault(wren)
    assert (sheet.nickname, sheet.talkativeness, sheet.closing_note) == ("Keeper", 0.8, "Stay in the lighthouse.")
    assert sheet.prompts[0].text == "{{original}} Be brief."
    assert sheet.greetings[1:] == ("Shut the door.", "You again.", "All of you?")
    assert "Best in the rain" not in sheet.model_dump_json()


def test_nothing_from_a_card_becomes_the_public_identity(wren):
    assert load_vault(wren).identity == ""


def test_the_oldest_field_names_are_understood():
    old = {"char_name": "Wren", "char_persona": "Keeper.", "world_scenario": "Fog.", "char_greeting": "Hm."}
    sheet = read_card(json.dumps(old).encode(), "old.json").writings.sheet()
    assert (sheet.name, sheet.description, sheet.scenarios[0].text) == ("Wren", "Keeper.", "Fog.")
    assert sheet.greetings == ("Hm.",)


def test_data_wins_over_the_fields_repeated_outside_it():
    assert read_card(json.dumps({"name": "Old", "data": WREN}).encode(), "wren.json").name == "Wren"


@pytest.mark.parametrize("after_image", [True, False])
@pytest.mark.parametrize("kind", ["tEXt", "zTXt", "iTXt", "iTXt packed"])
def test_a_card_is_found_in_any_kind_of_text_chunk_anywhere(kind, after_image):
    card = read_card(png_with(text_chunk("Chara", card_json(), kind), after_image=after_image), "a.png")
    assert card.name == "Wren"
    assert card.portrait.content == picture()


def test_the_v3_chunk_wins():
    both = png_with(text_chunk("ccv3", card_json()), text_chunk("chara", card_json(name="Stale")))
    assert read_card(both, "a.png").name == "Wren"


@pytest.mark.parametrize("text", [card_json(), base64.b64encode(card_json(name="Wren ")).rstrip(b"=")])
def test_a_chunk_may_skip_base64_or_its_padding(text):
    assert read_card(png_with(chunk(b"tEXt", b"chara\0" + text)), "a.png").name == "Wren"


def test_null_means_absent_in_every_optional_field(imported):
    vault = imported(card_json(dict.fromkeys(KNOWN_FIELDS), name="Wren"))
    assert load_vault(vault).model_dump(exclude_defaults=True) == {"name": "Wren"}
    assert not (vault / "lorebook.json").exists()


@pytest.mark.parametrize("name", ["", "  \n", None, "\u200b\u3164"])
def test_a_nameless_card_takes_the_files_name(name):
    card = read_card(card_json(name=name), "Harbour Keeper.json")
    assert card.name == "Harbour Keeper"
    assert "no name" in card.warnings[0]


def test_a_name_is_never_empty_or_too_long():
    assert read_card(card_json(name=""), "").name == "Unnamed"
    assert read_card(card_json(name="W" * 500), "a.json").name == "W" * MAX_NAME


@pytest.mark.parametrize("container", CONTAINERS)
def test_a_byte_order_mark_is_skipped(container):
    assert read_card(CONTAINERS[container](b"\xef\xbb\xbf" + card_json()), "a").name == "Wren"


def test_a_charx_is_found_behind_a_jpeg_which_becomes_the_portrait():
    card = read_card(picture("JPEG") + zipped({"card.json": card_json(), "module.risum": b"\0\1"}), "wren.jpg")
    assert (card.name, card.portrait.content, card.portrait.ending) == ("Wren", picture("JPEG"), "jpg")


@pytest.mark.parametrize("scheme", ["embeded", "embedded"])
@pytest.mark.parametrize("root", ["", "Wren/"])
def test_the_main_icon_is_the_portrait(scheme, root):
    icons = [asset("icon", "other", f"{scheme}://1.png"), asset("icon", "main", f"{scheme}://2.png")]
    members = {"card.json": card_json(assets=icons), "1.png": picture(), "2.png": picture(colour="red")}
    card = read_card(zipped({root + name: content for name, content in members.items()}), "wren.charx")
    assert card.portrait.content == picture(colour="red")


def test_half_an_emoji_or_a_nul_never_reaches_the_sheet(imported):
    assert load_vault(imported(card_json(personality="Wry\0 \ud83d, 🌊"))).personality == "Wry ?, 🌊"


@pytest.mark.parametrize(
    ("data", "warning"),
    [
        (card_json(version=4), "newer"),
        (card_json(extensions={"talkativeness": "lots"}), "talkativeness"),
        (card_json(extensions={"regex_scripts": [{}]}), "never run"),
        (card_json(extensions={"depth_prompt": {"prompt": "Whisper."}}), "depth prompt"),
        (card_json(EVERYTHING), "lorebook"),
        (card_json(assets=[asset("icon", "main", "data:image/png;base64,AAAA")]), "picture"),
    ],
)
def test_what_goes_unused_is_a_warning(data, warning):
    (said,) = read_card(data, "wren.json").warnings
    assert warning in said


BROKEN = {
    "is empty": b"",
    "nothing before its first": b"```json\n" + card_json(),
    "saved as UTF-8": card_json().decode().encode("utf-16"),
    "Line 1 is not UTF-8": '{"name": "Zoë"}'.encode("latin-1"),
    "line 2, column": b'{"name":\n "Wren" "x"}',
    "one JSON object": b"[]",
    "holds no character": b'{"colour": "red"}',
    "lorebook, not a character": b'{"name": "Harbour", "entries": []}',
    "`first_mes` must be text": card_json(first_mes={"a": 1}),
    "no card inside": picture(),
    "PNG is damaged": CONTAINERS["png"](card_json())[:-40],
    "archive is damaged": CONTAINERS["charx"](card_json())[:-40],
    "no `card.json`": zipped({"notes.txt": b""}),
    "plain zip": zipped({"card.json": card_json()}, zipfile.ZIP_BZIP2),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_card_is_named_with_its_cause(cause):
    assert cause in refusal(BROKEN[cause])


def inflating_png():
    packer = zlib.compressobj(1)
    packed = b"".join(packer.compress(bytes(1 << 20)) for _ in range(101)) + packer.flush()
    return png_with(chunk(b"zTXt", b"chara\0\0" + packed))


def inflating_charx():
    archive = bytearray(zipped({"card.json": card_json()}))
    size = archive.index(b"PK\x01\x02") + 24
    archive[size : size + 4] = (101 << 20).to_bytes(4, "little")
    return bytes(archive)


def portrait_claiming(side):
    return zipped(
        {"card.json": card_json(assets=[asset("icon", "main", "embeded://a")]), "a": png_claiming(side, side)}
    )


@pytest.mark.parametrize(
    ("build", "limit"),
    [
        (lambda: zipped({str(number): b"" for number in range(10_001)}, zipfile.ZIP_STORED), "10,000 files"),
        (inflating_charx, "100 MB"),
        (inflating_png, "100 MB"),
        (lambda: png_with(chunk(b"prIv", b"") * 100_000), "100,000 chunks"),
        (lambda: b'{"name": "Wren", "x": ' + b"[" * 100 + b"]" * 100 + b"}", "100 levels"),
        (lambda: b"[" * 100_000, "100 levels"),
        (lambda: card_json(character_book={"entries": [{}] * 20_001}), "20,000 lorebook entries"),
        (lambda: portrait_claiming(7_000), "40 million pixels"),
        (lambda: portrait_claiming(50_000), "40 million pixels"),
    ],
)
def test_past_a_limit_the_refusal_names_it(build, limit):
    assert limit in refusal(build())


def test_a_card_at_the_limits_imports():
    nested = json.loads("[" * 99 + "]" * 99)
    card = read_card(card_json(version=1, x=nested, character_book={"entries": [{}] * 20_000}), "wren.json")
    assert len(card.lorebook["entries"]) == 20_000


def test_a_renamed_card_keeps_its_first_name_for_its_own_text():
    sheet = read_card(card_json(), "a.json").renamed("Wren 2").renamed("Wren 3").writings.sheet()
    assert (sheet.name, sheet.nickname) == ("Wren 3", "Wren")


def test_a_blank_card_takes_the_editable_fields():
    sheet = blank_card(" Wren ", identity="A keeper.", greeting="Hm.", prompt="Be wry.", aliases="W, Wrennie")
    sheet = sheet.writings.sheet()
    assert (sheet.names, sheet.identity, sheet.greetings) == (("Wren", "W", "Wrennie"), "A keeper.", ("Hm.",))
    assert sheet.prompts[0].text == "Be wry."


@pytest.mark.parametrize(("name", "fields"), [(" ", {}), ("W" * 101, {}), ("Wren", {"hat": "tall"})])
def test_a_blank_card_refuses_what_it_cannot_keep(name, fields):
    with pytest.raises(SoireeError):
        blank_card(name, **fields)


def imports_or_is_refused(data):
    try:
        assert 0 < len(read_card(data, "wren").name) <= MAX_NAME
    except BrokenFile as error:
        assert error.file == "wren"


@pytest.mark.parametrize("container", CONTAINERS)
@given(data=st.data())
def test_a_damaged_file_imports_or_is_refused(container, data):
    imports_or_is_refused(data.draw(damaged(CONTAINERS[container](card_json()))))


@given(st.dictionaries(st.sampled_from(KNOWN_FIELDS), json_values, max_size=4), st.sampled_from([1, 3]))
def test_any_value_in_any_field_imports_or_is_refused(fields, version):
    imports_or_is_refused(card_json(WREN | fields, version))
