import json

import pytest

from bot.domain.errors import BrokenFile
from tests.support.chat_logs import HEADER, ROWS, log, message
from tests.support.scene import Scene
from tests.support.transcripts import written
from tests.support.transfer import bring, census


async def test_a_chat_goes_on_in_discord_without_its_hidden_lines_or_other_swipes(party):
    answer = await party.run(party.gm, "salon import", file=("The wharf.jsonl", log()))

    assert "open here" in answer
    assert "Old Tom came without a sheet" in answer
    assert "Odile came without" not in answer
    assert not party.posts()
    prompt = await party.prompt("Odile")
    assert all(
        words in prompt for words in ("A wet night", "Is the ferry in?", "The tide is out.", "The lamp gutters.")
    )
    assert not any(words in prompt for words in ("Skip the weather", "/help", "No ferry tonight", "Be gruff"))
    for member, sees in ((party.gm, True), (party.kit, False)):
        _, page = await (await party.run(member, "salon export")).file()
        assert b"The tide is out." in page
        assert (b"Skip the weather." in page) == sees


async def test_a_scene_that_waits_to_be_loaded_is_exported_under_its_title(party):
    await party.open()
    await party.run(party.gm, "salon import", file=("Ferry night.jsonl", log()))

    name, text = await (await party.run(party.gm, "salon export", salon="ferry night", format="markdown")).file()

    assert name == "Ferry night.md"
    assert b"## Friday 12 July 2024" in text
    assert len(await party.suggest(party.kit, "salon export", "salon")) == 1


async def test_a_chat_that_goes_out_comes_in_again_the_same(house):
    async def through_the_house(data):
        [salon_id] = (await bring(house, data, name="chat.jsonl")).salon_ids
        return await written(Scene(house, salon_id), "sillytavern")

    first = await through_the_house(log())

    assert await through_the_house(first.encode()) == first
    messages = [json.loads(row) for row in first.split("\n")[1:]]
    assert [(each["is_user"], each["is_system"], each.get("swipes")) for each in messages] == [
        (row["is_user"], row["is_system"], row.get("swipes")) for row in ROWS[1:]
    ]


@pytest.mark.parametrize(
    "data", [log()[:-20], log(HEADER), log(*ROWS, message("Odile", True))], ids=["cut", "empty", "wrong"]
)
async def test_a_bad_log_leaves_the_house_as_it_was(house, data):
    await Scene.open(house, "Odile")
    before = await census(house)

    with pytest.raises(BrokenFile, match=r"chat\.jsonl"):
        await bring(house, data, name="chat.jsonl")

    assert await census(house) == before
