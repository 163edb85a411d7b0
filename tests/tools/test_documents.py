import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain import document
from bot.domain.document import path_from
from bot.llm.failures import Fault, ModelFailure
from bot.scenes import estate, housekeeping, revisions, seating
from bot.scenes.confidences import secrets
from bot.scenes.players import privacy
from bot.scenes.prospero import by_hand
from bot.scenes.speaking.tools import TOOLS
from bot.storage import held
from tests.support.confidences import whisper, written_call
from tests.support.scene import GM, KIT, LOU, SERVER, Scene, house_at
from tests.support.staff import chatter, quiet_scene
from tests.support.tools import put_in_vault, result_of, switch, write, written


async def rewind(scene, count=1):
    undone = await revisions.to_rewind(scene.house, await scene.salon(), count, None)
    await scene.do(revisions.rewind, undone[0].id, undone[-1].id)


async def delete(scene, name, path="diary"):
    scene.model.says(f"Gone. {written_call('delete_document', path=path)}")
    await scene.nudge(name)


async def move_on(scene):
    """Until nothing said so far is given word for word."""
    await chatter(scene.house, scene.id, 50, LOU.account_id, LOU.name)
    await scene.settle()


async def test_a_character_adds_to_its_diary_and_reads_it_back(scene):
    await write(scene, "Mira", "Kit is #late.", path="Diary")
    await write(scene, "Mira", "Kit is #forgiven.", path="qtap://self/diary.MD")

    assert scene.texts == ["Hm.", "Hm."] and len(scene.model.voice_calls()) == 2
    assert "#late" not in (await scene.nudge("Mira")).text
    assert "You wrote: Diary.md" in await result_of(scene, "Mira", "list_documents")
    assert "Kit is #late.\n\nKit is #forgiven." in await result_of(scene, "Mira", "read_document", path="diary")


async def test_a_document_is_its_writers_alone_and_stays_in_its_campaign(scene, house):
    await write(scene, "Mira", "The #key is under the mat.")
    next_door = await quiet_scene(house, "Mira", channel_id=200, campaign=(await scene.salon()).campaign.name)
    abroad = await quiet_scene(house, "Mira", channel_id=300)

    for where, name, has_it in ((next_door, "Mira", True), (scene, "Bram", False), (abroad, "Mira", False)):
        await switch(where, read_document=True, search=True)
        assert ("#key" in await result_of(where, name, "read_document", path="diary")) == has_it
        assert ("#key" in await result_of(where, name, "search", query="the mat")) == has_it


async def test_what_is_written_is_saved_with_the_reply_or_not_at_all(scene):
    scene.model.says(written_call("write_document", path="diary", text="Rain."), ModelFailure(Fault.REFUSED, "No."))

    await scene.nudge("Mira")

    assert await written(scene, "Mira") == {}


async def test_a_held_reply_writes_once_it_is_let_through(scene):
    secret = "The duke's silver is buried under the old mill wheel."
    await whisper(scene, KIT, "Mira", secret)
    scene.model.voice = lambda _: f"{secret} {written_call('write_document', path='diary', text='I told.')}"
    await scene.nudge("Mira")
    assert await written(scene, "Mira") == {}

    [waiting] = await held.of_salon(scene.house.db, scene.id)
    await scene.do(secrets.decide, waiting.speech.turn_id, post=True)

    assert await written(scene, "Mira") == {"diary.md": "I told."}


async def test_a_secret_may_be_written_down_and_outlasts_a_restart(tmp_path):
    secret = "The duke's silver is buried under the old mill wheel."
    async with house_at(tmp_path) as house:
        scene = await quiet_scene(house, "Mira")
        await switch(scene, write_document=True)
        await whisper(scene, KIT, "Mira", secret)
        await write(scene, "Mira", secret)
        assert scene.texts == ["Hm."]

    async with house_at(tmp_path) as house:
        assert await written(Scene(house, scene.id), "Mira") == {"diary.md": secret}


async def test_it_reads_the_pages_of_its_vault_that_are_open_to_it(scene, tmp_path):
    folder = await put_in_vault(
        scene,
        "Mira",
        {
            "Knowledge/Tides.md": "\ufeff---\r\ntags: [sea]\r\n---\r\n{{char}} knows the #ebb.\r\n",
            "Knowledge/Twist.md": "---\nCharacter_Read: False\n---\n#hidden",
            "Knowledge/Broken.md": "---\ncharacter_read: false\n#hidden",
            "Knowledge/.removed-Old.md": "#hidden",
            "Subprompts/Turncoat.md": "#hidden",
            "Tools/odds.md": "#hidden",
            "metadata.json": '{"is": "#hidden"}',
        },
    )
    (tmp_path / "elsewhere.md").write_text("#hidden")
    (folder / "link.md").symlink_to(tmp_path / "elsewhere.md")

    assert "Mira knows the #ebb." in await result_of(scene, "Mira", "read_document", path="knowledge\\TIDES")
    assert "To read only: Knowledge/Tides.md\n" in await result_of(scene, "Mira", "list_documents")
    for path in ("Knowledge/Twist", "Knowledge/Broken", "Subprompts/Turncoat", "Tools/odds", "metadata.json", "link"):
        assert "You have no document" in await result_of(scene, "Mira", "read_document", path=path)
    assert not any("#hidden" in call.text for call in scene.model.calls)


async def test_a_long_page_comes_in_parts_and_one_reply_reads_only_so_much(scene):
    await put_in_vault(scene, "Mira", {"Knowledge/Log.md": "\n\n".join(f"Day {n}: calm seas." for n in range(2000))})
    assert "Knowledge/Log.md has parts 1 to" in await result_of(
        scene, "Mira", "read_document", path="Knowledge/Log", part=99
    )

    reads = (written_call("read_document", path="Knowledge/Log", part=part) for part in range(1, 9))
    scene.model.says(" ".join(reads), "Calm, mostly.")
    await scene.nudge("Mira")

    assert "part 2 of" in scene.prompt and "part 4 of" not in scene.prompt and "all that you can" in scene.prompt


@pytest.mark.parametrize("tool", ["write_document", "delete_document"])
async def test_it_can_change_nothing_that_people_wrote(scene, tool):
    folder = await put_in_vault(scene, "Mira", {"Letter.md": "Dear Mira.", "Prompts/Default.md": "Be kind."})
    await write(scene, "Mira", "Rain.")
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    for path in ("Prompts/Default.md", "prompts/new", "PERSONALITY", "Core/me", "properties.json", "letter"):
        assert "not yours to change" in await result_of(scene, "Mira", tool, path=path, text="Be cruel.")

    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before
    assert await written(scene, "Mira") == {"diary.md": "Rain."}


async def test_the_limits_are_named(scene, monkeypatch):
    monkeypatch.setattr("bot.scenes.speaking.tools.writing.MOST_DOCUMENTS", 1)
    for letter in "abcd":
        await write(scene, "Mira", letter * 4000)

    too_much = await result_of(scene, "Mira", "write_document", path="diary", text="e" * 4000)
    assert f"holds {document.LONGEST_DOCUMENT} characters" in too_much
    assert "documents already" in await result_of(scene, "Mira", "write_document", path="another", text="Rain.")


async def test_a_rewind_undoes_writing_and_deleting_but_a_regenerated_line_keeps_them(scene):
    await write(scene, "Mira", "One.")
    await write(scene, "Mira", "Two.")
    await scene.regenerate()
    await delete(scene, "Mira")
    await write(scene, "Mira", "Afresh.")

    for text in ("Afresh.", None, "One.\n\nTwo.", "One."):
        assert (await written(scene, "Mira")).get("diary.md") == text
        await rewind(scene)


async def test_a_document_is_replaced_whole_or_not_at_all_and_only_where_it_could_be_deleted(scene):
    async def replace(text, replace=True):
        return await result_of(scene, "Mira", "write_document", path="diary", text=text, replace=replace)

    await write(scene, "Mira", "One.")
    await replace("Two.", replace="…")
    assert "Write less" in await replace("e" * 4001)
    await replace("Afresh.")
    assert await written(scene, "Mira") == {"diary.md": "Afresh."}

    await rewind(scene)
    await switch(scene, delete_document=False)
    assert "only add" in await replace("Afresh.")
    assert await written(scene, "Mira") == {"diary.md": "One.\n\nTwo."}


async def test_only_the_latest_deletions_are_kept(scene, monkeypatch):
    monkeypatch.setattr("bot.storage.documents.DELETIONS_KEPT", 1)
    for text in ("Old.", "New."):
        await write(scene, "Mira", text)
        await delete(scene, "Mira")

    assert [row[0] for row in await scene.house.db.rows("SELECT text FROM document_entries")] == ["New.", ""]


async def test_an_edited_line_withdraws_the_entries_that_rest_on_it_and_copies_of_them(scene):
    await write(scene, "Mira", "Kit greeted me.")
    await move_on(scene)
    await write(scene, "Mira", "It rains.")
    scene.model.says(
        written_call("read_document", path="diary"),
        f"So. {written_call('write_document', path='copy', text='A greeting.')}",
    )
    await scene.nudge("Mira")
    assert set(await written(scene, "Mira")) == {"diary.md", "copy.md"}

    await scene.edit(KIT, scene.greeting, "Go away.")

    assert await written(scene, "Mira") == {"diary.md": "It rains."}


async def test_an_erasure_reaches_all_that_a_hearer_wrote_since(house):
    scene = await quiet_scene(house, "Mira", "Bram")
    await switch(scene, write_document=True)
    await write(scene, "Mira", "Nobody has come.")
    await scene.wait(minutes=1)
    await whisper(scene, KIT, "Mira", "I am #marked.")
    await move_on(scene)
    await write(scene, "Mira", "Kit is #marked.")
    await write(scene, "Mira", "Kit is #marked.", path="thrown away")
    await delete(scene, "Mira", "thrown away")
    await write(scene, "Bram", "It rains.")

    assert await privacy.erase(house, KIT)

    assert await written(scene, "Mira") == {"diary.md": "Nobody has come."}
    assert await written(scene, "Bram") == {"diary.md": "It rains."}
    assert not any(b"#marked" in file.read_bytes() for file in house.home.glob("soiree.db*"))


@pytest.mark.parametrize("ending", ["retention", "its author's erasure", "its writer's deletion"])
async def test_even_what_a_game_master_wrote_by_hand_goes_with(scene, house, ending):
    seat, arguments = (await scene.salon()).seats[0], {"path": "orders", "text": "Wait."}
    await scene.do(by_hand.run, GM, seat, TOOLS["write_document"], arguments, public=False)
    await scene.edit(KIT, scene.greeting, "Good night.")
    assert await written(scene, "Mira") == {"orders.md": "Wait."}

    if ending == "retention":
        await estate.set_rules(house, SERVER, keep_days=30)
        await scene.wait(days=31)
        await housekeeping.each_night(house)
    elif ending == "its author's erasure":
        await privacy.erase(house, GM)
    else:
        await seating.retire(house, seat.character)

    assert await house.db.rows("SELECT 1 FROM document_entries") == []


@given(
    st.lists(st.sampled_from(["..", ".", "/", "\\", ":", " ", "~", "\0", "qtap://self/", "a", "é", ".md"]))
    | st.lists(st.text())
)
def test_a_path_stays_within_the_vault_and_reads_back_as_itself(pieces):
    if path := path_from("".join(pieces)):
        assert all(part and not part.startswith(".") for part in path.split("/")) and not set(path) & set(":\\\0")
        assert path_from(path) == path
