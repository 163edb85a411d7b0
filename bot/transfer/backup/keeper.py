"""The backups that the house makes by itself."""

import asyncio
import logging
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from bot.domain.errors import SoireeError
from bot.storage import snapshots
from bot.storage.journal import Journal
from bot.storage.swap import DATABASE

from . import shelf
from .making import Made, back_up
from .progress import Report, unwatched
from .shelf import Occasion
from .workshop import Busy, alone, disk_faults

log = logging.getLogger(__name__)

FRESH_FOR = timedelta(hours=12)
"""The night's chores are also done after each start, which must not fill the disk."""
ROTATED_EVERY = timedelta(hours=1)


@dataclass(frozen=True)
class Keeper:
    home: Path
    folder: Path
    days: int
    daily: bool = True
    passphrase: str | None = field(default=None, repr=False)

    def make(self, occasion: Occasion, now: datetime, report: Report = unwatched) -> Made:
        with disk_faults("No backup was made"):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            Journal(self.home, self.folder).note()
        to = shelf.name_for(self.folder, now, occasion, sealed=bool(self.passphrase))
        return back_up(self.home, to, now, self.passphrase, report)

    def before_upgrade(self, now: datetime) -> None:
        """An upgrade that fails is tried at every start, so its backups replace each other."""
        log.info("Backing up before the database is upgraded.")
        try:
            made = self.make("upgrade", now)
        except SoireeError as error:
            raise SoireeError(f"The database is not upgraded without a backup. {error}") from None
        _log(made)
        recent = [each for each in shelf.kept_in(self.folder) if now - each.at < FRESH_FOR]
        # The first stays, since it alone is from before all of the migrations.
        for each in [each for each in recent if each.occasion == "upgrade"][1:]:
            if each.path != made.path:
                each.path.unlink()

    async def each_night(self, now: datetime) -> None:
        await self._tend(now, FRESH_FOR)

    async def each_hour(self, now: datetime) -> None:
        """The last backup cannot expire before there is another, so that one is not left for the night."""
        await self._tend(now, self._keep)

    @property
    def _keep(self) -> timedelta:
        return timedelta(days=self.days) - ROTATED_EVERY

    async def _tend(self, now: datetime, fresh_for: timedelta) -> None:
        stopping = threading.Event()

        def report(step: str, done: int, total: int) -> None:
            if stopping.is_set():
                raise SoireeError("The bot is stopping.")

        for chore in (partial(self._renew, now, fresh_for, report), partial(self._rotate, now)):
            try:
                await asyncio.to_thread(chore)
            except SoireeError as error:
                log.error("%s", error)
            except asyncio.CancelledError:
                stopping.set()
                raise

    def _renew(self, now: datetime, fresh_for: timedelta, report: Report) -> None:
        ages = (now - each.at for each in shelf.kept_in(self.folder) if each.occasion == "daily")
        if self.daily and not any(timedelta(0) <= age < fresh_for for age in ages):
            _log(self.make("daily", now, report))

    def _rotate(self, now: datetime) -> None:
        """While the daily backup fails, the last good one stays."""
        # A new house may stand in the place of a lost one, whose backups are all that is left of it.
        if snapshots.is_unplayed(self.home / DATABASE):
            return
        with suppress(Busy), disk_faults("Old backups were not deleted"), alone(self.home):
            shelf.rotate(self.home, self.folder, now, self._keep, spare_newest=self.daily)


def _log(made: Made) -> None:
    log.info("Backed up to %s (%.1f MB).", made.path, made.size / 1e6)
    if made.left_out:
        log.warning("%d files are not in the backup. `soiree backup` names them.", len(made.left_out))
