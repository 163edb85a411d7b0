"""A server's cast: its shelf of vaults, and the ids that outlast changes to it."""

import asyncio

import pytest

from bot.characters.cards import blank_card
from bot.domain.errors import SoireeError

SERVER = 1


async def names(cast):
    return [character.name for character in (await cast.survey(SERVER))[0]]


async def test_the_starters_come_once(house):
    assert await names(house.cast) == ["Fenwick", "Odile", "Tuppence"]

    await house.cast.delete(await house.cast.find(SERVER, "odile"))

    assert await names(house.cast) == ["Fenwick", "Tuppence"]


async def test_imports_of_one_name_at_the_same_moment_are_numbered(house):
    added = await asyncio.gather(*(house.cast.add(SERVER, blank_card("Mira")) for _ in range(3)))

    assert [(await house.cast.sheet(each)).name for each in added] == ["Mira", "Mira (2)", "Mira (3)"]


async def test_replacing_keeps_the_id_and_a_copy_of_the_old_vault(house):
    old = await house.cast.add(SERVER, blank_card("Mira", personality="Shy."))

    new = await house.cast.add(SERVER, blank_card("Mira", personality="Bold."), replace=True)

    assert (new.id, (await house.cast.sheet(new)).personality) == (old.id, "Bold.")
    [kept] = house.cast.folder(new).parent.glob(".retired/*/personality.md")
    assert "Shy." in kept.read_text()


async def test_a_folder_renamed_on_disk_is_still_the_same_character(house):
    mira = await house.cast.add(SERVER, blank_card("Mira"))
    folder = house.cast.folder(mira)

    folder.rename(folder.with_name("The innkeeper"))

    assert "Mira (2)" not in await names(house.cast)
    found = await house.cast.find(SERVER, "Mira")
    assert (found.id, (await house.cast.sheet(found)).name) == (mira.id, "Mira")


async def test_a_folder_put_on_the_shelf_joins_and_a_broken_one_is_named(house, tmp_path):
    for name, properties in (("Bram", '{"name": "Bram"}'), ("Cato", "{")):
        (folder := tmp_path / "vaults" / str(SERVER) / name).mkdir(parents=True)
        (folder / "properties.json").write_text(properties)

    cast, [fault] = await house.cast.survey(SERVER)

    assert cast[0].name == "Bram"
    assert fault.file == "Cato/properties.json"


async def test_a_typed_name_may_be_an_alias_or_a_word_that_only_one_has(house):
    await house.cast.add(SERVER, blank_card("Mira Voss", aliases="the Captain"))
    await house.cast.add(SERVER, blank_card("Bram Voss"))

    assert {(await house.cast.find(SERVER, typed)).name for typed in ("MIRA", "the captain")} == {"Mira Voss"}
    with pytest.raises(SoireeError, match="Bram Voss, Mira Voss"):
        await house.cast.find(SERVER, "voss")
    with pytest.raises(SoireeError, match="Nobody"):
        await house.cast.find(SERVER + 1, "Mira Voss")


async def test_two_characters_never_share_a_name(house):
    mira = await house.cast.add(SERVER, blank_card("Mira"))
    with pytest.raises(SoireeError, match="already a character"):
        await house.cast.edit(mira, "name", "odile")

    (house.cast.folder(mira) / "properties.json").write_text('{"name": "Odile"}')

    assert (await house.cast.sheet(mira)).name == "Mira"
