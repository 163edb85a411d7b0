"""Whatever goes wrong with an import, the house is as it was."""

import asyncio
import errno
import json
import shutil
from random import Random
from types import SimpleNamespace

import pytest

from bot.characters import arrivals
from bot.discord_io import handlers, handover
from bot.domain.errors import SoireeError
from bot.storage import campaigns, imports, servers
from bot.transfer import importing, unpacking
from bot.transfer.importing import Conflict
from bot.transfer.qtap.writing import Layout
from tests.support.confidences import inform, whisper
from tests.support.model import png
from tests.support.scene import KIT, SERVER, Scene, house_at
from tests.support.staff import end_chapter, quiet_scene, tell_tale
from tests.support.transfer import (
    blob,
    bring,
    census,
    character,
    document,
    load,
    message,
    seat,
    single,
    story,
    stream,
    taken,
    uid,
)


def with_file(path, content="{"):
    isolde = character("Isolde", characterDocumentMountPointId=uid("vault Isolde"))
    return {"characters": [isolde], "documents": [document("Isolde", "a.md", "A"), document("Isolde", path, content)]}


def with_seats(count):
    return {"chats": [{"id": "c", "participants": [seat(str(n)) for n in range(count)], "messages": []}]}


PICTURED = story() | {"blobs": [blob("Isolde", "a.png", png())]}
REFUSED = {
    "empty": (b"", "cut short"),
    "cut short": (single(story())[:-40], "cut short"),
    "cut within a line": (stream(story())[:-60], "cut short at line"),
    "cut between lines": (b"\n".join(stream(story(), counts={"messages": 4}).split(b"\n")[:7]), "cut short"),
    "cut within a picture": (b"\n".join(stream(PICTURED).split(b"\n")[:7]), "cut short"),
    "a changed picture": (single(PICTURED).replace(b"iVBOR", b"iVBOS"), "damaged"),
    "two files in one": (single(story()) * 2, "damaged"),
    "a picture": (png(), "damaged"),
    "a zip": (b"PK\3\4", "Unzip"),
    "other JSON": (b'{"name": "Isolde"}', "not a Quilltap export"),
    "a newer Quilltap": (single(story(), version="2.0"), "newer version of Quilltap"),
    "a newer stream": (stream(story()).replace(b'"version": 1,', b'"version": 2,'), "newer version of Quilltap"),
    "a newer Soirée": (stream(story(), appVersion="9.0.0-soiree.2"), "newer version of Soirée"),
    "nothing of use": (single({"tags": [{"name": "x"}]}), "no characters and no scenes"),
    "up and out": (single(with_file("Core/../../../x.md")), "leads out"),
    "up and out on Windows": (stream(with_file("..\\x.md")), "leads out"),
    "from the root": (single(with_file("/x.md")), "leads out"),
    "on a drive": (single(with_file("C:x.md")), "leads out"),
    "through a file": (single(with_file("a.md/b.md")), "cannot be made"),
    "a broken vault": (single(with_file("properties.json")), "vault of Isolde.*properties.json"),
    "too deep": (single(story()).replace(b"null", b"[" * 200 + b"]" * 200), "100 levels"),
    "too deep a line": (stream(story()).replace(b"null", b"[" * 200 + b"]" * 200), "100 levels"),
    "too much lore": (single(with_file("lorebook.json", json.dumps({"entries": [{}] * 20_001}))), "20,000"),
    "too many seats": (single(with_seats(26)), "25 seats"),
    "too long a line": (single(story(message(1, "Wren", "x" * 100_001))), "100000 characters"),
    "a wrong field": (single(story(message(1, "Wren", "x", createdAt="soon"))), "one message, `createdAt`"),
}


@pytest.mark.parametrize("case", REFUSED)
async def test_a_bad_file_is_refused_with_its_cause(house, case):
    content, cause = REFUSED[case]
    before = await census(house)
    with pytest.raises(SoireeError, match=f"`story.qtap`: .*{cause}"):
        await bring(house, content)
    assert await census(house) == before


async def test_a_file_over_the_limit_is_not_read(house, monkeypatch):
    monkeypatch.setattr(importing, "MAX_FILE", 1 << 20)
    with pytest.raises(SoireeError, match="limit of 1 MB"):
        await bring(house, bytes(2 << 20))


async def test_our_own_stream_is_known_to_be_cut_wherever_it_is(house):
    lines = (await taken(await quiet_scene(house, "Ansel"))).splitlines(keepends=True)
    for kept in range(1, len(lines)):
        with pytest.raises(SoireeError, match="cut short"):
            await bring(house, b"".join(lines[:kept]), conflict=Conflict.SKIP)


def long_story():
    return stream(story(*(message(n // 9, "Wren", f"Line {n}. " * 30) for n in range(900))))


@pytest.mark.parametrize("where", ["beforehand", "in a vault", "in the database"])
async def test_a_full_disk(house, monkeypatch, where):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = await census(house)
    if where == "beforehand":
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    elif where == "in a vault":
        monkeypatch.setattr("os.fsync", refuse)
    else:
        [(pages,)] = await house.db.rows("PRAGMA page_count")
        await house.db.maintain(lambda connection: connection.execute(f"PRAGMA max_page_count = {pages + 60}").close())
    with pytest.raises(SoireeError, match="disk is too full"):
        await bring(house, long_story())
    assert await census(house) == before


async def test_live_scenes_go_on_and_see_nothing_of_an_import_under_way(house, monkeypatch):
    scene, half_way, go_on = await Scene.open(house, "Ansel"), asyncio.Event(), asyncio.Event()
    run = unpacking.unpack

    async def slowly(*arguments):
        await run(*arguments)
        half_way.set()
        await go_on.wait()

    monkeypatch.setattr(unpacking, "unpack", slowly)
    arrival = asyncio.create_task(bring(house, long_story()))
    await half_way.wait()
    await scene.say(KIT, "Anyone there?")

    assert scene.speakers == ["Ansel"]
    assert "Isolde" not in [each.name for each in (await house.cast.survey(SERVER))[0]]
    assert len(await campaigns.of_server(house.db, SERVER)) == 1
    assert not await imports.shelved(house.db, SERVER)
    assert list(await servers.known(house.db)) == [SERVER]
    go_on.set()
    assert (await arrival).lines == 900


async def killed(*_):
    raise SystemError


async def test_a_crash_before_the_commit_leaves_nothing(tmp_path, monkeypatch):
    async with house_at(tmp_path) as house:
        exported = await a_story_of_our_own(house)
        before = await census(house)
        with monkeypatch.context() as patch, pytest.raises(SystemError):
            patch.setattr(imports, "publish", killed)
            patch.setattr(arrivals, "settle", killed)
            await bring(house, exported, conflict=Conflict.DUPLICATE)
        assert await census(house) != before
    async with house_at(tmp_path) as house:
        assert await census(house) == before


async def test_a_crash_after_the_commit_loses_nothing(tmp_path, monkeypatch):
    async with house_at(tmp_path) as house:
        await (await Scene.open(house)).character("Isolde", description="Old.")
        with monkeypatch.context() as patch, pytest.raises(SystemError):
            patch.setattr(arrivals, "move_in", killed)
            await bring(house, single(story()), conflict=Conflict.OVERWRITE)
    async with house_at(tmp_path) as house:
        [waiting] = await imports.shelved(house.db, SERVER)
        scene = await load(house, waiting.salon_id, 101)
        assert "Isolde keeps a lighthouse" in (await scene.nudge("Isolde")).text
        assert not list(house.cast.vaults.rglob(f"{arrivals.WORKSHOP}*"))


async def test_a_story_joins_a_campaign_in_short_steps_that_a_crash_does_not_lose(tmp_path, monkeypatch):
    async def homes(house):
        sql = "SELECT campaign_id FROM memories UNION SELECT campaign_id FROM lines_to_index"
        return {row[0] for row in await house.db.rows(sql)}

    monkeypatch.setattr(imports, "AT_ONCE", 2)
    data = story() | {"memories": [{"characterId": uid("Isolde"), "content": n, "chatId": "c"} for n in "abcde"]}
    async with house_at(tmp_path) as house:
        campaign = (await (await Scene.open(house)).salon()).campaign
        with monkeypatch.context() as patch, pytest.raises(SystemError):
            patch.setattr(imports, "finish", killed)
            await bring(house, single(data), campaign=campaign)
        assert await homes(house) - {campaign.id}, "the commit has not moved them"
    async with house_at(tmp_path) as house:
        assert await homes(house) == {campaign.id}
        assert len(await house.db.rows("SELECT 1 FROM campaigns UNION ALL SELECT 1 FROM imports")) == 1
        assert not await house.db.rows("PRAGMA foreign_key_check")


async def test_a_shutdown_takes_an_import_back_before_the_database_closes(party, monkeypatch):
    house, half_way = party.house, asyncio.Event()
    await house.cast.survey(party.guild.id)

    async def for_ever(*_):
        half_way.set()
        await asyncio.Event().wait()

    monkeypatch.setattr(imports, "publish", for_ever)
    monkeypatch.setattr(handlers, "GRACE", 0)
    asking = asyncio.create_task(party.gm.slash(party.channel, "salon import", file=("a.qtap", single(story()))))
    await half_way.wait()
    await handlers.wind_up()
    await asking

    assert not await house.db.rows("SELECT 1 FROM lines UNION SELECT 1 FROM imports UNION SELECT 1 FROM campaigns")
    assert not [*(house.home / handover.SCRATCH).iterdir(), *house.cast.vaults.rglob(f"{arrivals.WORKSHOP}*")]


async def a_story_of_our_own(house, layout=Layout.NDJSON):
    house.model.staff = tell_tale
    scene = await quiet_scene(house, "Ansel")
    await whisper(scene, KIT, "Ansel", "A #secret.")
    await end_chapter(scene)
    await inform(scene, "Ansel", "It is late.")
    return await taken(scene, layout)


ODD = [
    None,
    True,
    -1,
    0,
    3,
    2**63,
    1e308,
    "",
    " ",
    "1",
    "../x",
    "\0",
    "\ud83d",
    "x" * 300,
    [],
    [None],
    ["1"],
    {},
    {"a": 1},
]


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from places(value[key])


def mutated(content, chance):
    if chance.random() < 0.2:
        at = chance.randrange(len(content))
        return content[:at] + chance.randbytes(chance.randrange(3)) + content[at + chance.randrange(3) :]
    entries = [json.loads(line) for line in content.splitlines()]
    found = list(places(entries))
    for holder, key in chance.sample(found, 3):
        other, other_key = chance.choice(found)
        holder[key] = json.loads(json.dumps(chance.choice([*ODD, other[other_key]])))
    return "\n".join(map(json.dumps, entries)).encode()


@pytest.mark.parametrize("seed", range(4))
async def test_a_mangled_file_is_refused_or_can_be_played(house, seed, rounds=15):
    chance = Random(seed)
    layout = list(Layout)[seed % 2]
    sound = await a_story_of_our_own(house, layout) if seed % 4 < 2 else (stream, single)[seed % 2](PICTURED)
    for channel_id in range(1000, 1000 + rounds):
        await house.workers.idle()
        before = await census(house)
        try:
            outcome = await bring(house, mutated(sound, chance), conflict=Conflict.OVERWRITE)
        except SoireeError:
            assert await census(house) == before
            continue
        assert not await house.db.rows("PRAGMA foreign_key_check")
        for salon_id in outcome.salon_ids:
            scene = await load(house, salon_id, channel_id, age_restricted=True)
            await scene.say(KIT, "Ansel? Isolde?")
            assert await taken(scene)
