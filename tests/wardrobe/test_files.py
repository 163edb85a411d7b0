import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.characters.layout import Vault
from bot.characters.wardrobe import read_wardrobe, remove_item, write_items
from bot.domain.errors import SoireeError
from bot.domain.wardrobe import MOST_ITEMS, Habits
from tests.support.wardrobe import CLOTHES, item

COAT = """---
id: 7f0c
title: Oilskin coat
types:
  - top
  - bottom
appropriateness: rain, the docks
imagePrompt: a yellow coat
default: true
archivedAt: null
createdAt: '2026-02-28T01:35:43.937Z'
---
Stiff with salt.
"""
DETAILS = {"description": "Stiff with salt.", "occasion": "rain, the docks", "image_prompt": "a yellow coat"}
OILSKIN = item("Oilskin coat", "top bottom", id="7f0c", default=True, **DETAILS)


def read(folder, **files):
    (folder / "wardrobe").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / "wardrobe" / f"{name}.md").write_bytes(text.encode())
    return read_wardrobe(Vault(folder))


@pytest.mark.parametrize(
    "text",
    [
        COAT,
        "\ufeff\r\n" + COAT.replace("\n", "\r\n"),
        COAT.replace("types:\n  - top\n  - bottom", "Types: Bottom, TOP").replace("true", "Yes"),
        COAT.replace("imagePrompt", "image_prompt").replace("null", ""),
    ],
)
def test_an_item_reads_the_same_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, coat=text).items == (OILSKIN,)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A hat.", "needs `types`"),
        ("---\ntypes: head\n---\n", "must be one or more of top, bottom"),
        ("---\ntypes: top\ntitle: a: b\n---\n", "Put quotes"),
        ("---\ntypes: top\nlayer: secret\n---\n", "`layer`"),
        ("---\ntypes: top\ndefault: often\n---\n", "`default`"),
        ("---\ntypes: top\ntitle: oilskin COAT\n---\n", "same `title`"),
    ],
)
def test_a_broken_file_is_named_and_the_rest_are_read(tmp_path, text, cause):
    wardrobe = read(tmp_path, coat=COAT, hat=text)

    [fault] = wardrobe.faults
    assert "wardrobe/hat.md" in fault and cause in fault and wardrobe.items == (OILSKIN,)


def test_slots_that_name_one_list_a_billion_times_are_refused(tmp_path):
    lists = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]\n" for n in range(1, 10))

    wardrobe = read(tmp_path, hat=f"---\na0: &a0 [top]\n{lists}types: *a9\n---\n")

    assert "`types`" in wardrobe.faults[0]


def test_a_copied_file_is_another_item(tmp_path):
    first, second = read(tmp_path, a=COAT, b=COAT.replace("Oilskin", "Fur")).items

    assert first.id == "7f0c" != second.id


def test_an_edit_keeps_the_file_and_its_unknown_keys(tmp_path):
    read(tmp_path, coat=COAT)

    write_items(tmp_path, [renamed := OILSKIN.model_copy(update={"title": "Fur", "default": False})])

    assert read(tmp_path).items == (renamed,)
    assert "2026-02-28T01:35:43.937Z" in (tmp_path / "wardrobe" / "coat.md").read_text()
    remove_item(tmp_path, renamed.id)
    assert read(tmp_path).items == ()


@pytest.mark.parametrize(
    "title", ["no", "12:30", "../x", "#tavern", "null", "~", "Instructions", "{{char}}: *", "帽子"]
)
def test_any_title_is_written_and_read_back(tmp_path, title):
    written = item(title, id="one", description="---\nA rule.")

    write_items(tmp_path, [written])

    assert read_wardrobe(Vault(tmp_path)).items == (written,)
    assert [path.parent.name for path in tmp_path.rglob("*.md")] == ["Wardrobe"]


@pytest.mark.parametrize("more", [[item("WOOL JACKET", id="new")], [item(str(n)) for n in range(MOST_ITEMS)]])
def test_nothing_is_written_unless_all_of_it_fits(tmp_path, more):
    write_items(tmp_path, CLOTHES)

    with pytest.raises(SoireeError):
        write_items(tmp_path, [item("Hat"), *more])

    assert set(read_wardrobe(Vault(tmp_path)).items) == set(CLOTHES)


def test_instructions_have_a_character_choose_unless_a_flag_says_otherwise(tmp_path):
    assert read(tmp_path, Instructions="Dress warmly.").habits == Habits(instructions="Dress warmly.", chooses=True)

    (tmp_path / "properties.json").write_text('{"canChooseOutfit": false, "canDressThemselves": false}')
    assert read(tmp_path).habits == Habits(instructions="Dress warmly.", dresses_itself=False)
    assert read(tmp_path, Instructions="---\ncanChooseOutfit: true\n---\n").habits.chooses


KEYS = st.sampled_from(["id", "title", "types", "layer", "componentItems", "default", "archivedAt", "content", "1"])
VALUES = st.sampled_from(["top", "[top, hair]", "{a: b}", "[[x]]", "no", "~", "2027-02-30", "*x"]) | st.text(max_size=8)


@given(st.dictionaries(KEYS, VALUES))
def test_any_header_gives_an_item_or_a_fault(tmp_path_factory, header):
    lines = "".join(f"{key}: {value}\n" for key, value in header.items())

    wardrobe = read(tmp_path_factory.mktemp("vault"), hat=f"---\n{lines}---\nA hat.")

    assert len(wardrobe.items) + len(wardrobe.faults) == 1
