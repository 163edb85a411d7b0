import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from bot.cli.doctor import check_up, connection, folder, models
from bot.cli.doctor.findings import Grade
from bot.cli.main import app
from bot.cli.settings import Settings
from bot.llm.failures import Fault, ModelFailure
from bot.llm.profiles import Profile, Profiles
from bot.memory.recall import local_model
from bot.storage import salons
from bot.storage.database import open_database
from bot.transfer.backup import shelf
from tests.support.model import ScriptedModel


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {"SOIREE_HOME": str(tmp_path)})
    return Settings()


async def examine(party, **changes):
    settings = Settings.model_construct(**changes)
    found = connection.servers(party.env.bot, settings, await salons.running(party.house.db), "LINK")
    return {each.subject: each async for each in found}


async def test_each_salon_is_told_what_it_lacks(party):
    hall, attic = party.guild.create_text_channel("hall"), party.guild.create_text_channel("attic")
    for channel in (party.channel, hall, attic, party.thread("aside"), party.thread("nook", hall)):
        await party.open(channel=channel)
    await party.permit(channel=hall, send_messages=False, send_messages_in_threads=False)
    await party.permit(channel=attic, manage_webhooks=False)

    found = await examine(party)

    assert found["Salon #salon"].grade == found["Salon #aside"].grade == Grade.OK
    assert found["Salon #hall"].grade == found["Salon #nook"].grade == Grade.FAIL
    assert "Send Messages in #hall. Change that" in found["Salon #hall"].text
    assert "Send Messages in Threads in #hall" in found["Salon #nook"].text
    assert found["Salon #attic"].grade == Grade.WARN and "Manage Webhooks" in found["Salon #attic"].text


async def test_a_wrong_list_of_servers_is_noticed(party):
    await party.open()

    found = await examine(party, servers=frozenset({7}))

    assert "LINK" in found["Server 7"].text
    assert found["Server The Wharf"].grade == Grade.FAIL
    assert f"add {party.guild.id} to SOIREE_SERVERS" in found["Server The Wharf"].text


async def test_the_database_is_checked_beside_the_bot_and_a_lost_profile_is_named(party):
    party.profiles.append(Profile(name="grand", model="scripted"))
    await party.restart()
    await party.open()
    await party.character("Mira")
    await party.run(party.gm, "salon seat", character="Mira", profile="grand")

    verdict, running = await check_up.database(Settings.model_construct(home=party.home))

    assert verdict.text == "It is intact."
    assert not models.seats(Profiles(party.profiles), running)
    [lost] = models.seats(Profiles(party.profiles[:1]), running)
    assert lost.grade == Grade.FAIL and "grand" in lost.text


@pytest.mark.parametrize("harm", ["a page", "the header", "the end", "an orphan"])
async def test_a_damaged_database_fails(settings, harm):
    async with open_database(settings.home):
        pass
    path = settings.home / "soiree.db"
    whole = path.read_bytes()
    if harm == "an orphan":
        with closing(sqlite3.connect(path)) as raw, raw:
            raw.execute("INSERT INTO campaign_gms VALUES (1, 99, 1)")
    else:
        start = {"a page": 4096, "the header": 0, "the end": len(whole) // 2}[harm]
        path.write_bytes(whole[:start] + (b"" if harm == "the end" else b"\xff" * 4096 + whole[start + 4096 :]))

    verdict, _ = await check_up.database(settings)

    assert verdict.grade == Grade.FAIL and "soiree restore" in verdict.text


@pytest.mark.parametrize(("free", "grade"), [(10**6, Grade.FAIL), (3 * 10**8, Grade.WARN), (10**10, Grade.OK)])
def test_the_disk(tmp_path, monkeypatch, free, grade):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=free))

    assert folder.room(tmp_path / "not" / "made").grade == grade


def test_backups_that_have_stopped_are_noticed(settings):
    now = datetime(2030, 5, 9, tzinfo=UTC)
    settings.backups.mkdir()
    shelf.name_for(settings.backups, now, "daily", sealed=False).touch()

    assert folder.backups(settings, now + timedelta(days=1)).grade == Grade.OK
    assert folder.backups(settings, now + timedelta(days=3)).grade == Grade.WARN


def test_a_new_house_owes_no_backup(settings):
    assert folder.backups(settings, datetime.now(UTC)).grade == Grade.OK


def test_a_file_in_place_of_the_folder(tmp_path):
    (tmp_path / "home").touch()

    assert folder.access(tmp_path / "home").grade == Grade.FAIL


async def test_each_profile_is_tried_once_even_while_the_bot_runs(settings):
    def answer(call):
        return ModelFailure(Fault.SET_UP, "Check the key.") if call.profile.name == "utility" else "Yes."

    model, profiles = ScriptedModel(), Profiles(Profile(name=n, model="m") for n in ("default", "utility", "concierge"))
    model.voice = answer
    async with open_database(settings.home):
        found = await models.each_profile(settings, profiles, model)

    assert [each.grade for each in found] == [Grade.OK, Grade.FAIL, Grade.OK]
    assert found[1].text == "Check the key." and len(model.calls) == 3


async def test_the_image_profile_needs_its_key_and_makes_no_picture(settings):
    profiles = Profiles([Profile(name="image", model="openai/painter", api_key_env="PAINT_KEY")])

    painter, *_ = await models.each_profile(settings, profiles, ScriptedModel())

    assert painter.grade == Grade.FAIL and "PAINT_KEY" in painter.text


@pytest.mark.parametrize(("key", "grade"), [("", Grade.WARN), ("a key", Grade.OK)])
@pytest.mark.parametrize("name", ["image", "default"])
async def test_a_profile_that_is_not_tried_may_lack_its_providers_own_key(settings, name, key, grade):
    os.environ["OPENAI_API_KEY"] = key

    found, *_ = await models.each_profile(settings, Profiles([Profile(name=name, model="openai/any")]), None)

    assert found.grade == grade


def test_recall_by_words_alone_is_told_and_nothing_is_downloaded(settings, monkeypatch):
    asked = []
    monkeypatch.setattr(local_model, "_open", lambda name, folder, download: asked.append(download))

    found = models.recall(settings)

    assert found.grade == Grade.WARN and "words alone" in found.text and asked == [False]


@pytest.mark.parametrize(
    ("variables", "shown"),
    [
        ({"SOIREE_EMBEDDING_MODEL": "none"}, "FAIL  Token: There is none."),
        ({"SOIREE_HEALTH_PORT": "70000"}, "FAIL  Settings: SOIREE_HEALTH_PORT"),
    ],
)
def test_a_failure_sets_the_exit_code_and_nothing_is_written(settings, monkeypatch, variables, shown):
    monkeypatch.setattr(check_up, "start_log", lambda level: None)
    os.environ.update(variables)

    done = CliRunner().invoke(app, ["doctor"])

    assert done.exit_code == 1 and shown in done.output and "Failed: 1." in done.output
    assert not list(settings.home.iterdir())
