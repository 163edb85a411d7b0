from bot.characters import editing
from bot.llm.profiles import Profile

CAST, SEAT = "Choose the cast", "Adjust a seat: prompt, profile, presence"
SCENARIO, GREETING = "Take a scenario from a character", "Choose the greeting"


async def test_a_first_scene_with_the_starter_cast(party):
    panel = await party.open()
    assert "starts the campaign **salon**" in panel
    assert panel.options(CAST) == ["Fenwick", "Odile", "Tuppence"]

    panel = await panel.choose(CAST, "Odile", "Fenwick", "Tuppence")
    panel = await panel.choose(SCENARIO, "Odile: The Parcel With No Name")
    panel = await panel.click("Begin")

    assert "The scene has begun" in panel
    assert not {"Begin", GREETING} & panel.controls.keys()
    assert "**The scene**\nThe Travelling Office" in party.notices()
    [(greeter, greeting)] = party.lines()
    assert greeter == "Odile"
    assert not party.model.calls

    await party.say(party.kit, "Tuppence, what is in the parcel?")
    assert party.lines()[1] == ("Tuppence", "Reply 1 from Tuppence.")
    assert greeting[-40:] in party.model.voice_calls()[0].text


async def test_unticking_a_character_unseats_it(party):
    panel = await (await party.open()).choose(CAST, "Odile", "Fenwick")

    panel = await panel.choose(CAST, "Fenwick")

    assert panel.options(CAST, chosen=True) == ["Fenwick"]
    assert "Odile leaves the scene" in party.notices()


async def test_a_stale_panel_unseats_nobody(party):
    stale = await party.open("Odile")

    assert "Odile and Fenwick" in await stale.choose(CAST, "Fenwick")


async def test_the_greeting_can_be_another_or_improvised_or_none(party):
    for label, expected in {
        "Fenwick greets (2)": "orange scarf",
        "Fenwick improvises": "Reply 1",
        "Nobody greets": "",
    }.items():
        channel = party.guild.create_text_channel("room")
        panel = await (await party.open(channel=channel)).choose(CAST, "Fenwick")
        await (await panel.choose(GREETING, label)).click("Begin")

        assert [expected in text for _, text in party.lines(channel)] == [True] * bool(expected)


async def test_begin_needs_a_cast_and_works_once(party):
    first = await party.open()
    assert "Seat a character first" in await first.click("Begin")

    await (await party.run(party.gm, "salon panel")).choose(CAST, "Odile")
    await (await party.run(party.gm, "salon panel")).click("Begin")

    assert "already begun" in await first.click("Begin")
    assert len(party.posts()) == 1


async def test_a_scenario_is_written_on_the_panel_or_by_command(party):
    form = await (await party.open("Mira")).click("Write scenario")
    assert "A flooded cellar." in await form.submit(text="A flooded cellar.")
    assert "A flooded cellar." in await party.prompt("Mira")

    await party.run(party.gm, "salon scenario", text="A dry attic.")
    form = await party.run(party.gm, "salon scenario")
    assert form.controls["text"]["value"] == "A dry attic."

    await form.submit(text="")
    assert "attic" not in await party.prompt("Mira")


async def test_a_scenario_too_long_for_a_form_says_so(party):
    await party.open()
    await party.run(party.gm, "salon scenario", text="Rain. " * 900)

    assert "too long for a form" in await party.run(party.gm, "salon scenario")
    assert "Rain." in await party.run(party.gm, "salon panel")


async def test_a_seat_is_adjusted_on_a_form(party):
    party.profiles.append(Profile(name="grand", model="scripted-grand"))
    await party.restart()
    editing.write_prompt(party.house.cast.folder(await party.character("Mira")), "Terse", "Be terse.")
    panel = await (await party.open()).choose(CAST, "Mira")

    form = await panel.choose(SEAT, "Mira")
    await form.submit(status="silent", prompt="Terse", profile="grand", talkativeness="Quiet")

    assert "silent, profile grand, talkativeness 0.2, prompt Terse" in await party.run(party.gm, "salon status")
    assert "Be terse." in await party.prompt("Mira")
    assert party.model.voice_calls()[-1].profile.name == "grand"


async def test_what_the_form_leaves_alone_goes_on_following_the_vault(party):
    mira = await party.character("Mira", talkativeness=0.35)
    form = await (await (await party.open()).choose(CAST, "Mira")).choose(SEAT, "Mira")
    assert form.options("talkativeness", chosen=True) == ["0.35"]
    await form.submit(status="silent")

    await party.house.cast.edit(mira, "prompt", "Speak in riddles.")
    await party.house.cast.edit(mira, "talkativeness", "0.8")

    assert "Speak in riddles." in await party.prompt("Mira")
    assert "talkativeness 0.8" in await party.run(party.gm, "salon status")


async def test_a_seats_prompt_is_on_the_form_however_many_there_are(party):
    folder = party.house.cast.folder(await party.character("Mira"))
    for number in range(30):
        editing.write_prompt(folder, f"Mood {number:02}", "Be moody.")
    for twin in "ab":
        (folder / "Prompts" / f"{twin}.md").write_text("---\nname: Again\n---\nOnce more.")
    await party.open("Mira")
    await party.run(party.gm, "salon seat", character="Mira", prompt="Mood 29")

    form = await (await party.run(party.gm, "salon panel")).choose(SEAT, "Mira")

    assert form.options("prompt", chosen=True) == ["Mood 29"]
    assert len(set(form.options("prompt"))) == 25


async def test_a_full_salon_with_long_names_fits_the_panel(party):
    names = [f"{number:02} {'*' * 97}" for number in range(26)]
    for name in names:
        await party.character(name, greeting="Hello. " * 50, scenario=f"The house of {name}.")
    panel = await (await party.open()).choose(CAST, *names[:25])

    assert panel.options(CAST, chosen=True) == names[:25]
    assert len(panel.options(GREETING, chosen=True)) == 1
    assert "25 seats" in await party.run(party.gm, "salon seat", character=names[25])
    assert (await (await party.run(party.gm, "salon status")).file())[0] == "answer.md"


async def test_a_panel_and_an_open_form_outlive_a_restart(party):
    panel = await (await party.open()).choose(CAST, "Odile")
    form = await panel.click("Write scenario")

    await party.restart()

    assert "A lighthouse." in await form.submit(text="A lighthouse.")
    assert "has begun" in await panel.click("Begin")


async def test_an_old_panel_does_not_run_the_next_salon(party):
    old = await party.open()
    await (await party.run(party.gm, "salon close")).click("Close the Salon")
    await party.open()

    assert "has closed" in await old.choose(CAST, "Odile")


async def test_a_deleted_character_on_an_old_panel(party):
    panel = await party.open()
    await (await party.run(party.gm, "character delete", character="Odile")).click("Delete")

    assert "has been deleted" in await panel.choose(CAST, "Odile")
