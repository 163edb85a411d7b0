"""Subcommands that live in another cog than their root."""

from typing import Any
from weakref import WeakKeyDictionary

from discord import app_commands
from discord.ext import commands

Subcommand = app_commands.Command[Any, ..., None]

_waiting: WeakKeyDictionary[Any, list[tuple[str, Subcommand]]] = WeakKeyDictionary()


def extend(bot: commands.Bot, root: str, *further: Subcommand) -> None:
    _waiting.setdefault(bot, []).extend((root, command) for command in further)


def complete(bot: commands.Bot | commands.AutoShardedBot) -> None:
    """Once all cogs are loaded, so that their order does not matter."""
    for root, command in _waiting.pop(bot, []):
        group = bot.tree.get_command(root)
        assert isinstance(group, app_commands.Group), f"/{root} has no subcommands"
        group.add_command(command)
