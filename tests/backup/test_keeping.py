"""What goes into a backup, when the house makes one, and when it goes."""

import asyncio
import shutil
import sqlite3
import tomllib
import zipfile
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli import chores
from bot.cli.main import app
from bot.cli.safekeeping import open_house
from bot.cli.settings import Settings
from bot.domain.errors import SoireeError
from bot.resources import STARTER_CAST
from bot.scenes import housekeeping
from bot.storage import migrate, snapshots, vitals
from bot.transfer.backup import shelf
from bot.transfer.backup.keeper import Keeper
from bot.transfer.backup.making import back_up
from tests.support.backups import NOW, files_of, holds, restore, restore_now
from tests.support.scene import Scene, house_at

KEY = "sk-zqxjkv"
PROFILES = f"""[local]  # was {KEY}
model = "openai/llama"
api_base = "https://me:{KEY}@example.org/{KEY}?key={KEY}"
api_key_env = "MY_KEY"
temperature = 0.7
"""


@pytest.fixture
def soiree(home, monkeypatch):
    monkeypatch.chdir(home.parent)
    monkeypatch.setattr("os.umask", lambda mask: 0)
    environment = {"SOIREE_HOME": str(home), "SOIREE_BACKUP_PASSPHRASE": None}
    return lambda *words, answer=None, **more: CliRunner().invoke(app, map(str, words), answer, environment | more)


@pytest.fixture
def first_release(tmp_path):
    """A data folder as migrations 001 to 011 left it."""
    with closing(sqlite3.connect(tmp_path / "soiree.db")) as connection:
        connection.executescript(";".join(migrate.MIGRATIONS[:11]))
        triggers = dict(connection.execute("SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'"))
        del triggers["list_words"]
        rows = (Path(__file__).parent / "version_11.sql").read_text("utf-8")
        drops = (f"DROP TRIGGER {name}" for name in triggers)
        connection.executescript(";".join((*drops, rows, *triggers.values(), "PRAGMA user_version = 11")))
    shutil.copytree(STARTER_CAST, tmp_path / "vaults/1")
    return tmp_path


def rows_of(home, columns=None):
    """By table, in the given columns or in all."""
    with snapshots.read_only(home / "soiree.db") as connection:
        names = """SELECT t.name, group_concat('"' || c.name || '"') FROM sqlite_schema t, pragma_table_info(t.name) c
            WHERE t.type = 'table' AND t.name NOT LIKE '%_words%' AND t.name != 'sqlite_sequence' GROUP BY 1"""
        columns = columns or dict(connection.execute(names))
        return columns, {name: set(connection.execute(f"SELECT {of} FROM {name}")) for name, of in columns.items()}


def test_no_key_is_in_a_backup(home, tmp_path):
    for path in (home / ".env", home / "vaults/1/Mira/.env"):
        path.write_text(f"MY_KEY={KEY}")
    (home / "vaults/1/Mira/notes.md").symlink_to(home / ".env")
    (home / "vaults/1/Mira/up").symlink_to(home)
    (home / "profiles.toml").write_text(PROFILES)

    made = back_up(home, tmp_path / "backup.zip", NOW)

    with zipfile.ZipFile(made.path) as archive:
        assert not any(KEY.encode() in archive.read(name) for name in archive.namelist())
    assert len(made.left_out) == 2 and made.path.stat().st_mode & 0o077 == 0
    spare = restore_now(tmp_path / "new", made.path).profiles
    assert tomllib.loads(spare.read_text()) == {"local": tomllib.loads(PROFILES)["local"] | {"api_base": ""}}
    assert not (tmp_path / "new/profiles.toml").exists()
    assert restore_now(home, made.path).profiles is None and (home / "profiles.toml").read_text() == PROFILES


def test_vaults_that_change_meanwhile_are_read_again(home, tmp_path):
    def report(step, done, total):
        if done and not (home / "vaults/1/Pip/new.md").exists():
            (home / "vaults/1/Pip/new.md").write_text("New.")

    with zipfile.ZipFile(back_up(home, tmp_path / "backup.zip", NOW, report=report).path) as archive:
        assert archive.read("vaults/1/Pip/new.md") == b"New."


async def test_a_backup_is_made_each_night_and_kept_for_its_days(house, tmp_path):
    await Scene.open(house)
    keeper = Keeper(house.home, tmp_path / "backups", days=3)
    (aside := shelf.free_name(house.home / shelf.REPLACED, NOW, "replaced")).mkdir(parents=True)
    for day in range(5):
        await keeper.each_night(NOW + timedelta(days=day))
        await keeper.each_night(NOW + timedelta(days=day, hours=1))
        (keeper.folder / "soiree-mine.zip").touch()

    assert [(each.at - NOW).days for each in shelf.kept_in(keeper.folder)] == [2, 3, 4]
    assert (keeper.folder / "soiree-mine.zip").exists() and not aside.exists()


def test_the_last_good_backup_stays_while_no_other_can_be_made(home, backup, caplog):
    (home / "soiree.db").write_bytes(b"?" * 9000)
    keeper = Keeper(home, backup.parent, days=1)
    asyncio.run(keeper.each_night(NOW + timedelta(days=9)))
    asyncio.run(keeper.each_hour(NOW + timedelta(days=9)))

    assert "is damaged" in caplog.text and [each.path for each in shelf.kept_in(keeper.folder)] == [backup]


async def test_the_first_releases_database_opens_whole_after_a_backup(first_release, tmp_path):
    columns, before = rows_of(first_release)
    assert all(before[table] for table in ("lines", "memories", "chapters", "informs", "passages", "ledger"))

    async with open_house(Settings(home=first_release)) as db:
        assert await vitals.faults(db) == []
    assert rows_of(first_release, columns)[1] == before

    if len(migrate.MIGRATIONS) > 11:
        [kept] = shelf.kept_in(first_release / "backups")
        assert kept.occasion == "upgrade"
        await restore(first_release, kept.path)
    async with house_at(first_release) as house:
        prompt = (await Scene(house, 1).nudge("Odile")).text
        assert "under the mat" in prompt and "You are cold" in prompt


async def test_no_migration_goes_ahead_without_its_backup(first_release, monkeypatch):
    monkeypatch.setattr(migrate, "MIGRATIONS", [*migrate.MIGRATIONS, "DELETE FROM cues"])
    (first_release / "backups").write_text("In the way.")

    with pytest.raises(SoireeError, match="not upgraded without a backup"):
        async with open_house(Settings(home=first_release)):
            pass
    with snapshots.read_only(first_release / "soiree.db") as connection:
        assert snapshots.version_of(connection) == 11


def test_the_commands(soiree, home, backup, tmp_path):
    assert "deletes it after 7 days" in soiree("backup").stdout
    assert soiree("restore").stdout.count("manual") == 4
    assert "is whole" in soiree("restore", backup, "--check").stdout
    assert soiree("restore", backup, answer="n\n").exit_code == 1 and holds(home, "Late words.")

    assert "this undoes it" in soiree("restore", backup.name, answer="y\n").stdout and not holds(home, "Late words.")

    assert "SOIREE_BACKUP_PASSPHRASE" in soiree("backup", "mine", "--encrypt").stderr
    assert "MB, encrypted" in soiree("backup", "mine", SOIREE_BACKUP_PASSPHRASE="tea").stdout
    assert "there already" in soiree("backup", "mine").stderr
    assert "needs a passphrase" in soiree("restore", "mine").stderr
    moved = soiree("restore", "mine", SOIREE_BACKUP_PASSPHRASE="tea", SOIREE_HOME=str(tmp_path / "new"))
    assert "No erasures.jsonl" in moved.stdout and holds(tmp_path / "new", "Early words.")
    assert "undoes" not in moved.stdout and shelf.kept_in(tmp_path / "new" / shelf.REPLACED) == []


async def test_the_nights_chores_end_with_a_backup(house, monkeypatch):
    begun = asyncio.Event()

    async def forget(house):
        begun.set()

    monkeypatch.setattr(chores, "AFTER_START", timedelta(0))
    monkeypatch.setattr(housekeeping, "each_night", forget)
    with chores.on_schedule(house, keeper := Keeper(house.home, house.home / "backups", days=7)):
        await begun.wait()
        await house.workers.idle()

    assert [each.occasion for each in shelf.kept_in(keeper.folder)] == ["daily"]


@pytest.mark.parametrize("step", ["Packing the vaults", "Copying the database", "Checking the database", "Encrypting"])
def test_a_backup_that_is_stopped_leaves_nothing(home, backup, monkeypatch, step):
    def report(now_at, done, total):
        if now_at == step and (done or not total):
            raise KeyboardInterrupt

    monkeypatch.setattr(snapshots, "STEPS_BETWEEN_REPORTS", 100)
    before = files_of(home)
    with pytest.raises(KeyboardInterrupt):
        back_up(home, backup.with_name("new"), NOW, "tea", report)
    assert files_of(home) == before
