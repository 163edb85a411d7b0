"""The options of `soiree backup` and `soiree restore`. All that is slow to import waits until they run."""

from pathlib import Path
from typing import Annotated

import typer

from .errors import plain_errors


def backup(
    to: Annotated[
        Path | None, typer.Argument(help="A file or folder.", show_default="the folder of backups, where it expires")
    ] = None,
    encrypt: Annotated[
        bool, typer.Option("--encrypt", help="Ask for a passphrase, unless SOIREE_BACKUP_PASSPHRASE has one.")
    ] = False,
) -> None:
    """Save the database and the vaults in one file, without keys. The bot may be running."""
    from .safekeeping import make_backup
    from .settings import load_settings

    with plain_errors():
        make_backup(load_settings(), to, encrypt=encrypt)


def restore(
    backup: Annotated[
        Path | None, typer.Argument(help="A backup, or a folder that a restore set aside.", show_default="list them")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Only check the backup. The bot may be running.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Replace the house without being asked.")] = False,
) -> None:
    """Put the house back as a backup has it. Stop the bot first."""
    from .safekeeping import list_backups, restore_backup
    from .settings import load_settings

    with plain_errors():
        if backup is None:
            list_backups(load_settings())
        else:
            restore_backup(load_settings(), backup, check=check, yes=yes)
