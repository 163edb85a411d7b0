"""/prompt, /template, and what a campaign shares."""

from bot.prompting import safeguards, samples

SCENARIO = "Take a scenario from the campaign or a character"


async def test_a_built_in_prompt_is_read_and_chosen_on_the_panel(party):
    await party.open("Mira")
    assert "**Grok** companion, romantic" in await party.run(party.gm, "prompt list")
    _, text = await (await party.run(party.gm, "prompt show", prompt="Grok companion")).file()
    form = await (await party.run(party.gm, "salon panel")).choose("Adjust a seat: prompt, profile, presence", "Mira")
    assert len(form.options("prompt")) == 22

    await form.submit(prompt="(Grok companion)")

    assert (await party.prompt("Mira")).startswith(text.decode().replace("{{char}}", "Mira"))


async def test_a_release_changes_a_built_in_prompt_but_no_copy(party, monkeypatch):
    await party.open("Mira", "Bram")
    copy = {"prompt": "Modern general", "character": "Mira"}
    await party.run(party.gm, "prompt copy", **copy)
    await party.run(party.gm, "salon seat", character="Mira", prompt="Modern general")
    await party.run(party.gm, "salon seat", character="Bram", prompt="Modern general")

    monkeypatch.setattr(samples.Sample, "text", "Next year's wording.")

    assert ["Next year's" in await party.prompt(name) for name in ("Mira", "Bram")] == [False, True]
    assert "already a prompt" in await party.run(party.gm, "prompt copy", **copy)
    assert await party.suggest(party.gm, "character prompt", "prompt", "mod", character="Mira") == ["Modern general"]


async def test_the_safeguards_switch(party):
    await party.open("Mira")
    for on in (False, True):
        await party.run(party.gm, "prompt safeguards", on=on)

        assert (safeguards.BLOCK in await party.prompt("Mira")) == on
        assert ("safeguards are off" in await party.run(party.gm, "salon status")) != on


async def test_a_template_is_chosen_and_then_made_ones_own(party):
    await party.open("Mira")
    await party.run(party.gm, "template set", template="Standard", scope="campaign")
    assert r"action \*text\*" in party.notices()

    form = await party.run(party.gm, "template custom")
    assert form.controls["action"]["value"] == "*text*"
    await form.submit(ooc="% text")
    await party.say(party.kit, "% brb\n*I knock.*")

    assert "Kit: *I knock.*" in party.model.voice_calls()[-1].text
    assert "out of character % text" in await party.run(party.kit, "salon status")
    assert "((text))" in await party.run(party.gm, "template set", template="As the campaign")
    assert "around the word" in await (await party.run(party.gm, "template custom")).submit(action="stars")


async def scenario(party, name, text, **options):
    return await (await party.run(party.gm, "campaign scenario", name=name, **options)).submit(text=text)


async def test_a_campaigns_scenarios_are_offered_in_its_salons_alone(party):
    yard, elsewhere = (party.guild.create_text_channel(name) for name in ("yard", "elsewhere"))
    await party.open(campaign="Wharf")
    await scenario(party, "12:30", "{{char}} is at lunch.")

    panel = await party.open("Mira", channel=yard, campaign="Wharf")
    await panel.choose(SCENARIO, "12:30")

    assert "Mira is at lunch." in await party.prompt("Mira", channel=yard)
    assert SCENARIO not in (await party.open(channel=elsewhere, campaign="Other")).controls
    assert await party.suggest(party.gm, "campaign scenario", "name") == ["12:30"]

    stale = await party.run(party.gm, "salon panel")
    assert "Deleted" in await scenario(party, "12:30", "")
    assert "has been deleted" in await stale.choose(SCENARIO, "12:30")
    assert "Mira is at lunch." in await party.prompt("Mira", channel=yard)


async def test_new_salons_start_with_the_default_scenario(party):
    await party.open(campaign="Wharf")
    await scenario(party, "Fog", "Fog on the river.", default=True)
    await scenario(party, "Ice", "Ice on the river.", default=True)
    await scenario(party, "ICE", "Thick ice on the river.")

    panel = await party.open(channel=party.guild.create_text_channel("yard"), campaign="Wharf")

    assert "**Scenario:** Thick ice on the river." in panel
    shown = await party.run(party.gm, "campaign show")
    assert "**Scenario: Fog**\nFog on the river.\n\n**Scenario: Ice** (new Salons start with it)" in shown


async def test_long_instructions_come_as_a_file(party):
    await party.open("Mira")

    await party.run(party.gm, "campaign instructions", file=("world.md", b"\xef\xbb\xbf" + b"It rains.\r\n" * 500))

    assert "instructions\nIt rains.\nIt rains." in await party.prompt("Mira")
    assert "`file`" in await party.run(party.gm, "campaign instructions")
