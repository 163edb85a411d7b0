import json

import pytest

from tests.support.lore import entry, saved, world

TIDE = "The tide runs backwards when the moon is full."
BOOK = saved(
    world(
        entry(TIDE, "tide", comment="Tides"),
        entry("It is made of slate.", "moon", comment="The *moon*"),
        entry("Smugglers use it.", "tide", comment="Smugglers", keysecondary=["night"]),
    )
)
FILE = ("Harbour.json", BOOK)
CARD = ("wren.json", saved({"spec": "chara_card_v2", "data": {"name": "Wren", "character_book": json.loads(BOOK)}}))


async def test_a_book_from_upload_to_play_and_out_again(party):
    await party.open("Mira")
    assert "/lore add" in await party.run(party.gm, "character import", file=FILE)

    assert "**Harbour**, for this campaign: a lorebook of 3 entries" in await party.run(party.gm, "lore add", file=FILE)
    await party.say(party.kit, "How is the tide?")
    assert TIDE in party.model.voice_calls()[-1].text
    assert "**Harbour**" in await party.run(party.gm, "lore list")
    [label] = await party.suggest(party.gm, "lore export", "name", "harb")
    assert await (await party.run(party.gm, "lore export", name=label)).file() == FILE

    assert await (await party.run(party.gm, "lore remove", name="HARBOUR")).file() == FILE
    await party.say(party.kit, "And the tide now?")
    assert TIDE not in party.model.voice_calls()[-1].text
    assert "no lore here yet" in await party.run(party.gm, "lore list")


async def test_a_trial_says_what_wakes_and_why(party):
    await party.open("Mira")
    await party.run(party.gm, "lore add", file=FILE, to="salon")
    await party.run(party.gm, "lore add", file=("Keepers.md", b"The lamp is kept by Varrick."), character="mira")

    verdict = await party.run(party.gm, "lore test", text="Does Varrick know the tide?")

    assert verdict.text.splitlines()[1:] == [
        "- **Tides** in Harbour: the key “tide”",
        r"- **The \*moon\*** in Harbour: the key “moon” in another entry",
        "- **Keepers.md**: The lamp is kept by Varrick.",
        "Held back:",
        "- **Smugglers** in Harbour: its secondary keys rule it out",
    ]
    assert "wakes nothing" in await party.run(party.gm, "lore test", text="Good evening.")
    assert not party.model.voice_calls()


async def test_a_taken_name_is_replaced_only_when_asked(party):
    newer = ("harbour.json", saved(world(entry("New.", "tide"))))
    await party.run(party.gm, "lore add", file=FILE, to="server")

    assert "`replace`" in await party.run(party.gm, "lore add", file=newer, to="server")
    assert "of 1 entry" in await party.run(party.gm, "lore add", file=newer, to="server", replace=True)
    await party.run(party.gm, "lore add", file=FILE, character="Odile")
    assert "Several places" in await party.run(party.gm, "lore remove", name="Harbour")
    assert await (await party.run(party.gm, "lore export", name="harbour (this server)")).file() == newer


async def test_a_cards_own_book_is_listed_and_only_set_aside(party):
    await party.run(party.gm, "character import", file=CARD)
    assert "**lorebook.json**, for Wren: a lorebook of 3" in await party.run(party.gm, "lore list", character="Wren")
    assert "**Tides**" in await party.run(party.gm, "lore test", text="tide", character="Wren")

    await party.run(party.gm, "lore remove", name="lorebook.json")

    assert "no lore to try" in await party.run(party.gm, "lore test", text="tide", character="Wren")
    [kept] = party.house.cast.folder(await party.character("Wren")).glob(".removed-*")
    assert TIDE in kept.read_text()
    assert "a lorebook of 3" in await party.run(party.gm, "lore add", file=CARD, to="server")


async def test_another_campaigns_game_master_neither_sees_nor_changes_its_lore(party):
    await party.open("Mira")
    await party.run(party.gm, "lore add", file=FILE)
    other = party.member("Max", manage_guild=True)

    assert "game master of this campaign" in await party.run(other, "lore add", file=FILE, to="salon")
    assert "Harbour" not in await party.run(other, "lore list")
    assert "Tides" not in await party.run(other, "lore test", text="tide")
    assert not await party.suggest(other, "lore export", "name")
    for command in ("lore export", "lore remove"):
        assert "No lore here" in await party.run(other, command, name="Harbour")


BAD = [
    ("There is no Salon here", FILE, {"to": None}),
    ("Name a `character`", FILE, {"to": "character"}),
    ("not both", FILE, {"character": "Odile"}),
    ("Leave `core` out", FILE, {"core": True}),
    ("belong to one character", ("a.md", b"Me."), {"core": True}),
    ("line 1, column", ("a.json", b'{"entries": '), {}),
    ("no `entries`", ("a.json", b'{"colour": "red"}'), {}),
    ("no entry that could wake", ("a.json", b""), {}),
    ("Entry 1 is left out", ("a.json", saved(world(entry("x", "y", sticky="long")))), {}),
    ("20,000", ("a.json", saved({"entries": [{}] * 20_001})), {}),
    ("no text", ("a.md", b" \r\n"), {}),
    ("UTF-8", ("a.txt", "Zoë".encode("utf-16")), {}),
    ("`.md` or `.txt`", ("a.docx", b"PK"), {}),
]


async def test_bad_input_names_its_cause_and_attaches_nothing(party):
    for cause, file, changes in BAD:
        options = {name: value for name, value in ({"to": "server"} | changes).items() if value}
        assert cause in await party.run(party.gm, "lore add", file=file, **options)
    assert "no lore here yet" in await party.run(party.gm, "lore list")


@pytest.mark.parametrize("name", ["../x", "@everyone *'; --"])
async def test_a_name_stays_text(party, name):
    await party.run(party.gm, "lore add", file=FILE, to="server", name=name)
    filename, content = await (await party.run(party.gm, "lore export", name=name)).file()
    assert content == BOOK and "/" not in filename
