import pytest

from bot.scenes import running
from bot.storage import salons
from tests.support.staff import chatter, leave_unattended, tell_tale

NOTES = [
    {"about": "Kit", "text": f"Kit keeps a {pet}.", "lines": [2]}
    for pet in ("cat", "heron", "goat", "newt", "mule", "wasp")
]


@pytest.fixture
async def party(party):
    """One chapter has closed."""
    party.model.staff = {"summary": "Kit showed the animals.", "place": "the barn", "notes": NOTES}
    await party.open("Mira")
    await party.say(party.kit, "Come and see my animals.")
    await chatter(party.house, party.house.salon_ids[party.channel.id], 21)
    await party.house.workers.idle()
    return party


async def memory(party, command, **options):
    return await party.run(party.gm, f"memory {command}", character="mira", **options)


async def number(party, words):
    [choice] = await party.suggest(party.gm, "memory edit", "memory", words, character="Mira")
    return choice.split()[0]


async def test_a_gm_pages_through_memories_with_links_to_their_lines(party):
    [said] = (message for message in party.channel.history() if "my animals" in message.content)

    page = await memory(party, "list")

    assert "1 to 5 of 6" in page and "Kit keeps a wasp." in page and f"/{party.channel.id}/{said.id}" in page
    assert "Kit keeps a cat." in await page.click("Older")


async def test_search_finds_the_memory_that_is_meant(party):
    assert "heron" in (await memory(party, "search", text="a heron")).text.splitlines()[0]


async def test_a_gm_adds_edits_pins_and_deletes(party):
    assert "every campaign" in await memory(party, "add", text="Mira was born at sea.")
    assert "already remembers" in await memory(party, "add", text="mira was born at sea.")
    form = await memory(party, "edit", memory=await number(party, "born"))
    await form.submit(text="Mira was born in a lighthouse.")
    await memory(party, "pin", memory=await number(party, "lighthouse"))
    assert "Mira was born in a lighthouse." in await party.prompt("Mira")

    await memory(party, "delete", memory=await number(party, "lighthouse"))

    assert "lighthouse" not in await party.prompt("Mira")
    assert "no such memory" in await memory(party, "delete", memory="the lighthouse")


async def test_regenerating_shows_the_cost_first_and_then_the_progress(party):
    calls = len(party.model.staff_calls())
    party.model.staff = {"notes": [{"text": "Kit runs a farm."}]}

    offer = await memory(party, "regenerate")
    assert "1 model call: about" in offer and len(party.model.staff_calls()) == calls

    assert "Done." in await offer.click("Regenerate")
    assert "1 to 1 of 1" in await memory(party, "list")
    assert "up to date" in await party.run(party.gm, "memory backlog")


async def test_case_31_only_the_campaigns_gms_can_read_its_memories(party):
    rival, elsewhere = party.member("Rhys", manage_guild=True), party.guild.create_text_channel("other")
    await party.run(rival, "salon open", channel=elsewhere)
    known = await number(party, "heron")

    for member in (party.lou, party.moderator, rival):
        assert "That is for" in await party.run(member, "memory list", character="Mira")
        assert await party.suggest(member, "memory edit", "memory", character="Mira") == []
    assert "no memories" in await party.run(rival, "memory list", channel=elsewhere, character="Mira")
    assert "no such memory" in await party.run(rival, "memory edit", channel=elsewhere, character="Mira", memory=known)


async def test_recap_tells_a_player_the_story_with_no_model_call(party):
    await party.say(party.kit, "And that is all of them. ((brb))")
    calls = len(party.model.calls)

    recap = await party.run(party.lou, "recap")

    assert "Kit showed the animals." in recap and "the barn" in recap and "that is all of them" in recap
    assert "Kit keeps" not in recap and "brb" not in recap and len(party.model.calls) == calls


async def test_a_gm_refreshes_and_corrects_the_scene(party):
    assert "the barn" in await party.run(party.gm, "scene show")
    party.model.staff = {"summary": "They left.", "place": "the lane", "people": [{"name": "Kit", "doing": "walking"}]}
    await party.say(party.kit, "Let us go.")

    assert "the lane" in await party.run(party.gm, "scene show", refresh=True)
    await (await party.run(party.gm, "scene correct")).submit(time="dusk")

    assert "Place — the lane; Time — dusk; Kit — walking." in party.notices()
    assert "**Time:** dusk" in await party.run(party.gm, "scene show")


async def test_recap_leaves_no_hole_after_the_last_chapter_and_shows_notes_as_text(party):
    party.model.staff = {"summary": "See [the map](https://example.com).", "place": "# the lane"}
    await party.run(party.gm, "scene show", refresh=True)
    await party.say(party.kit, "The bridge is out.")
    await party.run(party.gm, "scene show", refresh=True)
    await party.say(party.kit, "We swim for it.")
    await chatter(party.house, party.house.salon_ids[party.channel.id], 10)

    recap = await party.run(party.lou, "recap")

    assert "We swim for it." in recap and "The bridge is out." not in recap
    assert r"\[the map\]" in recap and r"\# the lane" in recap


async def test_recap_fills_in_the_scenarios_names(party):
    salon_id = party.house.salon_ids[party.channel.id]
    async with party.house.db.transaction() as tx:
        await salons.change(tx, salon_id, scenario="{{char}} keeps the barn.", begun=True)

    assert "Mira keeps the barn." in await party.run(party.lou, "recap")


async def test_a_gm_is_told_when_pins_no_longer_fit(party):
    answers = [await memory(party, "add", text=f"{n} " + "A long tale. " * 45, pinned=True) for n in range(4)]

    assert "Not all the pinned" not in answers[0] and "Not all the pinned" in answers[-1]
    assert not (await memory(party, "list")).message.attachments


async def test_an_age_restricted_campaign_cannot_reword_a_memory_that_follows_the_character(party):
    await memory(party, "add", text="Mira was born at sea.")
    known, late = await number(party, "born"), party.guild.create_text_channel("late")
    party.facts.age_restricted.add(late.id)
    party.backend.announce_channel_update(late.id)
    await party.open("Mira", channel=late)

    form = await party.run(party.gm, "memory edit", channel=late, character="Mira", memory=known)

    assert "all-ages" in await form.submit(text="Not for all ages.")
    assert "born at sea" in await memory(party, "list")


async def test_a_line_deleted_after_its_salon_has_closed_leaves_the_campaigns_memory(party):
    party.model.staff = tell_tale
    said = await party.say(party.kit, "The key is #red.")
    await running.close(party.house, await salons.get(party.house.db, party.house.salon_ids[party.channel.id]))
    await party.house.workers.idle()
    await party.open("Mira")
    assert "red" in await memory(party, "list")

    await party.kit.delete(said)

    assert "red." not in await memory(party, "list") and "#red" not in await party.prompt("Mira")


async def test_the_list_shows_what_was_made_in_an_enclave(party):
    assert "autonomous_room" not in await memory(party, "list")
    await leave_unattended(party.house, party.house.salon_ids[party.channel.id])
    party.model.staff = {"notes": [{"text": "The barn leaks."}]}

    await (await memory(party, "regenerate")).click("Regenerate")

    assert "`autonomous_room`" in await memory(party, "list")
