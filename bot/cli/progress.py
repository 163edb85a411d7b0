"""A progress bar, at a terminal only."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.transfer.progress import Progress


@contextmanager
def progress_bar(doing: str) -> Iterator[Progress]:
    from rich import console, progress

    screen = console.Console(stderr=True)
    with progress.Progress(console=screen, transient=True, disable=not screen.is_terminal) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
