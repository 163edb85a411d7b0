"""Putting a restored house in the place of the present one. One rename decides it, and the rest can be done again."""

import shutil
from pathlib import Path

from bot.domain.errors import SoireeError

from .disk import flush

DATABASE, VAULTS = "soiree.db", "vaults"
_READY = ".restored"
_ASIDE = "aside"
_MOVED_TOGETHER = {VAULTS: (VAULTS,), DATABASE: (DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm")}


def commit(home: Path, staged: Path, aside: Path) -> None:
    """From here on the staged house is the house. The present one goes to `aside`, which is inside `home` too."""
    (staged / _ASIDE).write_text(aside.relative_to(home).as_posix(), "utf-8")
    for path in (*staged.rglob("*"), staged):
        if not path.is_symlink():
            flush(path)
    aside.mkdir(parents=True, exist_ok=True)
    staged.rename(home / _READY)
    flush(home)
    finish(home)


def need_house(home: Path) -> None:
    """For whoever reads the house without its lock."""
    if (home / _READY).exists():
        raise SoireeError("A restore is half done. Start Soirée, which finishes it.")
    if not (home / DATABASE).is_file():
        raise SoireeError(f"There is no database in {home}. Check SOIREE_HOME, or start the bot once.")


def finish(home: Path) -> None:
    """For whoever takes the data folder's lock, before anything else."""
    if not (ready := home / _READY).exists():
        return
    try:
        for name, old in _MOVED_TOGETHER.items():
            if (ready / name).exists():
                aside = home / (ready / _ASIDE).read_text("utf-8")
                aside.mkdir(parents=True, exist_ok=True)
                for each in old:
                    if (home / each).exists():
                        (home / each).rename(aside / each)
                flush(aside)
                (ready / name).rename(home / name)
        flush(home)
        shutil.rmtree(ready)
    except OSError as error:
        raise SoireeError(
            f"A restore is half done, and {error.filename} cannot be moved ({error.strerror}). Nothing is lost: "
            "mend that and start Soirée, which finishes the restore."
        ) from None
