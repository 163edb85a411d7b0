async def test_a_persona_is_what_the_cast_knows(party):
    await party.open("Mira")
    assert "knows you as **Kit**" in await party.run(party.kit, "persona show")

    await party.run(party.kit, "persona set", name="Rook", description="A one-eyed sailor.")
    await party.say(party.kit, "Ahoy.")

    prompt = party.model.voice_calls()[0].text
    assert "Rook: Ahoy." in prompt and "A one-eyed sailor." in prompt
    assert f"{party.kit.mention} plays Rook" in party.notices()
    assert "**Rook**. A one-eyed sailor." in await party.run(party.kit, "persona show")
    assert "knows you as **Kit**" in await party.run(party.kit, "persona clear")


async def test_a_persona_takes_nobody_elses_name(party):
    await party.open("Mira")
    await party.run(party.kit, "persona set", name="Rook")

    for name in ("rook", "Mira", "Host"):
        assert "taken" in await party.run(party.lou, "persona set", name=name)


async def test_a_persona_for_the_whole_server_says_how_it_is_cleared(party):
    assert "every campaign" in await party.run(party.kit, "persona set", name="Rook")
    await party.open()

    assert "clear it with `everywhere`" in await party.run(party.kit, "persona clear")
    assert "knows you as **Kit**" in await party.run(party.kit, "persona clear", everywhere=True)


async def test_an_onlookers_words_are_never_taken_in(party):
    await party.open("Mira")
    page = await party.run(party.kit, "privacy")
    assert "sent to" in page

    page = await page.click("Become an onlooker")
    await party.say(party.kit, "just watching")
    assert "onlooker" in await party.run(party.kit, "nudge", character="Mira")
    await page.click("Play again")
    await party.restart()
    await party.say(party.kit, "Now I play.")

    [call] = party.model.voice_calls()
    assert "just watching" not in call.text


async def test_privacy_outside_a_salon(party):
    assert "Outside a Salon, nothing" in await party.run(party.kit, "privacy")


async def test_help_fits_the_reader(party):
    for_player, for_gm = await party.run(party.kit, "help"), await party.run(party.gm, "help")

    assert "/salon open" in for_gm and "/salon open" not in for_player
    assert "/salon pause" in await party.run(party.moderator, "help")
    assert not for_player.controls
    for title in for_gm.controls:
        page = await (await party.run(party.gm, "help")).click(title)
        assert title in page and not page.text.endswith("…")
