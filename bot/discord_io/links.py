"""Messages as people point to them."""

import re

from bot.domain.errors import SoireeError


def message_id(typed: str | None) -> int | None:
    """From a message's link, or its id."""
    if typed is None:
        return None
    if found := re.search(r"(?<![0-9])([0-9]{1,19})/?>?\s*$", typed):
        return min(int(found[1]), 2**63 - 1)
    raise SoireeError("That is not a message's link. Press and hold the message, then choose Copy Message Link.")
