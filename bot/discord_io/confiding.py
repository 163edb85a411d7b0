"""What the commands for whispers, letters and questions share."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from discord.app_commands import Choice

from bot.domain.confidence import Party
from bot.domain.prose import utf16_length
from bot.scenes import conductor
from bot.scenes.confidences import parties, private_post
from bot.scenes.parts import MESSAGE_LIMIT
from bot.scenes.players import personas

from . import suggestions
from .answers import Interaction, answer, defer, shortened, text_file
from .visits import Visit

PERSONA = "Which of your proxies; by default, whoever you last spoke as here"


async def acting(interaction: Interaction) -> Visit:
    """As the persona that the command's option names."""
    visit = Visit.of(interaction)
    person = await personas.acting(visit.house, visit.here, visit.person, interaction.namespace.persona or None)
    return replace(visit, person=person)


@suggestions.guarded
async def own_personas(interaction: Interaction, typed: str) -> list[Choice[str]]:
    visit = Visit.of(interaction)
    return suggestions.matching(await personas.names_of(visit.house, visit.here, visit.person), typed)


@asynccontextmanager
async def answered_here(interaction: Interaction) -> AsyncIterator[Visit]:
    """A character's private reply follows the answer that the block gives."""
    visit = await acting(interaction)
    await defer(interaction)
    try:
        async with private_post.sending(visit.house, visit.salon.id):
            yield visit
            interaction.client.delivery.expect_answer(interaction)
    finally:
        # The line may be saved although Discord would not take our answer.
        private_post.wake(visit.house, visit.salon.id)
        conductor.wake(visit.house, visit.salon.id)


def names(known: Sequence[Party], typed: str, *further: str) -> list[Choice[str]]:
    """Completes the last of several names, so that a list can be picked on a phone."""
    before, comma, last = typed.rpartition(",")
    chosen = {name.strip().casefold() for name in before.split(",")}
    offered = dict.fromkeys([*(() if comma else further), *(party.name for party in known)])
    found = suggestions.matching((name for name in offered if name.casefold() not in chosen), last)
    whole = (f"{before}, {choice.name}" if comma else choice.name for choice in found)
    return [Choice(name=text, value=text) for text in whole if len(text) <= 100]


@suggestions.guarded
async def in_scene(interaction: Interaction, typed: str) -> list[Choice[str]]:
    visit = await acting(interaction)
    return names(await parties.in_scene(visit.house, visit.salon, visit.person), typed)


async def show_history(interaction: Interaction, entries: Sequence[str], filename: str) -> None:
    """The newest in the message. If that is not all of it, the whole comes as a file."""
    shown: list[str] = []
    room = MESSAGE_LIMIT
    for entry in reversed(entries):
        text = shortened(entry, 900)
        if (room := room - utf16_length(text) - 1) < 0:
            break
        shown.insert(0, text)
    whole = text_file(filename, "\n\n".join(entries)) if shown != list(entries) else None
    await answer(interaction, "\n".join(shown), file=whole)
