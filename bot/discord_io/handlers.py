"""The tasks in which discord.py handles events and commands. It does not end them when it closes."""

import asyncio

from bot.scenes.cancelling import cancel_all

GRACE = 2
"""Seconds in which a command that is under way may still be answered."""
_NAMES = ("discord.py: on_", "CommandTree-invoker")


async def wind_up() -> None:
    """Otherwise they would go on with a closed connection and a closed database."""
    others = asyncio.all_tasks() - {asyncio.current_task()}
    if handlers := [task for task in others if task.get_name().startswith(_NAMES)]:
        await asyncio.wait(handlers, timeout=GRACE)
        await cancel_all(handlers)
