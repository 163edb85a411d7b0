import shutil

import pytest

from tests.support.confidences import written_call
from tests.support.courier import carry


@pytest.fixture
async def gm(party):
    await party.open("Mira", "Bram")

    async def run(command, **options):
        return await party.run(party.gm, f"wardrobe {command}", **options)

    await run("add", owner="mira", title="Linen shirt", slots="Top", default=True, description="Her #mother's.")
    await run("add", owner="Mira", title="Oilskin coat", slots="top, bottom", layer="outer")
    await party.say(party.kit, "Good evening.")
    return run


async def test_a_gm_dresses_a_character_and_the_table_sees_what_shows(party, gm):
    assert await party.suggest(party.gm, "wardrobe wear", "items", character="Mira") == ["Oilskin coat"]

    assert "top: Linen shirt (unseen); Oilskin coat" in await gm("wear", character="Mira", items="coat")

    assert party.notices().endswith("Mira now wears: Oilskin coat.")
    assert (await party.run(party.kit, "wardrobe look")).text == "Mira wears: Oilskin coat."
    await party.restart()
    assert "#mother" in await party.prompt("Mira") and "shirt" not in await party.prompt("Bram")
    await gm("take-off", character="Mira", items="Oilskin coat")
    assert (await gm("show", character="Mira")).text.endswith("- top: Linen shirt")


async def test_an_edit_reaches_what_is_worn_and_archiving_takes_it_off(party, gm):
    await gm("wear", character="Mira", items="coat")

    await gm("edit", owner="Mira", item="coat", title="Fur coat")
    await gm("edit", owner="Mira", item="shirt", description="-")
    assert "Mira wears: Fur coat" in await party.prompt("Bram") and "#mother" not in await party.prompt("Mira")

    await gm("edit", owner="Mira", item="coat", archived=True)
    assert "Mira wears: Linen shirt" in await party.prompt("Bram")
    assert "archived" in await gm("wear", character="Mira", items="coat")
    assert "Deleted: **Fur coat**" in await gm("delete", owner="Mira", item="fur coat")
    assert "coat" not in await gm("list", owner="Mira")


async def test_what_is_worn_becomes_an_outfit_and_is_carried_to_the_next_salon(party, gm):
    await gm("wear", character="Mira", items="coat")
    assert "An outfit of: Linen shirt; Oilskin coat" in await gm("outfit", owner="Mira", title="Storm")
    assert "wears no item" in await gm("dress", character="Mira", how="no items")
    await gm("wear", character="Mira", items="storm")
    await party.open("Mira", channel=(docks := party.guild.create_text_channel("docks")), campaign="salon")

    assert "coat" not in await gm("show", character="Mira", channel=docks)
    assert "coat" in await gm("dress", character="Mira", how="as in their last Salon", channel=docks)
    assert "coat" not in await gm("dress", character="Mira", how="the defaults", channel=docks)
    assert "coat" in await gm("show", character="Mira")


async def test_a_shared_wardrobe_dresses_one_campaign_and_is_kept_by_its_gms(party, gm):
    await gm("add", owner="(campaign)", title="Watch badge", slots="accessories", default=True)
    await party.open("Bram", channel=(docks := party.guild.create_text_channel("docks")), campaign="Other")
    other = party.member("Max", manage_guild=True)

    assert "accessories: Watch badge" in await party.prompt("Bram")
    assert "badge" not in await party.prompt("Bram", channel=docks)
    assert "That is for" in await party.run(other, "wardrobe list", owner="(campaign)")
    assert await party.suggest(other, "wardrobe delete", "item", owner="(campaign)") == []
    assert "Nothing there" in await party.run(other, "wardrobe outfit", owner="Mira", title="Spy", items="badge")
    await gm("delete", owner="(campaign)", item="Watch badge")
    assert "badge" not in await party.prompt("Bram")


async def test_instructions_are_written_in_a_form_and_used_in_the_green_room(party, gm):
    form = await gm("instructions", character="Mira")
    assert "chooses an outfit" in await form.submit(text="You expect rain.")
    party.model.staff = {"wear": ["Oilskin coat"]}

    await gm("dress", character="Mira", how="their own choice")

    assert "You expect rain." in party.model.staff_calls()[-1].text
    assert party.notices().endswith("Mira wears: Oilskin coat.")
    assert (await gm("instructions", character="Mira")).controls["text"]["value"] == "You expect rain."


async def test_mistakes_are_explained_and_change_nothing(party, gm):
    await gm("outfit", owner="Mira", title="Storm", items="coat")
    before = (await gm("list", owner="Mira")).text

    assert "The slots are top" in await gm("add", owner="Mira", title="Hat", slots="head")
    assert "already an item" in await gm("add", owner="Mira", title="LINEN SHIRT", slots="top")
    assert "Try: Linen shirt" in await gm("wear", character="Mira", items="coat, crown")
    assert "has no wardrobe" in await gm("wear", character="Bram", items="coat")
    assert "cannot hold itself" in await gm("outfit", owner="Mira", title="Storm", items="storm")
    assert "is a garment" in await gm("outfit", owner="Mira", title="Linen shirt", items="coat")
    assert "Pick one" in await gm("delete", owner="Mira", item="coat")
    assert "no other Salon" in await gm("dress", character="Mira", how="as in their last Salon")

    assert (await gm("list", owner="Mira")).text == before and "coat" not in await gm("show", character="Mira")


async def test_a_file_edited_by_hand_counts_at_once_and_a_broken_one_is_listed(party, gm):
    folder = party.house.cast.folder(await party.character("Mira")) / "Wardrobe"
    (folder / "Clogs.md").write_text("---\ntypes: footwear\ndefault: yes\n---\n")
    (folder / "Hat.md").write_text("A hat.")

    assert "footwear: Clogs" in await party.prompt("Mira")
    assert "Mira/Wardrobe/Hat.md" in await gm("list", owner="Mira")


async def test_a_courier_carries_the_outfit_as_it_is_now_and_a_change_back(party, gm):
    await party.run(party.gm, "salon seat", character="Mira", profile="courier")
    await party.run(party.gm, "nudge", character="Mira")
    await gm("wear", character="Mira", items="coat")

    packet = await carry(party, f"It is warm. {written_call('take_off', items='coat, shirt')}")

    assert "top: Linen shirt; Oilskin coat" in packet and '<tool name="wear">' in packet
    assert party.notices().endswith("Mira now wears: nothing of note.")
    await party.run(party.gm, "nudge", character="Mira")
    assert "nothing from your wardrobe" in await carry(party, "Well.")


async def test_an_outfits_shared_pieces_are_offered_and_named_to_the_campaigns_gms_alone(party, gm):
    await gm("add", owner="(campaign)", title="Watch badge", slots="accessories")
    other = party.member("Max", manage_guild=True)

    assert "Watch badge" in await party.suggest(party.gm, "wardrobe outfit", "items", owner="Mira")
    await gm("outfit", owner="Mira", title="Duty", items="badge, coat")

    assert "An outfit of: Watch badge; Oilskin coat" in await gm("list", owner="Mira")
    assert "An outfit of: Watch badge; Oilskin coat" in await gm("edit", owner="Mira", item="Duty", occasion="work")
    assert "badge" not in await party.run(other, "wardrobe list", owner="Mira")
    assert "Watch badge" not in await party.suggest(other, "wardrobe outfit", "items", owner="Mira")


async def test_macros_in_a_title_or_an_occasion_reach_neither_model_nor_table(party, gm):
    await gm("add", owner="(campaign)", title="{{Char}}'s badge", slots="accessories", occasion="meeting <USER>")
    folder = party.house.cast.folder(await party.character("Mira")) / "Wardrobe"
    (folder / "Duty.md").write_text('---\ncomponentItems:\n- "{{Char}}\'s badge"\n---\n')
    party.model.staff = {"wear": ["Bram's badge"]}

    await gm("wear", character="Mira", items="Duty")
    await gm("dress", character="Bram", how="their own choice")

    assert "Mira now wears: Mira's badge" in party.notices()
    told = await party.prompt("Mira")
    assert "accessories: Mira's badge" in told and "Bram wears: Bram's badge" in told
    assert not any("{{" in call.text or "<USER>" in call.text for call in party.model.calls)
    assert "{{Char}}'s badge" in await gm("list", owner="(campaign)")


async def test_dressing_instructions_that_cannot_be_saved_are_handed_back(party, gm):
    form = await gm("instructions", character="Mira")
    shutil.rmtree(party.house.cast.folder(await party.character("Mira")))

    assert b"You expect rain." in (await (await form.submit(text="You expect rain.")).file())[1]
