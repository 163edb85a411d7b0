"""Backing up and restoring a test's house, as the commands do."""

import asyncio

from bot.enclaves.restored import stand_down
from bot.transfer.backup import restoring
from bot.transfer.backup.keeper import Keeper

from .scene import Clock

NOW = Clock()()


async def back_up(house, passphrase=None, folder=None):
    keeper = Keeper(house.home, folder or house.home / "backups", 7, passphrase=passphrase)
    return (await asyncio.to_thread(keeper.make, "manual", house.clock())).path


def restore_now(home, backup, now=NOW, passphrase=""):
    home.mkdir(exist_ok=True)
    return restoring.restore(home, home / "backups", restoring.Source(backup, passphrase), now, stand_down)


async def restore(*arguments, **options):
    return await asyncio.to_thread(restore_now, *arguments, **options)


def files_of(home):
    """All but locks, and the empty files that reading a database leaves."""
    files = (path for path in home.rglob("*") if path.is_file() and not path.name.endswith((".lock", "-shm")))
    return {path.relative_to(home): content for path in files if (content := path.read_bytes())}


def holds(home, words):
    """Whether the house itself has these words anywhere."""
    copies = ("backups", "replaced")
    return any(words.encode() in content for path, content in files_of(home).items() if path.parts[0] not in copies)
