"""How a long transfer says how far it is."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Takes what is done and the total, in any unit. It returns at once, and may be called from a thread."""


def quiet(done: int, total: int) -> None:
    """For a transfer that nobody watches."""
