"""Which custom tools someone has. The nearest of each name wins."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from bot.characters.tool_format import read_tool
from bot.domain.character import Sheet
from bot.domain.custom_tool import MOST_TOOLS, CustomTool
from bot.domain.line import Viewer
from bot.domain.salon import Salon
from bot.domain.state import GameState
from bot.storage import shared_tools, state

from ..house import House
from .judging import Run


@lru_cache(maxsize=256)
def _read(definition: str) -> CustomTool:
    return read_tool(definition.encode())


async def of_campaign(house: House, salon: Salon) -> list[CustomTool]:
    if not salon.pending.custom_tools:
        return []
    return [_read(each) for each in (await shared_tools.of_campaign(house.db, salon.campaign.id)).values()]


def _lent(salon: Salon, sheets: Mapping[int, Sheet]) -> list[CustomTool]:
    """Those in the vaults of all who are present. A character that disables a tool does so for itself alone."""
    kits = (sheets[seat.character.id].kit for seat in salon.present if seat.character.id in sheets)
    return [tool for kit in kits for tool in kit.tools.values() if not tool.disabled]


def _nearest(tools: Iterable[CustomTool], run: Run) -> list[CustomTool]:
    claimed: dict[str, CustomTool] = {}
    for tool in tools:
        if run.holds(tool.available_when) and not (tool.withheld_when and run.holds(tool.withheld_when)):
            claimed.setdefault(tool.name, tool)
    return [tool for tool in claimed.values() if not tool.disabled][:MOST_TOOLS]


async def of_character(
    house: House, salon: Salon, character_id: int, sheets: Mapping[int, Sheet]
) -> Sequence[CustomTool]:
    """Where there are none, it reads nothing."""
    kit = sheets[character_id].kit
    tools = [*kit.tools.values(), *_lent(salon, sheets), *await of_campaign(house, salon)]
    if not tools:
        return ()
    gated = any(tool.available_when or tool.withheld_when for tool in tools)
    viewers = [Viewer(character_id=character_id)]
    known = await state.known_to(house.db, salon, viewers, character_id) if gated else GameState()
    return _nearest(tools, Run(known, kit.facts))


async def of_people(house: House, salon: Salon, sheets: Mapping[int, Sheet]) -> list[CustomTool]:
    """They have no facts for a tool to test."""
    return _nearest([*await of_campaign(house, salon), *_lent(salon, sheets)], Run(GameState(), {}))
