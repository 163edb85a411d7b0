import pytest

from bot.domain.line import Audience, Kind
from bot.domain.memory import Provenance
from bot.scenes.chronicle import remembering, staff
from bot.scenes.players import personas
from bot.storage import lines
from tests.support.scene import KIT, LOU, MAX
from tests.support.staff import end_chapter, leave_unattended, quiet_scene, reader, remembered


@pytest.fixture
async def enclave(house):
    """Kit has played in its campaign, and two others have personas."""
    await (await quiet_scene(house, campaign="Fog")).say(KIT, "Good night.")
    await personas.adopt(house, LOU, None, "Hope", "")
    await personas.adopt(house, MAX, None, "Mira's Old Captain", "")
    enclave = await quiet_scene(house, "Mira", "Bram", channel_id=101, campaign="Fog")
    await leave_unattended(house, enclave.id)
    return enclave


async def talk(scene, form):
    scene.model.staff = {"summary": "They talked."} | form
    bram = await scene.character("Bram")
    async with scene.house.db.transaction() as tx:
        for _ in range(22):
            await lines.add(tx, scene.id, Kind.CHARACTER, "Bram", "Agreed.", scene.house.clock(), character_id=bram.id)
    staff.wake(scene.house, scene.id)
    await scene.settle()
    return await remembered(scene, "Mira")


async def test_an_enclaves_memories_say_where_they_were_made_and_put_no_player_there(enclave):
    kept = ["Bram has lost hope.", "Mira asked Bram, “Are you well?”"]
    dropped = ["Kit poured the tea.", "Mira told you of the storm.", "The Captain laughed at that."]
    notes = [*({"text": text} for text in kept + dropped), {"about": "Hope", "text": "She nodded."}]

    memories = await talk(enclave, {"notes": notes})

    assert [(each.text, each.provenance) for each in memories] == [(text, "autonomous_room") for text in kept]
    assert all("No player was present" in call.text for call in enclave.model.staff_calls() if reader(call))


async def test_an_absent_player_is_no_party_to_a_deal_and_not_in_the_scene(enclave):
    deals = [
        {"proposer": "Bram", "party": party, "terms": "that the door stay shut", "answer": "yes", "quote": "Agreed"}
        for party in ("Kit", "Bram")
    ]

    memories = await talk(enclave, {"deals": deals, "people": [{"name": "Kit"}, {"name": "Bram"}]})

    assert [each.about for each in memories] == ["Bram"]
    assert list((await enclave.do(remembering.scene_state)).present) == ["Bram"]


async def test_a_memory_of_a_whisper_says_that_it_was_private(house):
    house.model.staff = {"summary": "Rain.", "notes": [{"text": f"Note {n}.", "lines": [n]} for n in (2, 3)]}
    scene = await quiet_scene(house, "Mira")
    salon, mira = await scene.salon(), await scene.character("Mira")
    two = Audience(public=False, character_ids={mira.id}, account_ids={KIT.account_id})
    async with house.db.transaction() as tx:
        await lines.add_for(tx, salon, two, Kind.PLAYER, "Kit", "Psst.", house.clock(), way="whisper", addressee="Mira")

    await end_chapter(scene)

    memories = await remembered(scene, "Mira")
    assert [each.text for each in memories] == ["(In private:) Note 2.", "Note 3."]
    assert {each.provenance for each in memories} == {Provenance.SALON}
