import json

import pytest

from bot.discord_io import uploads
from tests.characters.samples import card_json, picture

WREN = {"name": "Wren", "description": "{{char}} keeps the light.", "first_mes": "Mind the step, {{user}}."}
CARD = ("wren.json", card_json(WREN))


async def test_an_imported_card_is_seated_greets_and_speaks(party):
    assert "**Wren** is in the cast" in await party.run(party.gm, "character import", file=CARD)

    await (await party.open("Wren")).click("Begin")
    await party.say(party.kit, "Good evening.")

    greeting, reply = party.lines()
    assert greeting[1].startswith("Mind the step, ") and "{{" not in greeting[1]
    assert reply == ("Wren", "Reply 1 from Wren.")
    assert "Wren keeps the light." in party.model.voice_calls()[0].text


async def test_a_second_import_is_numbered_renamed_or_replaces(party):
    await party.run(party.gm, "character import", file=CARD)
    await party.open("Wren")

    assert "**Wren (2)**" in await party.run(party.gm, "character import", file=CARD)
    assert "**Robin**" in await party.run(party.gm, "character import", file=CARD, name="Robin")
    newer = ("wren.json", card_json(WREN, description="Now a smuggler."))
    await party.run(party.gm, "character import", file=newer, replace=True)

    assert "Now a smuggler." in await party.prompt("Wren")


@pytest.mark.parametrize("format", ["png", "json", "charx"])
async def test_import_edit_and_export_go_round(party, format):
    await party.run(party.gm, "character import", file=CARD)
    form = await party.run(party.gm, "character edit", character="wren", field="description")
    assert form.controls["text"]["value"] == "{{char}} keeps the light."
    await form.submit(text="{{char}} keeps bees.")

    exported = await (await party.run(party.gm, "character export", character="Wren", format=format)).file()
    await party.run(party.gm, "character import", file=exported, name="Copy")

    assert exported[0] == f"Wren.{format}"
    assert "**Description:** Wren keeps bees." in await party.run(party.gm, "character show", character="Copy")


async def test_an_older_card_version_can_be_asked_for(party):
    answer = await party.run(party.gm, "character export", character="Odile", format="json", version=2)

    assert json.loads((await answer.file())[1])["spec"] == "chara_card_v2"


@pytest.mark.parametrize(
    "file", [("cut.json", CARD[1][:30]), ("photo.png", picture()), ("empty.charx", b""), ("list.json", b"[1]")]
)
async def test_a_broken_card_is_named_and_nothing_is_imported(party, file):
    assert f"`{file[0]}`: " in await party.run(party.gm, "character import", file=file)
    assert "Fenwick, Odile, Tuppence." in await party.run(party.gm, "character list")


async def test_an_upload_over_the_limit(party):
    answer = await party.run(party.gm, "character import", file=("big.png", bytes(uploads.MAX_UPLOAD + 1)))

    assert "limit of 25 MB" in answer


async def test_a_character_is_written_on_a_form(party):
    form = await party.run(party.gm, "character create")
    await party.restart()

    await form.submit(name="Ysolde", identity="A ferrywoman.", personality="Fears water.", greeting="Fare, please.")
    await (await party.open("Ysolde")).click("Begin")

    assert party.lines() == [("Ysolde", "Fare, please.")]
    assert "A ferrywoman." in party.notices() and "Fears water" not in party.notices()


async def test_a_name_of_spaces_is_refused(party):
    await (await party.run(party.gm, "character create")).submit(name="  ")

    assert "Fenwick, Odile, Tuppence." in await party.run(party.gm, "character list")


async def test_every_field_can_be_read_and_written(party):
    await party.character("Mira")
    [field] = (
        each for each in party.env.bot.tree.get_command("character").get_command("edit").parameters if each.choices
    )

    for key in (choice.value for choice in field.choices):
        text = {"talkativeness": "0.25", "name": "Mira"}.get(key, f"New {key}")
        await (await party.run(party.gm, "character edit", character="Mira", field=key)).submit(text=text)

        again = await party.run(party.gm, "character edit", character="Mira", field=key)
        assert again.controls["text"]["value"] == text


async def test_a_new_name_is_worn_from_the_next_line(party):
    await party.open("Mira")
    form = await party.run(party.gm, "character edit", character="Mira", field="name")
    assert "already a character" in await form.submit(text="odile")

    form = await party.run(party.gm, "character edit", character="Mira", field="name")
    assert "Mirabel goes by it" in await form.submit(text="Mirabel")
    await party.say(party.kit, "Hello.")

    assert party.lines() == [("Mirabel", "Reply 1 from Mirabel.")]


@pytest.mark.parametrize(("command", "options"), [("edit", {"field": "prompt"}), ("prompt", {"prompt": "Default"})])
async def test_a_text_too_long_for_a_form_comes_as_a_file(party, command, options):
    await party.open("Mira")
    file = ("notes.txt", b"\xef\xbb\xbfFirst.\r\n" + b"More. " * 800)

    await party.run(party.gm, f"character {command}", character="Mira", file=file, **options)

    assert "First.\nMore." in await party.prompt("Mira")
    assert "as its `file`" in await party.run(party.gm, f"character {command}", character="Mira", **options)


async def test_an_empty_file_does_not_wipe_a_field(party):
    await party.character("Mira", description="Keeps bees.")

    answer = await party.run(party.gm, "character edit", character="Mira", field="description", file=("a.txt", b""))

    assert "It is empty" in answer
    assert "Keeps bees." in await party.run(party.gm, "character show", character="Mira")


async def test_further_prompts_are_written_chosen_and_deleted(party):
    await party.open("Mira")
    await (await party.run(party.gm, "character prompt", character="Mira", prompt="Terse")).submit(text="Be terse.")
    assert "Be terse." not in await party.prompt("Mira")
    assert await party.suggest(party.gm, "character prompt", "prompt", character="Mira") == ["Default", "Terse"]

    await party.run(party.gm, "salon seat", character="Mira", prompt="terse")
    assert "Be terse." in await party.prompt("Mira")

    form = await party.run(party.gm, "character prompt", character="Mira", prompt="Terse")
    assert "Deleted" in await form.submit(text="")
    assert "Be terse." not in await party.prompt("Mira")
    assert "built-in" in await party.run(party.gm, "character prompt", character="Mira", prompt="(House)", file=CARD)


async def test_deleting_asks_first_and_leaves_the_lines(party):
    await party.open("Mira", "Bram")
    await party.say(party.kit, "Mira, hello.")
    question, twin = [await party.run(party.gm, "character delete", character="Mira") for _ in range(2)]
    assert "Mira" in await party.suggest(party.gm, "character show", "character")

    await question.click("Delete")

    assert "Mira" not in await party.suggest(party.gm, "character show", "character")
    assert "has been deleted" in await twin.click("Delete")
    assert "Reply 1 from Mira." in await party.prompt("Bram")


async def test_a_broken_vault_is_named_and_the_rest_play_on(party):
    await party.open("Mira", "Bram")
    folder = party.house.cast.folder(await party.character("Mira"))
    (folder / "properties.json").write_text("{")
    (folder.parent / "Stray").mkdir()
    (folder.parent / "Stray" / "description.md").write_bytes(b"\xff\xfe\xfa")

    await party.say(party.kit, "Anyone?")

    assert party.lines() == [("Bram", "Reply 1 from Bram.")]
    assert "properties.json" in party.notices()
    listing = await party.run(party.gm, "character list")
    assert "properties.json" in listing and "description.md" in listing
    assert "properties.json" in await party.run(party.gm, "salon status")
    assert "properties.json" in await party.run(party.gm, "character show", character="Mira")
    assert "Mira and Bram" in await party.run(party.gm, "salon panel")
    assert "has left" in await party.run(party.gm, "salon unseat", character="Mira")


async def test_each_server_has_its_own_cast(party):
    await party.character("Mira")
    guild = party.server("Elsewhere")
    stranger, channel = party.member("Sam", guild=guild, manage_guild=True), guild.create_text_channel("hall")

    assert "Nobody in this server's cast" in await party.run(
        stranger, "character show", channel=channel, character="Mira"
    )
