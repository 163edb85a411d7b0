"""Ending tasks for certain."""

import asyncio
from collections.abc import Iterable
from typing import Any

AGAIN_AFTER = 1


async def cancel_all(tasks: Iterable[asyncio.Task[Any]]) -> None:
    """Until they have ended: Python 3.11's `wait_for`, which the libraries use, can swallow a cancellation."""
    pending = set(tasks)
    while pending:
        for task in pending:
            task.cancel()
        _, pending = await asyncio.wait(pending, timeout=AGAIN_AFTER)
