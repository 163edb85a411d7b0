"""Whose wardrobe a command means, and what its options suggest."""

from collections.abc import Iterable

from discord.app_commands import Choice

from bot.domain.base import name_key
from bot.domain.character import Character
from bot.domain.closet import Closet
from bot.domain.confidence import Party
from bot.domain.figure import Figure
from bot.domain.wardrobe import Item, Slot
from bot.scenes import roles, seating
from bot.scenes.roles import Role
from bot.scenes.wardrobe import changing, keeping

from .. import confiding, controls, suggestions
from ..answers import Interaction
from ..visits import Visit

CAMPAIGN = "(campaign)"
"""As an owner: the wardrobe that this Salon's campaign shares."""


def runs_here(visit: Visit) -> bool:
    return visit.here is not None and roles.runs(visit.person, visit.server, visit.here.campaign)


async def owner(interaction: Interaction, name: str) -> keeping.Owner:
    visit = Visit.of(interaction)
    if name_key(name) != CAMPAIGN:
        return keeping.Own(visit.house, await visit.character(name))
    roles.check(Role.CAMPAIGN_GM, visit.person, visit.server, visit.here)
    return keeping.Shared(visit.house, visit.salon)


async def lent(interaction: Interaction) -> tuple[Item, ...]:
    """The shared wardrobe, from which any outfit may take pieces. Only the campaign's GMs may read it."""
    visit = Visit.of(interaction)
    return (await keeping.Shared(visit.house, visit.salon).read()).items if runs_here(visit) else ()


async def with_lent(interaction: Interaction, found: keeping.Owner) -> Closet:
    return Closet((await found.read()).items, await lent(interaction))


async def seated(interaction: Interaction, name: str) -> Character:
    visit = Visit.of(interaction)
    return (await seating.seated(visit.house, visit.salon, name)).character


async def figure(interaction: Interaction, name: str) -> Figure:
    visit = Visit.of(interaction)
    return await changing.figure(visit.house, visit.salon, await seated(interaction, name))


def _several(names: Iterable[str], typed: str) -> list[Choice[str]]:
    return confiding.names([Party(name=name) for name in names], typed)


@suggestions.guarded
async def owners(interaction: Interaction, typed: str) -> list[Choice[str]]:
    shared = suggestions.matching([CAMPAIGN] * runs_here(Visit.of(interaction)), typed)
    return [*shared, *await suggestions.cast(interaction, typed)][: controls.MAX_OPTIONS]


@suggestions.guarded
async def slots(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return _several(Slot, typed)


@suggestions.guarded
async def items(interaction: Interaction, typed: str) -> list[Choice[str]]:
    closet = await keeping.closet(await owner(interaction, interaction.namespace.owner or ""))
    return suggestions.matching((item.title for item in closet.items), typed)


@suggestions.guarded
async def pieces(interaction: Interaction, typed: str) -> list[Choice[str]]:
    closet = await with_lent(interaction, await owner(interaction, interaction.namespace.owner or ""))
    return _several((item.title for item in closet.wearable), typed)


@suggestions.guarded
async def spare(interaction: Interaction, typed: str) -> list[Choice[str]]:
    found = await figure(interaction, interaction.namespace.character or "")
    attire = found.attire
    return _several((item.title for item in found.closet.wearable if item not in attire), typed)


@suggestions.guarded
async def worn(interaction: Interaction, typed: str) -> list[Choice[str]]:
    found = await figure(interaction, interaction.namespace.character or "")
    return _several((item.title for item in reversed(found.attire)), typed)
