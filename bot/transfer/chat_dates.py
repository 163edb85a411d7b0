"""The ways in which SillyTavern has written a date over the years."""

import re
from contextlib import suppress
from datetime import UTC, datetime

_NUMBER = re.compile(r"\d{9,13}(\.\d+)?")
_SECONDS_BELOW = 1e11
_SPELLINGS = ("%B%d,%Y %I:%M%p", "%Y-%m-%d@%Hh%Mm%Ss")
_MILLISECONDS = re.compile(r"(?<=s)\d{1,3}ms$")


def moment_of(value: object) -> datetime | None:
    """One without a zone is taken to be in UTC. None if it cannot be read."""
    text = str(value).strip() if isinstance(value, str | int | float) else ""
    moment = _read(text)
    if moment is None or not 1970 < moment.year < 9000:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _read(text: str) -> datetime | None:
    if _NUMBER.fullmatch(text):
        return datetime.fromtimestamp(number if (number := float(text)) < _SECONDS_BELOW else number / 1000, UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(text.upper())
    # Spaces come and go between versions. Only one between digits matters.
    tight = _MILLISECONDS.sub("", re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", text))
    for spelling in _SPELLINGS:
        with suppress(ValueError):
            return datetime.strptime(tight, spelling).replace(tzinfo=UTC)
    return None
