"""What a house is like after a restore."""

import asyncio
import shutil
from datetime import timedelta

import pytest

from bot.domain.enclave import Ending
from bot.domain.errors import SoireeError
from bot.scenes import housekeeping
from bot.scenes.players import personas, privacy
from bot.storage import characters, servers
from bot.storage.journal import Journal
from tests.support.backups import NOW, back_up, holds, restore
from tests.support.confidences import inform, mail, whisper
from tests.support.enclave import Enclave, estate_at
from tests.support.safety import dms
from tests.support.scene import KIT, LOU, SERVER, Channels, Clock, Scene, house_at
from tests.support.staff import end_chapter, tell_tale

SECRET = "zqxjkv"


@pytest.mark.parametrize("passphrase", ["", "thé au lait"])
async def test_every_seat_gets_the_same_next_prompt(tmp_path, passphrase):
    cast = ("Mira", "Bram", "Odile")
    (first := tmp_path / "first").mkdir()
    async with house_at(first) as house:
        house.model.staff, house.model.voice = tell_tale, "I see."
        scene = await Scene.open(house, *cast)
        await house.cast.edit(await scene.character("Mira"), "description", "She keeps the lighthouse.")
        await scene.say(KIT, "Mira, the #ferry is late.")
        await whisper(scene, KIT, "Mira", "The #key is under the mat.")
        await end_chapter(scene, more=2)
        await mail(scene, LOU, "Bram", "Come at dusk.")
        await inform(scene, "Bram", "You are cold.", standing=True)
        await inform(scene, "Odile", "You hear a bell.")
        await scene.say(LOU, "Mira, what of the ferry and the key?")
        backup = await back_up(house, passphrase)
        expected = [(await scene.nudge(name)).request for name in cast]
    assert all(words in str(expected) for words in ("lighthouse", "#key", "dusk", "You are cold", "a bell"))

    await restore(tmp_path / "second", backup, passphrase=passphrase)

    channels = Channels()
    channels.ids = house.delivery.ids
    async with house_at(tmp_path / "second", channels=channels) as house:
        house.model.staff, house.model.voice = tell_tale, "I see."
        scene = Scene(house, scene.id)
        assert [(await scene.nudge(name)).request for name in cast] == expected


async def test_nothing_is_posted_or_answered_again(party):
    await party.open("Mira")
    await party.say(party.kit, "Hello.")
    await party.run(party.kit, "whisper", to="Mira", text="Psst.")
    party.model.voice = "Just so."
    await party.say(party.kit, "Before.")
    async with party.house.db.transaction() as tx:
        # As if the backup had come between saving the last reply and posting it, with an answer still owed.
        await tx.run("DELETE FROM posts WHERE message_id = ?", (party.posts()[-1].id,))
        await tx.run("INSERT INTO outbox (salon_id, line_id, server_id) SELECT salon_id, max(id), server_id FROM lines")
        await tx.run("UPDATE salons SET floor = json_set(floor, '$.heard_through', 0)")
    backup = await back_up(party.house)
    await party.say(party.kit, "In between.")
    await party.kit.user.send_dm("And in private.")
    posts, calls, told = party.lines(), len(party.model.calls), dms(party.kit)

    async with party.down():
        await restore(party.home, backup, party.env.now() + timedelta(seconds=1))

    assert (party.lines(), len(party.model.calls), dms(party.kit)) == (posts, calls, told)
    assert party.notices().count("restored a backup") == 1
    await party.say(party.kit, "After.")
    prompt = party.model.voice_calls()[-1].text
    assert "Before." in prompt and "After." in prompt and "In between." not in prompt


async def test_an_enclave_plays_neither_its_run_nor_its_slot_again(tmp_path):
    clock = Clock()
    async with estate_at(tmp_path, clock=clock) as house:
        room = await Enclave.create(house, turns=4, cron="0 21 * * *")
        await room.tick(hours=1)
        backup = await back_up(house)
    clock.now += timedelta(days=1, hours=1)

    await restore(tmp_path, backup, clock.now)

    async with estate_at(tmp_path, clock=clock) as house:
        room = Enclave(house, room.id)
        await room.tick(minutes=1)
        assert house.model.voice_calls() == [] and (await room.run()).ending == Ending.STOPPED
        await room.tick(hours=23)
        assert house.model.voice_calls()


async def test_spending_and_onlookers_are_not_forgotten(tmp_path):
    spending = "SELECT count(*), total(tokens) FROM ledger"
    async with house_at(tmp_path) as house:
        scene = await Scene.open(house, "Mira")
        await scene.say(KIT, "One.")
        backup = await back_up(house)
        await scene.say(KIT, "Two.")
        await personas.look_on(house, LOU, looks_on=True)
        [spent] = await house.db.rows(spending)

    for _ in range(2):
        assert (await restore(tmp_path, backup)).knows_spending

    async with house_at(tmp_path, channels=house.delivery) as house:
        assert await house.db.rows(spending) == [spent] and spent[0] == 2
        await Scene(house, scene.id).say(LOU, SECRET)
    assert not holds(tmp_path, SECRET)


@pytest.mark.parametrize("fate", ["whole", "deleted", "garbled", "gone with the folder"])
async def test_erasures_are_applied_again_whatever_became_of_the_database(tmp_path, fate):
    (home := tmp_path / "home").mkdir()
    async with house_at(home) as house:
        house.journal = Journal(home, tmp_path / "elsewhere")
        house.model.staff, house.model.voice = tell_tale, "I see."
        scene = await Scene.open(house, "Mira")
        own = await scene.character("Pip", description=SECRET)
        async with house.db.transaction() as tx:
            await characters.set_owner(tx, own.id, KIT.account_id)
        await scene.seat("Pip")
        await scene.say(KIT, f"Mira, #{SECRET}.")
        await whisper(scene, KIT, "Mira", f"#{SECRET}")
        await scene.say(LOU, "I speak of #lanterns.")
        await end_chapter(scene)
        backup = await back_up(house, folder=tmp_path / "elsewhere")
        await privacy.erase(house, KIT)
    if fate == "deleted":
        (home / "soiree.db").unlink()
    elif fate == "garbled":
        (home / "soiree.db").write_bytes(b"?" * 9000)
    elif fate != "whole":
        shutil.rmtree(home)

    done = await restore(home, backup)

    assert (done.erasures, done.knows_spending) == (1, fate == "whole")
    assert not holds(home, SECRET)
    async with house_at(home, channels=house.delivery) as house:
        scene = Scene(house, scene.id)
        assert "#lanterns" in (await scene.nudge("Mira")).text
        assert [seat.character.name for seat in (await scene.salon()).cast] == ["Mira"]


async def test_what_was_written_after_an_erasure_stays(tmp_path):
    async with house_at(tmp_path) as house:
        scene = await Scene.open(house, "Mira")
        await privacy.erase(house, KIT)
        house.clock.now += timedelta(hours=1)
        await scene.say(KIT, SECRET)
        backup = await back_up(house)

    assert (await restore(tmp_path, backup)).erasures == 0 and holds(tmp_path, SECRET)


async def test_a_purged_server_is_purged_again(tmp_path):
    async with house_at(tmp_path) as house:
        scene = await Scene.open(house, "Mira")
        await scene.character("Pip", description=SECRET)
        await scene.say(KIT, SECRET)
        backup = await back_up(house)
        await housekeeping.take_roll(house, set())
        house.clock.now += timedelta(days=31)
        await housekeeping.each_night(house)

    await restore(tmp_path, backup, house.clock())

    assert not holds(tmp_path, SECRET)
    async with house_at(tmp_path) as house:
        assert SERVER not in await servers.known(house.db)


async def test_a_restore_can_be_undone(tmp_path):
    async with house_at(tmp_path) as house:
        scene = await Scene.open(house, "Mira")
        backup = await back_up(house)
        await scene.say(KIT, SECRET)
        await scene.character("Pip", description="A late arrival.")

    done = await restore(tmp_path, backup)
    assert not holds(tmp_path, SECRET) and not holds(tmp_path, "A late arrival.")
    await restore(tmp_path, done.replaced, NOW + timedelta(minutes=1))

    assert holds(tmp_path, SECRET) and holds(tmp_path, "A late arrival.")


async def test_a_running_bot_is_backed_up_but_not_restored(house):
    scene = await Scene.open(house, "Mira")
    backing_up = asyncio.create_task(back_up(house))
    await scene.say(KIT, "Meanwhile.")

    with pytest.raises(SoireeError, match="Stop it first"):
        await restore(house.home, await backing_up)
    assert len(scene.lines) == 1


async def test_players_are_told_how_long_backups_keep_their_words(party):
    party.caps = party.caps.model_copy(update={"backup_days": 7})
    await party.restart()
    page = await party.run(party.kit, "privacy")

    assert "7 more days" in page
    assert "7 more days" in await (await page.click("Erase my words")).click("Erase for good")
