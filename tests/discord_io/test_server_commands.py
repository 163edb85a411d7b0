from bot.llm.budgets import Caps


async def test_the_game_masters_role_is_set_and_taken_away(party):
    rae = party.member("Rae", role := party.guild.create_role("Storytellers"))

    assert role.mention in await party.run(party.gm, "server settings", gm_role=role)
    assert "Salon is open" in await party.run(rae, "salon open")

    await party.run(party.gm, "server settings", no_gm_role=True)
    assert "That is for" in await party.run(rae, "salon panel")


async def test_case_44_the_cast_is_told_the_communitys_time(party):
    await party.open("Mira")
    assert await party.suggest(party.gm, "server settings", "timezone", "new y") == ["America/New_York"]
    assert "not one time zone" in await party.run(party.gm, "server settings", timezone="Atlantis")

    assert "Asia/Tokyo" in await party.run(party.gm, "server settings", timezone="tokyo")
    await party.env.advance_time((18 * 60 + 45) * 60)

    assert party.env.now().strftime("%H:%M %Z") == "18:45 UTC"
    prompt = await party.prompt("Mira")
    assert "03:45" in prompt and "18:45" not in prompt


async def test_the_operator_lifts_a_cap_that_stopped_the_cast(party):
    party.caps = Caps(daily_tokens=100)
    await party.restart()
    await party.open("Mira")
    await party.say(party.kit, "Hello.")
    assert not party.lines() and "daily allowance" in party.notices()
    assert "0 tokens of 100 tokens" in await party.run(party.gm, "server status")

    await party.run(party.operator, "server lift")
    await party.say(party.kit, "Hello again.")

    assert len(party.lines()) == 1
    assert "of 100 tokens" not in await party.run(party.gm, "server status")


async def test_a_strangers_server_is_served_only_once_the_operator_is_in_it(party):
    guild = party.server("Strangers", served=False)
    sam, hall = party.member("Sam", guild=guild, manage_guild=True), guild.create_text_channel("hall")

    assert "serves only" in await party.run(sam, "salon open", channel=hall)
    assert await sam.autocomplete(hall, "character show", "character", "") == []
    assert not hall.history()

    guild.add_member(party.operator.user)
    await party.env.advance_time(61)
    assert "Salon is open" in await party.run(sam, "salon open", channel=hall)


async def test_a_server_that_is_taken_off_the_list_spends_nothing(party):
    panel = await party.open("Mira")
    aside = await party.say(party.kit, "((brb))")
    await party.say(party.kit, "Hello.")
    party.server_ids = [party.server("Another").id]

    async with party.down():
        await party.say(party.kit, "While you were out.")
    await party.say(party.kit, "Anyone?")
    await party.kit.edit(aside, "Mira, answer me.")
    await party.kit.react(party.posts()[0], "🔁")

    assert "serves only" in await panel.click("Begin")
    assert len(party.model.calls) == 1


async def test_an_outage_is_not_taken_for_the_operators_absence(party):
    await party.open("Mira")

    async with party.down():
        await party.say(party.kit, "Anyone?")
        party.env.inject_error("GET", f"/guilds/*/members/{party.operator.id}", status=503, times=None)
    assert "Discord answered with an error" in await party.run(party.gm, "salon status")

    party.backend.faults.clear()
    await party.env.advance_time(31)
    assert len(party.lines()) == 1
