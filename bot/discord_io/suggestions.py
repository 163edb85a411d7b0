"""Autocomplete. Whoever asks has already passed the command's role."""

from collections.abc import Callable, Coroutine, Iterable
from functools import wraps
from typing import Any

from discord.app_commands import Choice

from bot.domain.base import name_key
from bot.domain.character import Sheet
from bot.domain.errors import SoireeError
from bot.scenes import incidents, seating
from bot.storage import campaigns as stored_campaigns

from .answers import Interaction
from .controls import MAX_OPTIONS
from .visits import Visit

Suggester = Callable[[Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]


def guarded(suggest: Suggester) -> Suggester:
    """discord.py keeps these errors from the error handler: it logs their text, and leaves the person waiting."""

    @wraps(suggest)
    async def answer(interaction: Interaction, typed: str) -> list[Choice[str]]:
        try:
            return await suggest(interaction, typed)
        except Exception as error:
            if not isinstance(error, SoireeError):
                incidents.report(error)
            return []

    return answer


def matching(names: Iterable[str], typed: str) -> list[Choice[str]]:
    key = name_key(typed)
    found = sorted(
        (name for name in names if key in name_key(name)), key=lambda name: not name_key(name).startswith(key)
    )
    return [Choice(name=name, value=name) for name in found if len(name) <= 100][:MAX_OPTIONS]


def choices(values: Iterable[str]) -> list[Choice[str]]:
    return [Choice(name=str(value), value=str(value)) for value in values]


async def named_sheet(interaction: Interaction) -> Sheet:
    """That of whoever is in the command's `character` option so far."""
    visit = Visit.of(interaction)
    character = await visit.character(interaction.namespace.character or "")
    return await visit.house.cast.sheet(character)


@guarded
async def cast(interaction: Interaction, typed: str) -> list[Choice[str]]:
    visit = Visit.of(interaction)
    characters, _ = await visit.house.cast.survey(visit.server.id)
    return matching((character.name for character in characters), typed)


@guarded
async def seated(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return matching((seat.character.name for seat in Visit.of(interaction).salon.cast), typed)


@guarded
async def present(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return matching((seat.character.name for seat in Visit.of(interaction).salon.present), typed)


@guarded
async def profiles(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return matching(Visit.of(interaction).house.profiles.names, typed)


@guarded
async def prompts(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return matching(seating.prompt_names(await named_sheet(interaction)), typed)


@guarded
async def own_prompts(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return matching((prompt.name for prompt in (await named_sheet(interaction)).prompts), typed)


@guarded
async def campaigns(interaction: Interaction, typed: str) -> list[Choice[str]]:
    visit = Visit.of(interaction)
    known = await stored_campaigns.of_server(visit.house.db, visit.server.id)
    return matching((campaign.name for campaign in known if visit.person.account_id in campaign.gm_ids), typed)
