"""Getting a line into the channel, whatever Discord does."""

import pytest

POSTS = ("POST", "/webhooks/*")


def hooks(party):
    return list(party.backend.webhooks.values())


def direct_messages(member):
    return "\n".join(message.content for message in member.user.dm_channel.history())


@pytest.mark.parametrize(
    "text", [" ".join(f"This is sentence {n}." for n in range(220)), "x" * 2500], ids=["prose", "solid"]
)
async def test_case_12_a_long_reply_comes_whole_and_in_order(party, text):
    await party.open("Mira")
    party.model.says(text)

    await party.say(party.kit, "Go on.")

    parts = [part for _, part in party.lines()]
    assert len(parts) > 1
    assert (" " if " " in text else "").join(parts) == text


@pytest.mark.parametrize("has_webhook", [True, False])
async def test_case_14_nobody_is_ever_pinged(party, has_webhook):
    await party.permit(manage_webhooks=has_webhook, mention_everyone=True)
    pings = f"@everyone @here {party.guild.create_role('All', mentionable=True).mention} {party.lou.mention}"
    party.model.voice = lambda _: f"Hear me, {pings} ({len(party.model.calls)})."
    await party.open("Mira")

    await party.say(party.kit, "Shout.")
    await party.run(party.gm, "line regenerate")
    await party.run(party.gm, "salon scenario", text=pings)
    await (await party.run(party.gm, "salon panel")).click("Begin")

    bodies = [
        request.json.get("data", request.json) for request in party.env.http_requests if isinstance(request.json, dict)
    ]
    loud = [body for body in bodies if party.lou.mention in (body.get("content") or "")]
    assert len(loud) >= 4
    assert all(body["allowed_mentions"] == {"parse": []} for body in loud)


@pytest.mark.parametrize("name", ["Clyde", "Discordia", "here", "everyone", "Lady " + "o" * 85])
async def test_case_15_a_name_that_discord_refuses_gets_a_look_alike(party, name):
    await party.open(name)

    await party.say(party.kit, "Hello.")

    [(shown, _)] = party.lines()
    assert shown != name and shown.replace("\u200a", "")[:70] == name[:70]
    assert party.model.voice_calls()[0].speaker == name


@pytest.mark.parametrize("announced", [True, False])
async def test_case_16_a_deleted_webhook_is_replaced(party, announced):
    await party.open("Mira")
    await party.say(party.kit, "One.")
    [old] = hooks(party)

    if announced:
        party.backend.delete_webhook(old.id)
    else:
        del party.backend.webhooks[old.id], party.backend.webhook_tokens[old.token]
    await party.say(party.kit, "Two.")

    assert [post.webhook_id for post in party.posts()] == [old.id, hooks(party)[0].id]


async def test_a_line_of_a_deleted_webhook_is_regenerated_as_a_new_post(party):
    await party.open("Mira")
    await party.say(party.kit, "One.")
    party.backend.delete_webhook(hooks(party)[0].id)

    await party.run(party.kit, "line regenerate")

    assert party.lines()[-1] == ("Mira", "Reply 2 from Mira.")
    assert "I need Manage Messages" in party.notices()


async def test_a_webhook_that_was_moved_does_not_carry_the_story_away(party):
    await party.open("Mira")
    await party.say(party.kit, "One.")
    general = party.guild.create_text_channel("general")

    party.backend.edit_webhook(hooks(party)[0].id, {"channel_id": general.id})
    await party.say(party.kit, "Two.")

    assert len(party.lines()) == 2 and not general.history()


async def test_case_17_one_webhook_serves_sixteen_characters(party):
    names = [f"Guest {letter}" for letter in "ABCDEFGHIJKLMNOP"]
    party.guild.create_webhook(party.channel, "Someone else's")
    hooks(party)[0].creator_id = party.moderator.id
    await party.open(*names)

    for name in names:
        await party.run(party.gm, "salon speak", character=name, text="Present.")
    await party.restart()
    await party.run(party.gm, "salon speak", character=names[0], text="Still here.")

    _, ours = hooks(party)
    assert [post.webhook_id for post in party.posts()] == [ours.id] * 17


@pytest.mark.parametrize("cause", ["Manage Webhooks", "15 webhooks", "2FA"])
async def test_case_17_without_a_webhook_the_bot_speaks_and_says_why(party, cause):
    if cause == "Manage Webhooks":
        await party.permit(manage_webhooks=False)
    else:
        status, code = (400, 30007) if cause == "15 webhooks" else (403, 60003)
        party.env.inject_error("POST", "/channels/*/webhooks", status=status, code=code, times=None)
    await party.open("Mira")
    opening = party.notices()

    await party.say(party.kit, "One.")
    await party.say(party.kit, "Two.")
    await party.run(party.kit, "line regenerate")

    explanation, *rest = party.notices().removeprefix(opening).strip().splitlines()
    assert cause in explanation
    assert rest == ["**Mira**", "Reply 1 from Mira.", "**Mira**", "Reply 3 from Mira."]


async def test_a_twin_is_deleted_but_a_line_said_twice_stays(party):
    await party.open("Mira")
    party.model.says("Indeed.", "Indeed.")
    await party.say(party.kit, "One.")
    await party.say(party.kit, "Two.")
    posts, [hook] = party.posts(), hooks(party)

    party.backend.create_message(party.channel.id, hook.id, "Indeed.", webhook_id=hook.id, author_name="Mira")
    await party.env.settle()

    assert party.posts() == posts and len(posts) == 2


@pytest.mark.parametrize("code", [200000, 240000])
async def test_a_blocked_line_is_left_out_and_never_sent_again(party, code):
    await party.open("Mira")
    party.model.says("Forbidden words.")
    party.env.inject_error(*POSTS, status=400, code=code)

    await party.say(party.kit, "Swear.")

    assert not party.lines()
    assert "filters blocked a post" in party.notices()
    assert "Forbidden words" not in await party.prompt("Mira")


async def test_a_line_outlasts_an_outage_and_is_posted_once(party):
    await party.open("Mira")
    party.env.inject_error(*POSTS, status=503, times=2)
    party.env.settle_timeout = 1.9  # simcord would wait out any shorter pause in real time.

    await party.say(party.kit, "Hello.")
    assert not party.lines()
    await party.env.advance_time(10)

    assert party.lines() == [("Mira", "Reply 1 from Mira.")]


@pytest.mark.parametrize(
    ("permission", "title"),
    [
        ("view_channel", "View Channel"),
        ("send_messages", "Send Messages"),
        ("read_message_history", "Read Message History"),
    ],
)
async def test_a_salon_does_not_open_without_a_permission_and_names_it(party, permission, title):
    await party.permit(**{permission: False})

    assert f"I lack {title} in {party.channel.mention}" in await party.open()
    assert not party.house.salon_ids


async def test_the_panel_and_the_status_name_a_permission_that_it_can_do_without(party):
    await party.permit(manage_webhooks=False)

    assert "I lack Manage Webhooks" in await party.open()
    assert "I lack Manage Webhooks" in await party.run(party.gm, "salon panel")
    assert "I lack Manage Webhooks" in await party.run(party.kit, "salon status")


async def test_losing_a_permission_pauses_the_salon_and_tells_the_game_master(party):
    await party.open("Mira")
    await party.permit(send_messages=False)

    await party.say(party.kit, "One.")
    await party.say(party.kit, "Two.")

    assert direct_messages(party.gm).count("I lack Send Messages") == 1
    assert "I lack Send Messages" in await party.run(party.gm, "salon resume")
    await party.permit(send_messages=True)
    await party.run(party.gm, "salon resume")
    assert [text for _, text in party.lines()] == ["Reply 1 from Mira.", "Reply 2 from Mira."]


async def test_a_game_master_who_takes_no_direct_messages_finds_the_cause_in_the_status(party):
    await party.open("Mira")
    party.env.inject_error("POST", f"/channels/{party.gm.user.dm_channel.id}/messages", status=403, code=50007)
    await party.permit(send_messages=False)

    await party.say(party.kit, "One.")

    status = await party.run(party.gm, "salon status")
    assert "paused" in status and "I lack Send Messages" in status
