"""The guard against showing in a picture what was only whispered."""

from collections.abc import Sequence

from bot.domain.deeds import Deed
from bot.domain.painting import Depiction
from bot.prompting.brief import Brief

from ..house import House
from . import covers
from .voice import Draft


async def discreet(house: House, brief: Brief, draft: Draft, deeds: Sequence[Deed]) -> tuple[Deed, ...]:
    """Once the reply is whole, since it may whisper after it has asked. Only the picture is lost, and not the line."""

    async def checked(deed: Deed) -> Deed:
        if isinstance(deed, Depiction) and await covers.check(house, brief, draft._replace(text=deed.subject)):
            return Depiction(subject="", indiscreet=True)
        return deed

    return tuple([await checked(deed) for deed in deeds])
