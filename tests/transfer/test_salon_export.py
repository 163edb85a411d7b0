import asyncio
import errno
import io
import os
import zipfile
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.discord_io import handover
from bot.domain.line import Kind
from bot.storage import lines
from bot.transfer.transcripts import markdown


@pytest.fixture
async def played(party):
    await party.open("Odile")
    party.model.says("The tide is out.")
    await party.say(party.kit, "Good evening.")
    await party.run(party.kit, "whisper", to="Odile", text="I have the forged coin.")
    await party.run(party.lou, "whisper", to="Odile", text="I am the customs officer.")
    return party


async def exported(party, member, **options):
    return (await (await party.run(member, "salon export", **options)).file())[1].decode()


async def fill(party, count):
    house = party.house
    async with house.db.transaction() as tx:
        for number in range(count):
            await lines.add(tx, house.salon_ids[party.channel.id], Kind.PLAYER, "Kit", f"{number} " * 30, house.clock())


async def test_a_game_master_gets_a_page_with_the_secrets_and_a_player_their_own(played):
    answer = await played.run(played.gm, "salon export")
    name, page = await answer.file()
    own = await exported(played, played.kit, format="markdown")

    assert name == "salon.html"
    assert b"customs officer" in page
    assert "every whisper" in answer
    assert "forged coin" in own
    assert "customs officer" not in own
    assert "forged coin" not in await exported(played, played.gm, view="public")
    assert not list((played.home / handover.SCRATCH).iterdir())


async def test_the_secrets_are_only_for_the_campaigns_game_masters(played):
    for member in (played.kit, played.moderator, played.member("Another GM", manage_guild=True)):
        assert "game master of this campaign" in await played.run(member, "salon export", view="everything")
        assert "customs officer" not in await exported(played, member)


async def test_a_qtap_is_for_game_masters_and_never_passes_for_a_public_copy(played):
    assert "game master of this campaign" in await played.run(played.kit, "salon export", format="qtap")
    assert "always holds the secrets" in await played.run(played.gm, "salon export", format="qtap", view="public")

    await (await played.run(played.gm, "salon close")).click("Close the Salon")

    assert "customs officer" in await exported(played, played.gm, format="qtap")


async def test_a_closed_salon_is_exported_from_its_channel_or_picked_from_a_list(played):
    await (await played.run(played.gm, "salon close")).click("Close the Salon")
    assert "forged coin" in await exported(played, played.kit)

    await played.open("Fenwick")
    now, earlier = await played.suggest(played.kit, "salon export", "salon")

    assert now.endswith("open")
    assert "forged coin" not in await exported(played, played.kit)
    assert "forged coin" in await exported(played, played.kit, salon=earlier)


async def test_only_its_game_master_exports_a_salon_from_elsewhere(played):
    salon, lobby = str(played.house.salon_ids[played.channel.id]), played.guild.create_text_channel("lobby")
    abroad = played.server("Abroad")
    there = abroad.create_text_channel("hall")
    manager = abroad.add_member(played.gm.user, roles=[])

    assert "no Salon here" in await played.run(played.gm, "salon export", channel=lobby)
    assert "customs officer" in await exported(played, played.gm, channel=lobby, salon=salon)
    assert "Pick a Salon" in await played.run(played.kit, "salon export", channel=lobby, salon=salon)
    assert "Pick a Salon" in await played.run(manager, "salon export", channel=there, salon=salon)


async def test_whoever_cannot_read_the_channels_history_gets_none(played):
    await played.permit(played.lou, read_message_history=False)

    assert "Read Message History" in await played.run(played.lou, "salon export")


async def test_a_mature_campaign_stays_in_age_restricted_channels(played):
    async with played.house.db.transaction() as tx:
        await tx.run("UPDATE campaigns SET mature = 1")

    assert "age-restricted channel" in await played.run(played.gm, "salon export")


async def test_an_enclave_is_exported_under_its_name(party):
    await party.character("Odile")
    party.model.says("Who hid the ledger?")
    await party.run(party.gm, "enclave create", cast="Odile, Fenwick", topic="The ledger", turns=1)

    name, text = await (await party.run(party.gm, "salon export", salon="ledger", format="markdown")).file()

    assert name.endswith("ledger.md")
    assert b"Who hid the ledger?" in text


async def test_past_discords_limit_a_transcript_is_divided_a_log_is_zipped_and_more_is_refused(played, monkeypatch):
    await fill(played, 300)
    monkeypatch.setattr(handover, "upload_limit", lambda interaction: 25_000)

    divided = (await played.run(played.gm, "salon export", format="markdown")).result
    name, zipped = await (await played.run(played.gm, "salon export", format="sillytavern")).file()

    assert divided.response.content.endswith("Part 1 of 2.")
    assert b"299 299" in await divided.followups[0].attachments[0].read()
    assert name == "salon.jsonl.zip"
    assert b"299 299" in zipfile.ZipFile(io.BytesIO(zipped)).read("salon.jsonl")

    monkeypatch.setattr(handover, "upload_limit", lambda interaction: 1000)
    for style in ("markdown", "sillytavern"):
        assert "`soiree transcript 1`" in await played.run(played.gm, "salon export", format=style)


async def test_a_full_disk_is_explained_and_leaves_nothing(played, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(markdown.Markdown, "entry", refuse)

    assert "No space left" in await played.run(played.gm, "salon export", format="markdown")
    assert not list((played.home / handover.SCRATCH).iterdir())


async def test_what_a_crash_left_is_gone_after_a_restart(party):
    (left := party.home / handover.SCRATCH / "half").mkdir(parents=True)

    await party.restart()

    assert not left.exists()


async def test_long_work_shows_how_far_it_is(monkeypatch):
    monkeypatch.setattr(handover, "BETWEEN_REPORTS", 0.001)
    shown = asyncio.Queue()
    interaction = SimpleNamespace(
        response=SimpleNamespace(is_done=lambda: True), edit_original_response=lambda content, view: shown.put(content)
    )

    async with handover.showing_progress(interaction, "Writing") as progress:
        progress(1, 4)
        assert await shown.get() == "Writing… ▰▰▰▱▱▱▱▱▱▱▱▱ 25%"


@pytest.fixture
def soiree(played, tmp_path, monkeypatch):
    (desk := tmp_path / "desk").mkdir()
    monkeypatch.chdir(desk)
    monkeypatch.setattr(os, "environ", {"SOIREE_HOME": str(played.home)})
    return lambda *words: asyncio.to_thread(CliRunner().invoke, app, ["transcript", *words])


async def test_the_operator_writes_one_while_the_bot_runs(played, soiree, tmp_path):
    assert str(played.channel.id) in (await soiree()).output
    assert (await soiree("1")).output == "salon.html\n"
    await soiree("1", "--player", str(played.kit.id), "-o", "kit.MD")

    assert "customs officer" in (tmp_path / "desk/salon.html").read_text("utf-8")
    own = (tmp_path / "desk/kit.MD").read_text("utf-8")
    assert "> I have the forged coin." in own
    assert "customs officer" not in own


async def test_the_operator_is_told_what_is_wrong_and_loses_no_file(soiree, tmp_path):
    (kept := tmp_path / "desk/notes.md").write_text("Mine.")

    assert "already there" in (await soiree("1", "-o", "notes.md")).output
    assert "no Salon 7" in (await soiree("7")).output
    assert "cannot be written" in (await soiree("1", "-o", "nowhere/a.md")).output
    assert [(path, path.read_text()) for path in kept.parent.iterdir()] == [(kept, "Mine.")]
