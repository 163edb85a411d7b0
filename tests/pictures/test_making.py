"""Pictures that a game master or a character asks for."""

import asyncio
from datetime import timedelta

import pytest

from bot.domain.errors import SoireeError
from bot.domain.people import Persona
from bot.domain.safety import Mode
from bot.domain.salon import SeatStatus
from bot.llm.budgets import Caps
from bot.llm.failures import Fault, ModelFailure
from bot.scenes import estate, housekeeping, revisions, running
from bot.scenes.chronicle import remembering
from bot.scenes.confidences import secrets
from bot.scenes.delivery import Obstacle, Undeliverable
from bot.scenes.lantern import asking
from bot.scenes.players import privacy
from bot.scenes.safety import boundaries
from bot.storage import dossier, players
from tests.support.confidences import told, whisper, written_call
from tests.support.enclave import PRICED, Enclave, estate_at
from tests.support.lantern import PAINTER, Walled, ask_for, captions, showing, studio_at
from tests.support.model import ScriptedModel, Slow, png
from tests.support.safety import CLASSIFIER, by_key_words
from tests.support.scene import GM, KIT, LOU, SERVER, Scene
from tests.support.staff import chatter
from tests.support.wardrobe import clothe, wearing

SECRET = "The harbourmaster buried the stolen ledger beneath the third lighthouse step."


async def spent(house):
    return [tuple(row) for row in await house.db.rows("SELECT tokens, usd FROM ledger WHERE purpose = 'picture'")]


async def begun(scene, subject="the pier"):
    """Returns while the image model is at work."""
    scene.model.painter = slow = Slow(png())
    await asking.picture(scene.house, await scene.salon(), GM, subject)
    await slow.asked.wait()
    return slow


async def test_the_prompt_has_the_public_scene_and_only_the_clothes_that_show(scene):
    await scene.character("Bram", appearance="A red beard.", description="#traitor")
    await scene.seat("Bram")
    await clothe(scene, "Mira")
    await scene.do(remembering.correct, "the fish market", "dusk", "Mira: haggling\nA porter: asleep")
    await ask_for(scene)

    [prompt] = scene.model.painted
    for shown in ("the fish market", "dusk", "haggling", "A porter", "A red beard", "Wool jacket", "all ages"):
        assert shown in prompt
    for hidden in ("chemise", "Garter knife", "#poison", "#traitor"):
        assert hidden not in prompt
    assert captions(scene) == ["-# The scene"] and await spent(scene.house) == [(4000, 0.04)]


async def test_a_subject_brings_in_only_those_present_whom_it_names(scene):
    for name in ("Old Bram", "Noor"):
        await scene.character(name, appearance=f"#{name[-4:].lower()}")
        await scene.seat(name)
    await scene.seat("Noor", status=SeatStatus.ABSENT)
    await ask_for(scene, "Bram admiring Noor's boat")

    assert "#bram" in scene.model.painted[0]
    assert "#noor" not in scene.model.painted[0] and "Mira" not in scene.model.painted[0]


async def test_a_character_asks_by_its_tool_and_not_again_at_once(scene):
    scene.model.says(showing("a torn *chart*"), showing("a compass", "And this."))
    await scene.say(KIT, "What have you there?")
    await scene.say(KIT, "What else?")

    assert scene.texts == ["Look.", "And this."] and len(scene.model.voice_calls()) == 2
    assert captions(scene) == [r"-# Mira shows: a torn \*chart\*"]

    await chatter(scene.house, scene.id, asking.LINES_BETWEEN)
    scene.model.says(showing("a compass"))
    await scene.nudge("Mira")
    assert len(captions(scene)) == 2


async def test_with_no_image_model_no_tool_is_offered(scene):
    await scene.say(KIT, "Hello.")
    assert "show_picture" in scene.prompt
    scene.house.profiles.image = None
    await scene.say(KIT, "Hello again.")
    assert "show_picture" not in scene.prompt


async def test_a_slow_picture_holds_up_no_reply_even_near_the_cap(tmp_path):
    async with studio_at(tmp_path, profiles=[PRICED, PAINTER], caps=Caps(daily_usd=0.2)) as house:
        scene = await Scene.open(house, "Mira")
        slow = await begun(scene)
        await scene.say(KIT, "Hello.", wait=False)
        await house.workers.finished(scene.id)
        assert scene.speakers == ["Mira"] and not captions(scene)

        slow.finish()
        for _ in range(4):
            await ask_for(scene, "the pier")
        await scene.say(KIT, "Still there?")

        assert len(captions(scene)) == 4 and "last tenth" in told(scene, GM)
        assert scene.speakers == ["Mira", "Mira"]


async def test_no_picture_comes_of_a_private_turn(scene):
    await scene.say(KIT, "Hello.")
    scene.model.says(showing("the hiding place", "Here."))
    await whisper(scene, KIT, "Mira", "Show me where.")

    assert "Here." in told(scene, KIT) and not scene.model.painted


@pytest.mark.parametrize("same_reply", [False, True])
async def test_a_picture_that_would_blow_a_cover_is_dropped_and_the_line_stands(scene, same_reply):
    for person in (KIT, LOU):
        await scene.say(person, "Hello.")
    if not same_reply:
        await whisper(scene, KIT, "Mira", SECRET)
    scene.model.says(showing(SECRET) + written_call("whisper", to="Kit", message=SECRET) * same_reply)
    await scene.say(LOU, "Any news?")

    assert scene.texts[-1] == "Look." and not scene.model.painted
    assert "give a whisper away" in told(scene, GM) and not told(scene, LOU)


@pytest.mark.parametrize(
    ("answer", "said", "usd"),
    [
        (ModelFailure(Fault.REFUSED, "It declined."), "It declined.", 0),
        (ModelFailure(Fault.BUSY, "It hung up.", billed=True), "It hung up.", 0.04),
        (b"<html>", "no picture", 0.04),
        (png(size=(9000, 9000)), "too large", 0.04),
    ],
    ids=["refused", "hung up", "not a picture", "oversized"],
)
async def test_a_failure_costs_the_scene_nothing(scene, answer, said, usd):
    notices, scene.model.painter = scene.notices, answer
    scene.model.says(showing("a chart"))
    await scene.say(KIT, "Show me.")
    await scene.say(KIT, "Well?")

    assert len(scene.texts) == 2 and scene.notices == notices
    assert said in told(scene, GM) and [each[1] for each in await spent(scene.house)] == [usd]


async def test_the_concierge_reads_every_prompt_before_it_is_paid_for(tmp_path):
    async with studio_at(tmp_path, CLASSIFIER) as house:
        house.model.staff = by_key_words
        scene = await Scene.open(house, "Mira")
        await ask_for(scene, "a #gore duel")
        scene.model.says(showing("#minors"))
        await scene.say(KIT, "Show me.")
        assert not house.model.painted and scene.texts == ["Look."]
        assert "stopped it: gore" in told(scene, GM) and "stopped a picture: sexual" in told(scene, GM)

        await ask_for(scene, "a picnic")
        await estate.set_rules(house, SERVER, concierge=Mode.HOLD)
        house.model.staff = ModelFailure(Fault.SET_UP, "No key.")
        await ask_for(scene, "a regatta")
        assert captions(scene) == ["-# a picnic"]


async def test_the_tables_limits_and_blocked_words_hold(scene):
    await scene.do(boundaries.add, KIT, "spiders", is_veil=False)
    await estate.block_words(scene.house, SERVER, "darn")
    with pytest.raises(SoireeError, match="lines or veils"):
        await ask_for(scene, "A giant Spider")
    scene.model.says(showing("a spider"))
    await scene.say(KIT, "Show me.")
    await ask_for(scene, "a darn cellar")

    [prompt] = scene.model.painted
    assert "Leave out: spiders" in prompt and "darn" not in prompt + captions(scene)[0]


async def test_nothing_is_posted_while_the_salon_is_paused_or_once_it_is_closed(scene):
    for stop, go_on in ((running.pause, running.resume), (running.pause, running.close)):
        slow = await begun(scene)
        before = captions(scene)
        await stop(scene.house, await scene.salon(), GM)
        slow.finish()
        await scene.settle()
        assert captions(scene) == before
        await scene.do(go_on)
    assert captions(scene) == ["-# the pier"]


async def test_a_picture_goes_with_its_line_and_with_a_rewind(scene):
    await ask_for(scene, "the pier")
    scene.model.says(showing("a chart"))
    await scene.say(KIT, "Show me.")
    await scene.regenerate()
    assert len(captions(scene)) == 2
    await scene.delete(scene.lines[0].id)
    assert captions(scene) == ["-# the pier"]

    await ask_for(scene, "a gull")
    [line] = await scene.do(revisions.to_rewind, 1, None)
    await scene.do(revisions.rewind, line.id, line.id)
    assert captions(scene) == ["-# the pier"]


async def test_an_erasure_takes_pictures_down_and_retention_leaves_them(scene):
    house = scene.house
    scene.model.says(showing("a chart"))
    await scene.say(KIT, "Show me.")
    await ask_for(scene, "the pier")
    assert len((await dossier.of_account(house.db, SERVER, GM.account_id))["pictures_asked_for"]) == 1

    await privacy.erase(house, GM)
    await scene.settle()
    await estate.set_rules(house, SERVER, keep_days=1)
    house.clock.now += timedelta(days=2)
    await housekeeping.each_night(house)
    await scene.settle()

    assert captions(scene) == ["-# Mira shows: a chart"] and not await house.db.rows("SELECT 1 FROM paintings")


@pytest.mark.parametrize("by", ["the place", "a character's subject", "a persona"])
async def test_an_erasure_takes_down_what_was_drawn_from_a_players_words_and_no_more(scene, by):
    await ask_for(scene, "before")
    async with scene.house.db.transaction() as tx:
        await players.set_persona(tx, SERVER, 0, Persona(account_id=KIT.account_id, name="Wren", description="Tall."))
    scene.model.staff = {"summary": "They talked.", "place": "Kit's street" * (by == "the place")}
    scene.model.says(showing("Kit's house") if by == "a character's subject" else "Oh?")
    await scene.say(KIT, "I live by the mill.")
    await chatter(scene.house, scene.id, 24, LOU.account_id, LOU.name)
    await scene.wait(minutes=1)
    scene.model.staff = {"summary": "Lou talked."}
    await chatter(scene.house, scene.id, 60, LOU.account_id, LOU.name)
    await scene.wait(minutes=1)
    await scene.do(asking.adjust, backgrounds=True)
    await ask_for(scene, "Wren" if by == "a persona" else "after")
    assert len(captions(scene)) == (2 if by == "a persona" else 3)

    await privacy.erase(scene.house, KIT)
    await scene.settle()

    assert captions(scene) == ["-# before", *["-# after"] * (by == "a character's subject")]


async def test_the_cast_can_be_told_of_a_picture_for_as_long_as_it_hangs(scene):
    await ask_for(scene, "a #gull")
    await scene.do(asking.adjust, tell_cast=True)
    await scene.say(KIT, "Hello.")
    await ask_for(scene, "a #wreck")
    assert len(scene.texts) == 1, "it starts no turn"

    prompt = (await scene.nudge("Mira")).text
    assert "wreck" in prompt and "gull" not in prompt
    assert sum("wreck" in each.text for each in scene.house.delivery.shown.values()) == 1

    undone = await scene.do(revisions.to_rewind, 2, None)
    await scene.do(revisions.rewind, undone[0].id, undone[-1].id)
    assert "wreck" not in (await scene.nudge("Mira")).text and len(captions(scene)) == 1


@pytest.mark.parametrize("moment", ["while it is made", "before it is posted", "once it is posted"])
async def test_a_crash_never_has_a_picture_paid_for_or_posted_twice(tmp_path, moment):
    model, channels, reached = ScriptedModel(), Walled(), asyncio.Event()
    show = channels.gallery.show

    async def die(*arguments):
        if moment == "once it is posted":
            await show(*arguments)
        reached.set()
        await asyncio.Event().wait()

    async with studio_at(tmp_path, model=model, channels=channels) as house:
        scene = await Scene.open(house, "Mira")
        model.painter, channels.gallery.show = die if moment == "while it is made" else png(), die
        await asking.picture(house, await scene.salon(), GM, "the pier")
        await reached.wait()

    model.painter, channels.gallery.show = png(), show
    async with studio_at(tmp_path, model=model, channels=channels) as house:
        await (scene := Scene(house, scene.id)).say(KIT, "Hello.")
        is_lost = moment == "while it is made"
        assert captions(scene) == ["-# the pier"] * (not is_lost) and ("was stopped" in told(scene, GM)) == is_lost
        assert len(await spent(house)) == 1


async def test_a_picture_outlasts_an_outage_that_hid_its_post(scene):
    wall = scene.house.delivery.gallery
    show = wall.show

    async def lose_the_answer(*arguments):
        await show(*arguments)
        raise Undeliverable(Obstacle.PASSING, "Discord could not be reached.")

    wall.show = lose_the_answer
    await ask_for(scene, "the pier")
    await housekeeping.each_minute(scene.house)
    await scene.settle()

    assert captions(scene) == ["-# the pier"] and not (await scene.salon()).pending.paintings


async def test_in_an_enclave_only_a_character_asks_and_the_run_pays(tmp_path):
    async with studio_at(tmp_path, at=estate_at, profiles=[PRICED, PAINTER]) as house:
        room = await Enclave.create(house, turns=4, usd=1)
        for name in ("Mira", "Bram"):
            await clothe(room, name)
        for refused in (ask_for(room), room.do(asking.adjust, portraits=True)):
            with pytest.raises(SoireeError, match="only when a character asks"):
                await refused
        house.model.says(f"Brr. {written_call('wear', items='Rain cloak')}", showing("the ferry"))
        run = await room.play_out()

        assert "Rain cloak" in await wearing(room, "Mira") | await wearing(room, "Bram")
        assert len(house.model.painted) == len(captions(room)) == 1
        assert run.usd > 0.04 and run.dear_tokens > 4000


@pytest.mark.parametrize("cap", [{"usd": 0.045}, {"tokens": 4000}])
async def test_a_picture_does_not_pass_a_runs_cap(tmp_path, cap):
    async with studio_at(tmp_path, at=estate_at, profiles=[PRICED, PAINTER]) as house:
        house.model.says(showing("the ferry"))
        room = await Enclave.create(house, turns=3, **cap)

        assert (await room.play_out()).turns >= 3
        assert not house.model.painted and "/enclave edit" in told(room, GM)


async def test_a_held_reply_brings_its_picture_only_once_it_is_let_through(scene):
    for person in (KIT, LOU):
        await scene.say(person, "Hello.")
    await whisper(scene, KIT, "Mira", SECRET)
    scene.model.says(*[showing("a lighthouse", SECRET)] * 2)
    await scene.say(LOU, "Any news?")
    assert not scene.model.painted

    [(turn_id,)] = await scene.house.db.rows("SELECT turn_id FROM held_replies")
    await scene.do(secrets.decide, turn_id, post=True)
    assert captions(scene) == ["-# Mira shows: a lighthouse"]


async def test_a_persona_is_drawn_as_its_player_describes_it(scene):
    async with scene.house.db.transaction() as tx:
        wren = Persona(account_id=KIT.account_id, name="Wren", description="Freckled.")
        await players.set_persona(tx, SERVER, 0, wren)
    await scene.say(KIT, "Hello.")
    await ask_for(scene, "wren at the helm")

    assert "Freckled" in scene.model.painted[0]


async def test_only_so_many_wait_at_once(scene):
    await begun(scene)
    for _ in range(asking.MOST_WAITING - 1):
        await asking.picture(scene.house, await scene.salon(), GM, "a gull")

    with pytest.raises(SoireeError, match="on their way already"):
        await asking.picture(scene.house, await scene.salon(), GM, "a gull")


async def test_a_narrator_is_not_drawn_and_cannot_show_what_it_overheard(scene):
    await scene.character("Voice", appearance="#mist")
    await scene.seat("Voice")
    async with scene.house.db.transaction() as tx:
        await tx.run("UPDATE seats SET narrates = 1 WHERE character_id = ?", ((await scene.character("Voice")).id,))
    await whisper(scene, KIT, "Mira", SECRET)
    scene.model.says(showing(SECRET))
    await scene.nudge("Voice")
    await ask_for(scene)

    [prompt] = scene.model.painted
    assert "ledger" not in prompt and "#mist" not in prompt and scene.texts[-1] == "Look."
