import pytest

from tests.support.party import Answer

SLOWLY = 60
"""A gap that the simulated Discord does not wait out."""


async def create(party, by=None, channel=None, **options):
    options = {"cast": "Odile, fenwick", "topic": "The ferry is late.", "gap": SLOWLY} | options
    return await party.run(by or party.gm, "enclave create", channel=channel, **options)


@pytest.fixture
async def thread(party):
    await party.open("Odile")
    assert "The first has begun" in await create(party, turns=4)
    return party.channel.threads[0]


def card(thread):
    [message] = (each for each in thread.history() if "░" in each.content or "█" in each.content)
    return message


async def press(member, thread, label):
    return Answer(member, await member.click(card(thread), label=label))


async def turns(party, count):
    for _ in range(count):
        await party.env.advance_time(SLOWLY)


async def test_an_evening_from_the_command_to_the_recap(party, thread):
    assert "campaign salon" in await party.run(party.kit, "salon status", channel=thread)
    assert "`██░░░░░░░░` 1 of 4 turns" in card(thread).content

    await party.say(party.kit, "Psst, Odile.", channel=thread)
    await party.run(party.gm, "inform", channel=thread, to="everyone", text="You smell smoke.")
    await turns(party, 1)
    told = party.model.voice_calls()[-1].text
    assert "You smell smoke." in told and "Psst" not in told

    await party.restart()
    await turns(party, 3)
    assert len(party.lines(thread)) == 4 and not party.lines()
    assert "4 of 4 turns" in card(thread).content and "**Recap**\nTime passed." in party.notices(thread)
    assert "4 turns" in (await party.run(party.gm, "enclave status")).text.splitlines()[-1]


async def test_the_cards_buttons(party, thread):
    assert "That is for" in await press(party.kit, thread, "Pause")
    await press(party.moderator, thread, "Pause")
    await turns(party, 2)
    assert "Paused" in card(thread).content and len(party.lines(thread)) == 1

    await press(party.gm, thread, "Resume")
    assert "2 of 4" in card(thread).content
    await press(party.gm, thread, "Stop")
    assert "a game master stopped it" in card(thread).content

    earlier = card(thread).id
    await press(party.gm, thread, "Start")
    assert "1 of 4" in card(thread).content and card(thread).id > earlier


async def test_a_deleted_card_comes_back(party, thread):
    await party.moderator.delete(card(thread))
    await turns(party, 1)

    assert "2 of 4" in card(thread).content


@pytest.mark.parametrize(
    ("options", "example"),
    [
        ({"cast": "Odile"}, "`cast: Odile, Fenwick`"),
        ({"cast": "Odile, odile,"}, "`cast: Odile, Fenwick`"),
        ({"cast": "Odile, Nobody"}, "Try: "),
        ({"turns": -1}, "`turns: 20`"),
        ({"gap": 1}, "`gap: 30`"),
        ({"usd": 0.5}, "`tokens: 50000`"),
        ({"cron": "61 4 * * *"}, "`0 20 * * 1-5`"),
        ({"topic": "\u200b"}, "`topic: "),
        ({"private": True}, "I lack Create Private Threads"),
    ],
)
async def test_bad_input_is_refused_with_an_example_and_opens_no_thread(party, options, example):
    await party.permit(create_private_threads=False)
    assert example in await create(party, **options)
    assert not party.channel.threads


async def test_a_name_with_a_comma_and_the_pickers(party):
    await party.character("Mira, the Bold")
    assert await party.suggest(party.gm, "enclave create", "cast", "Odile, fe") == ["Odile, Fenwick"]
    assert await party.suggest(party.gm, "enclave create", "cron", "week") == ["Weekdays at 18:00"]

    await create(party, cast="Odile,mira, the bold")
    assert "Odile and Mira, the Bold" in card(party.channel.threads[0]).content


async def test_the_form_opens_a_scheduled_one_that_waits_for_its_slot(party):
    await party.run(party.gm, "server settings", timezone="Tokyo")
    form = await party.run(party.gm, "enclave form")
    cast = [each["value"] for each in form.controls["cast"]["options"][:2]]
    filled = {"cast": cast, "topic": "Supper.", "cron": ["0 20 * * *"], "turns": ["10"], "door": ["open"]}
    opened = Answer(party.gm, await party.gm.submit_modal(form.result, filled))
    first = int(party.env.now().replace(hour=11, minute=0, second=0).timestamp())
    assert f"<t:{first}:f>; <t:{first + 86400}:f>; <t:{first + 2 * 86400}:f>" in opened
    assert not party.model.calls

    await party.run(party.gm, "enclave edit", gap=SLOWLY, topic="Breakfast.")
    await party.restart()
    await party.env.advance_time(11 * 3600 + 60)
    await party.env.bot.timetable.tick(party.env.now())
    await party.house.workers.idle()
    assert "Breakfast." in party.model.voice_calls()[0].text


async def test_a_server_that_is_no_longer_served_runs_no_slot(party):
    await create(party, cron="0 * * * *")
    party.server_ids = [party.server("Another").id]
    await party.restart()
    await party.env.advance_time(3700)
    await party.env.bot.timetable.tick(party.env.now())
    await party.env.settle()

    assert not party.model.calls


async def test_a_closed_door_lets_the_game_masters_in(party):
    await party.permit(create_private_threads=True)
    await party.open("Odile")
    assert "campaign **salon**" in await create(party, private=True)

    thread = party.env.bot.get_channel(party.channel.threads[0].id)
    assert thread.is_private()
    assert {each.id for each in await thread.fetch_members()} - {thread.guild.me.id} == {party.gm.id}


async def test_another_campaigns_game_master_can_do_nothing_with_it(party, thread):
    rae = party.member("Rae", manage_guild=True)

    assert "That is for" in await create(party, by=rae)
    for command in ("start", "pause", "resume", "stop", "edit", "status"):
        assert "That is for" in await party.run(rae, f"enclave {command}", channel=thread)
        assert "no Enclave" in await party.run(rae, f"enclave {command}", enclave="The ferry is late.")
    assert "no Enclave" in await party.run(rae, "enclave list")


async def test_one_of_several_is_picked_from_outside_its_thread(party, thread):
    await create(party, topic="Supper.")
    assert "pick one" in await party.run(party.gm, "enclave pause")
    assert await party.suggest(party.gm, "enclave pause", "enclave", "sup") == ["Supper."]

    await party.run(party.gm, "enclave pause", enclave="supper.")
    assert f"<#{thread.id}>: Running" in (listed := await party.run(party.gm, "enclave list"))
    assert "Paused" in listed


async def test_nobody_sets_off_an_answer_outside_the_run(party, thread):
    for member in (party.gm, party.kit):
        await party.run(member, "whisper", channel=thread, to="Odile", text="Psst.")
    await party.run(party.gm, "ask", channel=thread, character="Tuppence", question="Why?")
    assert "hears no player" in await party.run(party.kit, "nudge", channel=thread, character="Odile")
    assert "your own line" in await party.menu(party.kit, "Regenerate", party.posts(thread)[0], channel=thread)
    assert "Begin" not in (await party.run(party.gm, "salon panel", channel=thread)).controls
    assert len(party.model.calls) == 1


async def test_an_archived_thread_is_reopened(party, thread):
    party.backend.edit_channel(thread.id, {}, thread_metadata={"archived": True})
    await party.env.settle()
    await turns(party, 1)

    assert len(party.lines(thread)) == 2 and "2 of 4" in card(thread).content


async def test_a_locked_thread_pauses_the_run_and_tells_the_game_master(party, thread):
    party.backend.edit_channel(thread.id, {}, thread_metadata={"locked": True})
    await party.env.settle()
    await turns(party, 3)

    assert len(party.model.voice_calls()) == 2
    assert "locked" in party.gm.user.dm_channel.history()[-1].content
    assert "locked" in await party.run(party.gm, "enclave resume")


async def test_a_deleted_thread_ends_the_run_with_a_reason(party, thread):
    party.backend.delete_channel(thread.id)
    await party.env.settle()
    await turns(party, 2)

    assert len(party.model.voice_calls()) == 1
    assert "thread was deleted" in party.gm.user.dm_channel.history()[-1].content
    assert "thread deleted" in await party.run(party.gm, "enclave list")


async def test_the_server_sets_its_enclaves_daily_tokens(party, thread):
    assert "of 9,000 tokens" in await party.run(party.gm, "server settings", enclave_tokens=9000)


async def test_the_card_follows_a_new_time_zone(party):
    await party.open("Odile")
    await create(party, cron="0 20 * * *")

    await party.run(party.gm, "server settings", timezone="Asia/Tokyo")

    assert "Asia/Tokyo" in card(party.channel.threads[0]).content
