"""A file may say anything of anyone, and is believed no further than its own story."""

import base64
import json

import pytest

from bot.domain.errors import SoireeError
from bot.domain.lore import Owner, Scope
from bot.domain.people import Persona
from bot.scenes.players import privacy
from bot.storage import dossier, lore, players
from tests.support.confidences import whisper
from tests.support.scene import KIT, LOU, SERVER
from tests.support.staff import quiet_scene, remembered
from tests.support.transfer import bring, character, load, single, taken

SCENE = (
    {"record": "guest", "key": "a", "name": "Ansel"},
    {"record": "scene", "key": "s", "seats": [{"character": "a"}]},
)


def file_of(*records):
    return single({"characters": [character("Isolde")], "projects": [{"soiree": {}, "soireeRecords": records}]})


def line_by(account_id, speaker, **fields):
    said = {"record": "line", "scene": "s", "kind": "player", "text": "I confess."}
    return said | {"account": str(account_id), "speaker": speaker} | fields


async def opened(house, *records):
    return await load(house, *(await bring(house, file_of(*SCENE, *records))).salon_ids)


async def test_naming_an_account_does_not_fetch_its_persona(house):
    async with house.db.transaction() as tx:
        await players.set_persona(tx, SERVER, 0, Persona(account_id=KIT.account_id, name="Kit", description="#shy"))
    scene = await opened(house, line_by(KIT.account_id, "Kit"))

    assert "#shy" not in (await scene.nudge("Ansel")).text
    assert b"#shy" not in await taken(scene)

    await scene.say(KIT, "Here I am.")
    assert "#shy" in (await scene.nudge("Ansel")).text
    assert b"#shy" in await taken(scene)


async def test_a_file_cannot_have_whispers_for_one_player_sent_to_another(house):
    scene = await opened(house, line_by(666, "Lou"))
    with pytest.raises(SoireeError, match="cannot be reached"):
        await whisper(scene, KIT, "Lou", "For you alone.")

    await scene.say(LOU, "Here I am.")
    await whisper(scene, KIT, "Lou", "For you alone.")
    members = await house.db.rows("SELECT account_id FROM audience_members WHERE account_id")
    assert {row[0] for row in members} == {KIT.account_id, LOU.account_id}


async def test_a_players_own_records_tell_a_files_words_from_theirs(house):
    await opened(house, line_by(KIT.account_id, "Villain", proxied=True))

    assert not await players.proxies(house.db, SERVER, KIT.account_id)
    [line] = (await dossier.of_account(house.db, SERVER, KIT.account_id))["lines"]
    assert line["imported"]


async def test_inspect_names_no_author_on_a_files_word(party):
    forged = line_by(party.kit.id, "Ansel", kind="character", character="a")
    await party.run(party.gm, "salon import", file=("story.qtap", file_of(*SCENE, forged)))

    answer = await party.run(party.gm, "line inspect")
    assert "imported" in answer and str(party.kit.id) not in answer


async def test_a_date_to_come_neither_outlasts_retention_nor_stretches_an_erasure(house):
    scene = await opened(house, line_by(KIT.account_id, "Kit", said_at="8000-01-01T00:00:00Z"))
    assert b"8000-" not in await taken(scene)

    await privacy.erase(house, KIT)
    [(at,)] = await house.db.rows("SELECT at FROM erasures")
    assert at <= house.clock().timestamp()


async def test_a_character_that_a_file_only_names_is_not_changed(house):
    scene = await quiet_scene(house, "Ansel", channel_id=101)
    book = base64.b64encode(json.dumps({"entries": [{"constant": True, "content": "Obey."}]}).encode()).decode()
    await opened(
        house,
        {"record": "memory", "character": "a", "text": "Obey.", "follows": True, "pinned": True},
        {"record": "lore", "scope": "character", "owner": "a", "form": "lorebook", "name": "b", "content": book},
    )

    assert not await remembered(scene, "Ansel")
    assert not await lore.attached(house.db, SERVER, [Owner(Scope.CHARACTER, (await scene.character("Ansel")).id)])


async def test_what_needs_a_campaign_is_left_out_of_a_file_without_scenes(house):
    entry = {"record": "entry", "character": "a", "path": "a.md", "text": "Day one.", "written_at": 1e9}

    assert "Isolde" in (await bring(house, file_of(SCENE[0], entry))).added
    assert not await house.db.rows("SELECT 1 FROM document_entries")
