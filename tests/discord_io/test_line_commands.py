import pytest


@pytest.fixture
async def post(party):
    """Mira's answer to Kit."""
    await party.open("Mira")
    party.model.says("I burned the map.")
    await party.say(party.kit, "Where is the map?")
    return party.posts()[0]


def said(party):
    return [text for _, text in party.lines()]


async def test_regenerate_changes_the_post_in_place(party, post):
    party.model.says("I hid the map.")

    await party.menu(party.kit, "Regenerate", post)

    assert [(each.id, each.content) for each in party.posts()] == [(post.id, "I hid the map.")]
    assert "burned" not in party.model.voice_calls()[-1].text


async def test_the_buttons_go_on_from_there_even_after_a_restart(party, post):
    party.model.says("Second.", "Third.", "Fourth.")
    offer = await party.run(party.kit, "line regenerate", hint="be kinder")
    assert "be kinder" in party.model.voice_calls()[-1].text
    await party.restart()

    await offer.click("Again")
    await (await offer.click("With a hint")).submit(hint="be brief")
    assert "be brief" in party.model.voice_calls()[-1].text
    assert said(party) == ["Fourth."]

    assert "Version 3 of 4" in await offer.click("Earlier version")
    assert "Version 1 of 4" in await party.run(party.kit, "line version", number=1, message=post.jump_url)
    assert said(party) == ["I burned the map."]
    assert "versions 1 to 4" in await party.run(party.kit, "line version", number=9)


async def test_a_player_regenerates_only_the_answer_to_their_own_line(party, post):
    assert "only an answer to your own line" in await party.menu(party.lou, "Regenerate", post)
    await party.lou.react(post, "🔁")
    await party.kit.react(post, "👍")

    assert len(party.model.voice_calls()) == 1


@pytest.mark.parametrize(("again", "back"), [("🔁", "⏪"), ("🔄", "◀️")])
async def test_reactions_regenerate_and_go_back(party, post, again, back):
    await party.kit.react(post, again)
    assert said(party) == ["Reply 2 from Mira."]

    await party.kit.react(post, back)
    assert said(party) == ["I burned the map."]


async def test_a_reaction_is_cleared_for_the_next_press_where_the_bot_may(party, post):
    await party.permit(manage_messages=True)

    await party.kit.react(post, "🔁")

    assert said(party) == ["Reply 2 from Mira."]
    assert not party.posts()[0].reactions


async def test_a_game_master_edits_a_line(party, post):
    form = await party.menu(party.gm, "Edit line", post)
    assert form.controls["text"]["value"] == "I burned the map."
    await form.submit(text="I ate the map.")
    await (await party.run(party.gm, "line edit")).submit(text="I sold the map.")

    assert said(party) == ["I sold the map."]
    prompt = await party.prompt("Mira")
    assert "I sold the map." in prompt and "burned" not in prompt


async def test_editing_one_part_of_a_long_line_keeps_the_others(party):
    await party.open("Mira")
    party.model.says("\n\n".join(f"{word} " * 300 + "end." for word in ("one", "two", "six")))
    await party.say(party.kit, "Count.")

    await (await party.menu(party.gm, "Edit line", party.posts()[1])).submit(text="Skip a few.")

    text = " ".join(said(party))
    assert (text.count("one"), text.count("two"), text.count("Skip a few."), text.count("six")) == (300, 0, 1, 300)


async def test_a_form_for_a_line_that_has_gone(party, post):
    form = await party.menu(party.gm, "Edit line", post)
    await party.moderator.delete(post)

    assert "not a line" in await form.submit(text="Too late.")
    assert not party.lines()


async def test_inspect_gives_the_prompt_and_the_cost(party, post):
    for report in (await party.menu(party.gm, "Inspect", post), await party.run(party.gm, "line inspect")):
        assert "1 model call" in report
        assert b"Kit: Where is the map?" in (await report.file())[1]

    await party.run(party.gm, "salon speak", character="Mira", text="Scripted.")
    assert f"{party.gm.mention} wrote it" in await party.run(party.gm, "line inspect")


@pytest.mark.parametrize("menu", ["Regenerate", "Edit line", "Inspect"])
async def test_the_menus_explain_themselves_on_other_messages(party, post, menu):
    history = party.channel.history()

    assert "not a line" in await party.menu(party.gm, menu, history[0])
    assert "character's line" in await party.menu(party.gm, menu, history[-2])


async def test_a_link_to_another_salon_reaches_nothing(party, post):
    other = party.guild.create_text_channel("other")
    await party.open("Mira", channel=other)

    for command in ("regenerate", "version", "edit", "inspect", "strike"):
        assert "not a line" in await party.run(party.gm, f"line {command}", channel=other, message=post.jump_url)
    assert "No character has spoken" in await party.run(party.gm, "line regenerate", channel=other)


async def test_a_moderator_strikes_anyones_line(party, post):
    question = party.channel.history()[-2]

    assert "Mira's line is struck" in await party.run(party.moderator, "line strike")
    assert "I need Manage Messages" in await party.run(party.moderator, "line strike", message=str(question.id))

    assert not party.lines()
    await party.restart()
    assert "the map" not in await party.prompt("Mira")
