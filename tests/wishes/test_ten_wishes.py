"""One evening at one table, with the ten things that game masters most often ask for."""

from tests.support.courier import press, with_button
from tests.support.reminders import hours_pass, pinged
from tests.support.staff import chatter

SECRET = "I have the harbourmaster's brass key in my boot."


async def test_an_evening_with_all_ten_wishes(party):
    await party.character("Mira", description="Mira is an exiled duchess.")
    await party.open("Mira", "Bram")

    for wish in (
        several_players_each_known_by_name,
        secrets_and_presence_for_each_character,
        control_of_who_speaks_next,
        a_narrator_and_an_onlooker,
        a_walk_on_for_one_line,
        real_dice,
        turns_in_slow_threads,
        an_anonymous_x_card,
        a_story_clock,
        a_hand_on_each_memory,
    ):
        await wish(party)


async def several_players_each_known_by_name(party):
    await party.run(party.lou, "persona set", name="Captain Vane")

    await party.say(party.kit, "Mira, is the ferry in?")
    await party.say(party.lou, "Bram, fetch my trunk.")

    assert [name for name, _ in party.lines()] == ["Mira", "Bram"]
    told = party.model.voice_calls("Bram")[-1].text
    assert "Kit: Mira, is the ferry in?" in told and "Captain Vane: Bram, fetch my trunk." in told


async def secrets_and_presence_for_each_character(party):
    await party.run(party.kit, "whisper", to="Mira", text=SECRET)
    await party.run(party.gm, "salon seat", character="Bram", status="absent")
    await party.say(party.kit, "The password is halibut.")
    await party.run(party.gm, "salon seat", character="Bram", status="active")

    mira, bram = await party.prompt("Mira"), await party.prompt("Bram")

    assert SECRET in mira and "halibut" in mira
    assert "brass key" not in bram and "halibut" not in bram and "fetch my trunk" in bram


async def control_of_who_speaks_next(party):
    await party.run(party.gm, "salon seat", character="Bram", talkativeness=0)
    before = len(party.lines())
    for _ in range(3):
        await party.say(party.kit, "What now?")
    assert {name for name, _ in party.lines()[before:]} == {"Mira"}

    await party.run(party.gm, "salon settings", pace="when nudged")
    before = len(party.lines())
    await party.say(party.kit, "We take the roof.")
    await party.say(party.lou, "No, the drains.")
    await party.run(party.kit, "nudge", character="Bram")
    assert [name for name, _ in party.lines()[before:]] == ["Bram"]


async def a_narrator_and_an_onlooker(party):
    await party.character("Fate")
    await party.run(party.gm, "salon narrator", character="Fate")
    onlooker = party.member("Wren")
    await (await party.run(onlooker, "privacy")).click("Become an onlooker")
    await party.say(onlooker, "I bet the butler did it.")
    party.model.says("Kit has the harbourmaster's brass key in one boot.", "Gulls wheel over the quay.")

    told = await party.prompt("Fate")

    assert SECRET in told and "exiled duchess" in told and "butler" not in told
    assert party.lines()[-1] == ("Fate", "Gulls wheel over the quay.")


async def a_walk_on_for_one_line(party):
    await party.run(party.gm, "announce", speaker="A fishwife", text="Eels! Fresh eels!")

    assert party.lines()[-1] == ("A fishwife", "Eels! Fresh eels!")
    assert "A fishwife: Eels!" in await party.prompt("Mira")
    assert "fishwife" not in await party.run(party.gm, "character list")


async def real_dice(party):
    await party.run(party.kit, "roll", dice="1d20", reason="to climb the wall")
    await party.run(party.gm, "roll", dice="1d20", reason="for the sentry", secret=True)
    await party.run(party.gm, "dice settings", players="game masters")
    await party.run(party.lou, "roll", dice="1d20", reason="to cheat")

    for seen in (party.notices(), await party.prompt("Mira")):
        assert "to climb the wall" in seen and "for the sentry" not in seen and "to cheat" not in seen
    assert "for the sentry" in await party.run(party.gm, "whispers show")


async def turns_in_slow_threads(party):
    roof, drains = party.thread("roof"), party.thread("drains")
    for thread in (roof, drains):
        await party.open("Mira", channel=thread)
        await party.run(party.gm, "salon settings", pace="by round", channel=thread)
        await party.run(party.kit, "reminders on", channel=thread)
        for player in (party.kit, party.lou, party.kit):
            await party.say(player, "I creep on.", channel=thread)
    await party.say(party.kit, "I drop into the dark.", channel=drains)

    await hours_pass(party, 25)

    assert f"waits for {party.lou.mention}" in await party.run(party.kit, "salon status", channel=drains)
    assert pinged(party) == [party.kit.id]
    assert "whenever you are ready" in party.notices(roof) and "whenever you are ready" not in party.notices(drains)


async def an_anonymous_x_card(party):
    await party.run(party.gm, "server safety", only_gms_resume=True)
    await party.run(party.lou, "xcard", topic="drowning")

    card = party.notices().splitlines()[-1]
    assert "drowning" in card and party.lou.mention not in card and "Vane" not in card
    assert "is paused" in await party.run(party.kit, "nudge", character="Mira")
    assert "That is for" in await party.run(party.kit, "salon resume")
    assert "until a game master lifts it" in card
    assert "That is for a game master" in await party.run(party.moderator, "salon resume")
    [notice] = with_button(party, "Resume")
    assert "That is for a game master" in await press(party, "Resume", party.moderator, notice)
    await party.run(party.gm, "salon resume")
    assert "drowning" in await party.prompt("Mira")


async def a_story_clock(party):
    await party.run(party.gm, "clock set", to="Regatta Day, dusk")

    await party.say(party.kit, "Two hours later, I reach the lighthouse.")

    assert "In the story it is Regatta Day, 20:00" in await party.prompt("Bram")
    assert "Regatta Day, 20:00" in await party.run(party.lou, "clock show")


async def a_hand_on_each_memory(party):
    notes = [{"about": "Kit", "text": text} for text in ("Kit keeps a heron.", "Kit owes the ferryman a shilling.")]
    party.model.staff = {"summary": "They reached the lighthouse.", "notes": notes}
    await chatter(party.house, party.house.salon_ids[party.channel.id], 24)
    await party.house.workers.idle()

    async def memory(command, words):
        [choice] = await party.suggest(party.gm, f"memory {command}", "memory", words, character="Mira")
        return await party.run(party.gm, f"memory {command}", character="Mira", memory=choice.split()[0])

    await (await memory("edit", "heron")).submit(text="Kit keeps a cormorant.")
    await memory("delete", "shilling")

    mira, bram = [await party.run(party.gm, "memory list", character=name) for name in ("Mira", "Bram")]
    assert "cormorant" in mira and "heron" not in mira and "shilling" not in mira
    assert "heron" in bram and "shilling" in bram
