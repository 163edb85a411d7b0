"""Backups at the terminal, and the one that comes before an upgrade."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import typer

from bot.domain.errors import SoireeError
from bot.storage import journal
from bot.storage.database import Database, open_database
from bot.storage.disk import keep_scratch_in
from bot.storage.swap import DATABASE
from bot.transfer.backup import sealing, shelf
from bot.transfer.backup.keeper import Keeper
from bot.transfer.backup.making import back_up
from bot.transfer.backup.progress import Report
from bot.transfer.backup.workshop import disk_faults

from .settings import Settings, prepare_home


def keeper_of(settings: Settings) -> Keeper:
    passphrase = settings.backup_passphrase.get_secret_value().strip() if settings.backup_passphrase else None
    return Keeper(settings.home, settings.backups, settings.backup_days, settings.backup_daily, passphrase)


def open_house(settings: Settings) -> AbstractAsyncContextManager[Database]:
    """The operator's database, which is backed up before any migration."""
    return open_database(settings.home, lambda: keeper_of(settings).before_upgrade(datetime.now(UTC)))


def make_backup(settings: Settings, to: Path | None, *, encrypt: bool) -> None:
    keeper, now = _begin(settings), datetime.now(UTC)
    if encrypt and not keeper.passphrase:
        keeper = replace(keeper, passphrase=_ask_passphrase(twice=True))
    with _progress() as report:
        if to is None:
            made = keeper.make("manual", now, report)
        else:
            path = shelf.name_for(to, now, "manual", sealed=bool(keeper.passphrase)) if to.is_dir() else to
            made = back_up(settings.home, path.absolute(), now, keeper.passphrase, report)
    typer.echo(f"Saved {made.path} ({made.size / 1e6:,.1f} MB, {'' if keeper.passphrase else 'not '}encrypted).")
    if made.path in (each.path for each in shelf.kept_in(keeper.folder)):
        typer.echo(f"The bot deletes it after {keeper.days} days. To keep a backup, give it a place of its own.")
    else:
        typer.echo("It keeps words that players erase later, until you delete it.")
    for name in made.left_out:
        typer.echo(f"Left out: {name}", err=True)


def list_backups(settings: Settings) -> None:
    kept = sorted((*shelf.backups_of(settings.home, settings.backups), *shelf.kept_in(settings.home / shelf.REPLACED)))
    if not kept:
        raise SoireeError(f"There are no backups in {settings.backups}. Give the path of one: soiree restore FILE")
    for each in kept:
        typer.echo(f"{_moment(each.at)}  {each.occasion:8}  {each.path}")
    typer.echo("Restore one with: soiree restore FILE")


def restore_backup(settings: Settings, path: Path, *, check: bool, yes: bool) -> None:
    from bot.enclaves.restored import stand_down
    from bot.transfer.backup import restoring

    keeper, home = _begin(settings), settings.home
    with disk_faults("Nothing was restored"):
        path = (path if path.exists() or not (keeper.folder / path).exists() else keeper.folder / path).absolute()
        is_sealed = path.is_file() and sealing.is_sealed(path)
        has_record = any((folder / journal.NAME).exists() for folder in (home, keeper.folder, path.parent))
    passphrase = (keeper.passphrase or _ask_passphrase(twice=False)) if is_sealed else ""
    if not (check or yes) and path.exists() and (home / DATABASE).exists():
        typer.confirm(f"Replace the house in {home} with {path.name}? The present one is set aside.", abort=True)
    with _progress() as report:
        source = restoring.Source(path, passphrase, report)
        if check:
            made_at = restoring.check(home, source, datetime.now(UTC)).made_at
        else:
            done = restoring.restore(home, keeper.folder, source, datetime.now(UTC), stand_down)
    if check:
        typer.echo(f"{path.name} is whole, and can be restored. It was made on {_moment(made_at)}.")
        return

    typer.echo(f"Restored the house as of {_moment(done.made_at)}. Erasures applied again: {done.erasures}.")
    if not done.knows_spending:
        typer.echo("There was no database to read, so what was spent since the backup is not counted today.")
        if not has_record:
            typer.echo(
                f"No {journal.NAME} was found. If the old data folder has one, put it beside the backup and restore "
                "again, or words that players erased since are back."
            )
    if done.profiles:
        typer.echo(f"The backup's profiles are in {done.profiles}. Check them, and rename the file profiles.toml.")
    if done.replaced and not done.knows_spending:
        typer.echo(f"What was left of the old house is in {done.replaced}, for {keeper.days} days.")
    elif done.replaced:
        typer.echo(f"For {keeper.days} days this undoes it: soiree restore {shlex.quote(str(done.replaced))}")


def _begin(settings: Settings) -> Keeper:
    os.umask(0o077)
    prepare_home(settings)
    keep_scratch_in(settings.home)
    return keeper_of(settings)


def _ask_passphrase(*, twice: bool) -> str:
    if not sys.stdin.isatty():
        raise SoireeError("This needs a passphrase. Set SOIREE_BACKUP_PASSPHRASE, or run it at a terminal.")
    if passphrase := str(typer.prompt("Passphrase", hide_input=True, confirmation_prompt=twice)).strip():
        return passphrase
    raise SoireeError("A passphrase cannot be blank.")


def _moment(at: datetime) -> str:
    return f"{at.astimezone():%Y-%m-%d %H:%M %Z}"


@contextmanager
def _progress() -> Iterator[Report]:
    """A bar for each step at a terminal, and otherwise a line."""
    from rich.console import Console
    from rich.progress import Progress, TaskID

    console, steps = Console(stderr=True), dict[str, TaskID]()
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:

        def report(step: str, done: int, total: int) -> None:
            if step not in steps:
                steps[step] = bars.add_task(step, total=total or None)
                if not console.is_terminal:
                    typer.echo(f"{step}…", err=True)
            bars.update(steps[step], completed=done)

        yield report
