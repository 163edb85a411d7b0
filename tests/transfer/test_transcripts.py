import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.characters.portraits import blank_png, downscale
from bot.domain.line import TABLE, Kind, Viewer
from bot.domain.salon import Place
from bot.scenes import beginning, estate
from bot.scenes.campaigns import Room
from bot.scenes.confidences import announcements, informs
from bot.scenes.story import sequels
from bot.storage import lines
from bot.transfer.transcripts import entries, markdown, writing
from bot.transfer.transcripts.markup import as_html
from tests.support.confidences import inform, mail, whisper
from tests.support.scene import GM, KIT, LOU, Scene, house_at
from tests.support.transcripts import Parsed, parts, written

KITS = Viewer(account_id=KIT.account_id)
ACTIVE = "<script>alert(1)</script> ![x](https://example.org/x.png) <img src=x onerror=alert(1)> [y](javascript:y) &lt;"


@pytest.fixture
async def scene(house):
    scene = await Scene.open(house, "Odile")
    scene.model.says("The tide is out.", "Your coin is safe with me.", "Mum's the word.")
    await scene.say(KIT, "Good evening, Odile.")
    await whisper(scene, KIT, "Odile", "I have the forged coin.")
    await whisper(scene, LOU, "Odile", "I am the customs officer.")
    await inform(scene, "Odile", "You smell smoke.", standing=True)
    await inform(scene, "Kit", "Your pocket feels lighter.")
    return scene


async def test_a_game_masters_copy_has_every_whisper_and_inform(scene):
    text = await written(scene)

    assert "\n## Monday 1 March 2027\n" in text
    assert "\n**Kit** · 20:00\n> Good evening, Odile.\n\n**Odile** · 20:00\n> The tide is out.\n" in text
    assert "🔒 **Lou** whispers to Odile · 20:00\n> I am the customs officer." in text
    assert "🔒 **Inform** to Odile (standing) · 20:00\n> You smell smoke." in text
    assert text.count("Your pocket feels lighter.") == 1
    assert "/privacy" not in text


@pytest.mark.parametrize("style", writing.STYLES)
async def test_a_players_copy_has_their_own_secrets_only_and_a_public_one_none(scene, style):
    own, public = await written(scene, style, KITS), await written(scene, style, TABLE)

    assert all(words in own for words in ("The tide is out.", "forged coin", "safe with me", "pocket feels"))
    assert not any(words in own for words in ("customs", "the word", "smoke", "Lou"))
    assert "The tide is out." in public
    assert not any(words in public for words in ("coin", "pocket", "customs", "smoke"))


@pytest.mark.parametrize("same_readers", [True, False])
async def test_a_continued_scene_begins_with_the_parts_that_its_reader_may_read(scene, same_readers):
    room = Room(Place(channel_id=101), "road", False, False, (), 0)
    await scene.do(sequels.go_on, GM, room, sequels.Readers(none_new=same_readers, none_left_out=True))
    later = Scene(scene.house, scene.house.salon_ids[101], 101)
    await later.say(KIT, "We reach the ford.")
    whole, own = await written(later), await written(later, viewer=KITS)

    assert whole.index("tide is out") < whole.index("customs") < whole.index("smell smoke") < whole.index("the ford")
    assert "the ford" in own and "customs" not in own
    assert [words in own for words in ("Good evening", "forged coin", "pocket feels")] == [same_readers] * 3


@pytest.mark.parametrize("seed", range(4))
async def test_a_players_copy_is_the_same_whether_or_not_others_have_secrets(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(entries, "PAGE", 3)

    async def play(home, with_secrets):
        home.mkdir()
        chance = Random(seed)
        async with house_at(home) as house:
            scene = await Scene.open(house, "Odile", "Fenwick")
            await scene.adjust(pace="when nudged")
            await scene.do(beginning.set_scenario, "Not yet told." * with_secrets)
            secrets = (
                lambda: whisper(scene, LOU, "Fenwick", "The key is under the mat."),
                lambda: mail(scene, LOU, "Odile", "Burn this."),
                lambda: inform(scene, "Odile", "You are being watched."),
                lambda: scene.do(announcements.announce, GM, "A draught.", "The Ghost", "Fenwick"),
            )
            for number in range(10):
                await scene.say(KIT, f"Line {number}.")
                scene.model.says(f"Answer {number}.")
                await (scene.nudge("Odile") if number % 2 else whisper(scene, KIT, "Odile", f"Aside {number}."))
                await scene.wait(hours=9)
                if (secret := chance.choice(secrets)) and with_secrets:
                    await secret()
                await scene.wait(hours=9)
            return [await written(scene, style, viewer) for style in writing.STYLES for viewer in (KITS, TABLE)]

    plain = await play(tmp_path / "plain", False)

    assert "Aside 8." in plain[0]
    assert await play(tmp_path / "secretive", True) == plain


async def test_an_inform_stands_where_it_was_given_with_what_became_of_it(house):
    scene = await Scene.open(house, "Odile")
    await scene.do(informs.withdraw, await inform(scene, "Odile", "Never mind."))
    await scene.wait(minutes=1)
    await scene.say(KIT, "Hello.")
    await scene.wait(minutes=1)
    await inform(scene, "Odile", "A knock.")

    text = await written(scene)

    assert text.index("to Odile (withdrawn)") < text.index("Hello.") < text.index("to Odile (still owed to Odile)")


async def test_days_are_the_servers_own(scene):
    await estate.set_zone(scene.house, (await scene.salon()).server, "Tokyo")

    assert "## Tuesday 2 March 2027" in (text := await written(scene))
    assert "**Kit** · 05:00" in text


async def test_what_was_deleted_is_not_in_it_and_a_letter_is_there_once(house):
    scene = await Scene.open(house, "Odile", "Fenwick")
    await scene.delete(await scene.say(KIT, "Forget I said this."))
    await scene.seat("Fenwick", status="absent")
    await mail(scene, GM, "Fenwick", "Come at once.")
    await scene.seat("Fenwick", status="active")
    await scene.nudge("Fenwick")

    text = await written(scene)

    assert "Forget" not in text
    assert text.count("Come at once.") == 1


async def test_a_page_runs_and_fetches_nothing_whatever_people_write(house):
    scene = await Scene.open(house, "Odile")
    await scene.do(beginning.set_scenario, ACTIVE)
    async with house.db.transaction() as tx:
        await lines.add(tx, scene.id, Kind.PLAYER, '"><script>', ACTIVE, house.clock(), addressee="<iframe>")

    page = Parsed(await written(scene, "html"))

    assert not page.tags & {"script", "img", "iframe", "a", "link"}
    assert not page.attributes & {"src", "href", "onerror"}
    assert page.text.count(ACTIVE) == 2
    assert not page.open


async def test_a_page_holds_its_portraits_and_pictures(house):
    scene = await Scene.open(house, "Odile")
    await scene.nudge("Odile")
    async with house.db.transaction() as tx:
        line_id = await lines.add(tx, scene.id, Kind.PLAYER, "Kit", "[shows a picture]", house.clock())
        await lines.attach(tx, line_id, [downscale(blank_png(), "map.png")])

    page = await written(scene, "html")

    assert "url(data:image/jpeg;base64," in page
    assert 'src="data:image/jpeg;base64,' in page


def test_a_page_shows_discords_marks():
    assert as_html("*a* **b** __c__ ~~d~~ ||e *f*|| *g*\n-# h\n[waves]: {i}") == (
        '<p><em>a</em> <strong>b</strong> <u>c</u> <s>d</s> <span class="spoiler" tabindex="0">e <em>f</em></span> '
        "<em>g</em><br>\n<small>h</small><br>\n[waves]: {i}</p>\n"
    )
    assert "<small>-# -# " in as_html("-# " * 5000)


PIECES = (
    "*",
    "__",
    "||",
    "~~",
    "`",
    "```",
    "\\",
    "\n",
    "\r",
    "> ",
    "-# ",
    "- ",
    "!",
    "[a]",
    "(b)",
    ": c",
    "<img>",
    " ",
)


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_words_break_out_of_their_line(text):
    page = Parsed(as_html(text))
    quoted = MarkdownIt("commonmark").render(f"{markdown._quoted(text)}\n\n**Next**")

    assert not page.open
    assert not page.tags & {"img", "a"}
    assert "<img" not in quoted
    assert quoted.endswith("<p><strong>Next</strong></p>\n")


async def test_a_long_one_comes_in_parts_that_each_stand_alone(house):
    scene, shares = await Scene.open(house), []
    async with house.db.transaction() as tx:
        for number in range(450):
            await lines.add(tx, scene.id, Kind.PLAYER, "Kit", f"Été {number}.", house.clock())

    found = await parts(scene, "html", most_bytes=40_000, progress=lambda done, total: shares.append(done / total))

    pages = [Parsed(each) for each in found]
    assert len(pages) > 1
    assert max(len(each.encode()) for each in found) <= 40_000
    assert all(not page.open and "Monday 1 March 2027" in page.text for page in pages)
    assert "The Wharf, part 2" in pages[1].text
    assert [row for page in pages for row in page.text.split("\n") if "Été" in row] == [f"Été {n}." for n in range(450)]
    assert shares[0] < shares[-1] == 1


async def test_a_chat_log_has_swipes_for_a_game_master_and_hides_what_was_private(scene):
    scene.model.says("The tide is in.")
    await scene.regenerate()

    header, *messages = map(json.loads, (await written(scene, "sillytavern")).split("\n"))

    assert (header["user_name"], header["character_name"]) == ("Kit", "Odile")
    said = {each["mes"]: each for each in messages}
    assert said["Good evening, Odile."] == {
        "name": "Kit",
        "is_user": True,
        "is_system": False,
        "send_date": "2027-03-01T20:00:00.000Z",
        "mes": "Good evening, Odile.",
        "extra": {},
    }
    assert said["The tide is in."]["swipes"] == ["The tide is out.", "The tide is in."]
    assert said["The tide is in."]["swipe_id"] == 1
    assert said["(whispers to Odile) I have the forged coin."]["is_system"]
    assert "The tide is out." not in await written(scene, "sillytavern", KITS)


async def test_a_group_chat_names_each_speakers_card(house):
    scene = await Scene.open(house, "Odile", "Old Tom")
    await scene.nudge("Odile")
    await scene.nudge("Old Tom")

    messages = map(json.loads, (await written(scene, "sillytavern")).split("\n"))

    assert {each.get("original_avatar") for each in messages} == {None, "Odile.png", "Old Tom.png"}
