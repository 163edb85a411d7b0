import pytest

from bot.scenes.instructions import subprompts

SEAT, TICK, NEW = "Adjust a seat: prompt, profile, presence", "Tick subprompts", "New subprompt…"


async def create(party, title, text):
    return await (await party.run(party.gm, "subprompt create", character="Mira")).submit(title=title, text=text)


async def tick(party, title=None, **options):
    chosen = {"subprompt": title} if title else {}
    return await party.run(party.gm, "subprompt tick", character="Mira", **chosen, **options)


async def system(party):
    await party.prompt("Mira")
    return party.model.voice_calls("Mira")[-1].request.messages[0].text


async def test_a_subprompt_counts_only_for_the_seat_where_it_is_ticked(party):
    yard = party.guild.create_text_channel("yard")
    await party.open("Mira", channel=yard)
    await party.open("Mira", "Bram")
    before = await system(party)
    await create(party, "Judge", "You judge the costumes.")
    assert await system(party) == before

    assert "Judge" in await tick(party, "judge")

    ticked = before.replace("\n\n# You:", "\n\n## Additional Instructions\nYou judge the costumes.\n\n# You:")
    assert await system(party) == ticked
    assert "costumes" not in await party.prompt("Mira", channel=yard) + await party.prompt("Bram")
    assert "subprompt Judge" in await party.run(party.gm, "salon status")
    assert "Judge" not in await party.run(party.kit, "salon status")

    await tick(party, "Judge", on=False)
    assert await system(party) == before


async def test_an_edit_reaches_every_seat_and_a_deletion_unticks(party):
    channels = [party.channel, party.guild.create_text_channel("yard")]
    await party.character("Mira")
    await create(party, "Judge", "Be fair.")
    for channel in channels:
        await party.open("Mira", channel=channel)
        await tick(party, "Judge", channel=channel)

    form = await party.run(party.gm, "subprompt edit", character="Mira", subprompt="Judge")
    await form.submit(title="Referee", text="Be harsh.")
    assert ["Be harsh." in await party.prompt("Mira", channel=each) for each in channels] == [True, True]

    await (await party.run(party.gm, "subprompt delete", character="Mira", subprompt="Referee")).click("Delete")
    assert "has none" in await party.run(party.gm, "subprompt list", character="Mira")
    (party.house.cast.folder(await party.character("Mira")) / "Subprompts" / "Judge.md").write_text("Be back.")
    assert ["Additional" in await party.prompt("Mira", channel=each) for each in channels] == [False, False]


async def test_a_file_changed_or_deleted_by_hand(party):
    await party.open("Mira")
    await create(party, "Judge", "Be fair.")
    await tick(party, "Judge")
    file = party.house.cast.folder(await party.character("Mira")) / "Subprompts" / "Judge.md"

    file.write_text("---\ntitle: Referee\n---\nBe harsh.")
    assert "Be harsh." in await party.prompt("Mira")

    file.unlink()
    assert "Additional" not in await party.prompt("Mira")
    await create(party, "Judge", "Be new.")
    assert "Additional" not in await party.prompt("Mira")


@pytest.mark.parametrize("title", ["no", "12:30", "../x", "new", "é" * 100])
async def test_the_select_offers_a_new_one_and_ticks_it(party, title):
    await party.open("Mira")
    await create(party, "Judge", "Be fair.")
    form = await (await tick(party)).choose(TICK, "Judge", NEW)
    await party.restart()

    picker = await form.submit(title=title, text="Go to lunch.")

    assert set(picker.options(TICK, chosen=True)) == {"Judge", title}
    assert title in await party.suggest(party.gm, "subprompt edit", "subprompt", character="Mira")
    await picker.choose(TICK, title)
    assert "## Additional Instructions\nGo to lunch.\n\n# You" in await party.prompt("Mira")


async def test_ticks_from_the_panel_reach_the_greeting(party):
    await party.open("Mira")
    await create(party, "Judge", "Be fair.")
    panel = await party.run(party.gm, "salon panel")
    panel = await (await panel.choose(SEAT, "Mira")).submit(subprompts="Judge")
    panel = await (await panel.choose(SEAT, "Mira")).submit(talkativeness="Quiet")

    await (await panel.choose("Choose the greeting", "Mira improvises")).click("Begin")

    assert "Be fair." in party.model.voice_calls()[0].text


async def test_the_seat_form_offers_a_new_one(party):
    await party.open("Mira")
    form = await (await party.run(party.gm, "salon panel")).choose(SEAT, "Mira")

    offer = await form.submit(subprompts=NEW)
    await (await offer.click("Write subprompt")).submit(title="Judge", text="Be fair.")

    assert "Be fair." in await party.prompt("Mira")


async def test_a_refused_form_hands_the_text_back(party):
    await party.open("Mira")
    await create(party, "Judge", "Be fair.")

    refusal = await create(party, "judge", "An hour's work.")

    assert "has that title" in refusal
    assert await refusal.file() == ("draft.md", b"An hour's work.")
    assert "no subprompt called" in await tick(party, "Jury")


async def test_a_long_one_is_edited_by_file(party):
    await party.open("Mira")
    await create(party, "Judge", "Be fair.")
    judge = {"character": "Mira", "subprompt": "Judge"}

    assert "Saved" in await party.run(party.gm, "subprompt edit", **judge, file=("a.md", b"Be fair. " * 500))
    assert "`file`" in await party.run(party.gm, "subprompt edit", **judge)


async def test_the_select_shows_all_that_are_ticked_however_many_there_are(party):
    await party.open("Mira")
    mira = await party.character("Mira")
    for number in range(30):
        await subprompts.write(party.house, mira, None, f"Mood {number:02}", "Be moody.")

    picker = await tick(party, "Mood 29")
    picker = await picker.choose(TICK, *picker.options(TICK)[1:])

    assert picker.options(TICK) == [NEW, *picker.options(TICK, chosen=True)]
    assert "Mood 29" in picker.options(TICK)
    assert "24 subprompts ticked" in await tick(party, "Mood 28")
