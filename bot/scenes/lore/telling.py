"""The lore of one turn."""

from bot.prompting.brief import Brief

from ..house import House


async def with_lore(house: House, brief: Brief) -> Brief:
    return brief
