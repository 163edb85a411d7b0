"""A file that a verb writes: it appears whole or not at all, and takes no other's place."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.domain.errors import SoireeError
from bot.transfer.progress import Progress

from .progress import progress_bar


async def write_whole(output: Path, name: str, draft: Callable[[Path, Progress], Awaitable[Path]]) -> Path:
    """`name` is the file's if `output` is a folder. `draft` makes it in the folder that it is given."""
    try:
        target = await asyncio.to_thread(_free_path, output, name)
        with TemporaryDirectory(prefix=".", dir=target.parent) as folder, progress_bar("Writing") as progress:
            path = await draft(Path(folder), progress)
            path.chmod(0o600)
            return path.rename(target)
    except OSError as error:
        raise SoireeError(f"{output} cannot be written ({error.strerror}). Give another --output.") from None


def _free_path(output: Path, name: str) -> Path:
    target = output / name if output.is_dir() else output
    if target.exists():
        raise SoireeError(f"{target} is already there. Move it, or give another --output.")
    return target
