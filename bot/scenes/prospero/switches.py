"""Which tools a Salon's cast may have."""

import json
from collections.abc import Mapping

from bot.domain.base import name_key
from bot.domain.character import MAX_NAME
from bot.domain.errors import SoireeError
from bot.domain.salon import Salon
from bot.storage import salons

from ..host import plain
from ..house import House
from ..speaking.tools import TOOLS
from ..speaking.tools.bench import Spec


def named(typed: str) -> Spec:
    if spec := TOOLS.get(name_key(typed).replace(" ", "_").replace("-", "_")):
        return spec
    raise SoireeError(f"There is no tool “{plain(typed[:MAX_NAME])}”. There are: `{'`, `'.join(TOOLS)}`.")


async def switch(house: House, salon: Salon, changes: Mapping[str, bool | None]) -> Salon:
    """None gives a tool its default back. It holds from the next turn."""
    async with house.db.transaction() as tx:
        decided = {**(await salons.get(tx, salon.id)).tool_switches, **changes}
        kept = {name: is_on for name, is_on in decided.items() if is_on is not None}
        await salons.change(tx, salon.id, tool_switches=json.dumps(kept))
        return await salons.get(tx, salon.id)
