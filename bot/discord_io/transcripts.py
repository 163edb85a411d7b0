"""Which Salon someone may export, in whose view, and handing it over."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum

from discord.app_commands import Choice

from bot.domain.base import name_key
from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.line import GAME_MASTER, TABLE, Viewer
from bot.domain.salon import Salon
from bot.scenes import roles
from bot.scenes.host import plain
from bot.scenes.players import personas
from bot.scenes.roles import Role
from bot.storage import salons, shelf
from bot.storage.shelf import Spine
from bot.transfer.transcripts import entries, writing

from . import confiding, handover, suggestions
from .answers import Interaction, shortened
from .controls import MAX_OPTIONS
from .visits import Visit, audit

_waiting: set[int] = set()
"""The accounts for which one is being written."""


class View(StrEnum):
    EVERYTHING = "everything"
    MINE = "mine"
    PUBLIC = "public"


@suggestions.guarded
async def offered(interaction: Interaction, typed: str) -> list[Choice[str]]:
    found = await _matching(interaction, typed)
    return [Choice(name=_label(interaction, spine), value=str(spine.id)) for spine in found[:MAX_OPTIONS]]


async def choose(interaction: Interaction, typed: str | None) -> tuple[Salon, str]:
    """The Salon and its title. By default, this channel's latest."""
    found = await _matching(interaction, typed or "")
    if not typed:
        found = [spine for spine in found if spine.channel_id == interaction.channel_id][:1]
    if not found and not typed:
        raise SoireeError("There has been no Salon here. Use this in a Salon's channel, or pick one with `salon`.")
    if len(found) != 1:
        raise SoireeError("Pick a Salon from the list. Unless you are its game master, do so in its own channel.")
    salon = await salons.get(Visit.of(interaction).house.db, found[0].id)
    handover.check_rating(interaction, salon.campaign)
    return salon, _title(interaction, found[0])


async def unlock_secrets(interaction: Interaction, salon: Salon) -> None:
    visit = Visit.of(interaction)
    roles.check(Role.CAMPAIGN_GM, visit.person, visit.server, salon)
    await audit(interaction, Role.CAMPAIGN_GM, "`/salon export`, with secrets")


async def send(interaction: Interaction, salon: Salon, title: str, style: str, view: View | None) -> None:
    visit = Visit.of(interaction)
    house, limit = visit.house, handover.upload_limit(interaction)
    viewer, reader = await _viewer(interaction, salon, view)
    with _one_at_a_time(visit.person.account_id):
        async with handover.scratch(house) as folder:
            async with handover.showing_progress(interaction, "Writing the transcript") as progress:
                transcript = await entries.survey(house.db, salon, title, viewer, reader)
                try:
                    paths = await writing.write(
                        house.db,
                        house.cast,
                        transcript,
                        writing.STYLES[style],
                        folder,
                        most_bytes=limit,
                        progress=progress,
                    )
                except writing.TooLong:
                    raise handover.too_large(f"transcript {salon.id}") from None
            text = f"**{plain(title)}**: {plain(transcript.scope)}."
            text += " For a copy to share, use `view: public`." * (viewer != TABLE)
            is_whole = all(each.salon_id in transcript.reach for each in salon.sources)
            text += " What was played in other channels has transcripts of its own." * (not is_whole)
            for number, path in enumerate(paths, 1):
                part = f"Part {number} of {len(paths)}." * (len(paths) > 1)
                words = f"{text} {part}".strip() if number == 1 else part
                await handover.send_file(interaction, words, path, verb=f"transcript {salon.id}", further=number > 1)


async def _viewer(interaction: Interaction, salon: Salon, view: View | None) -> tuple[Viewer, str]:
    visit = await confiding.acting(interaction)
    person, as_proxy = visit.person, bool(interaction.namespace.persona)
    is_gm = roles.runs(person, visit.server, salon.campaign)
    if view == View.EVERYTHING or (view is None and is_gm and not as_proxy):
        await unlock_secrets(interaction, salon)
        return GAME_MASTER, ""
    if not (is_gm or interaction.permissions.read_message_history):
        raise NotAllowed("A transcript is for those who have Read Message History in this channel.")
    if view == View.PUBLIC:
        return TABLE, ""
    proxy, persona = person.proxy if as_proxy else None, await personas.current(visit.house, person, salon)
    return Viewer(account_id=person.account_id, proxy=proxy), proxy or (persona or person).name


@contextmanager
def _one_at_a_time(account_id: int) -> Iterator[None]:
    if account_id in _waiting:
        raise SoireeError("Your last transcript is still being written. Ask again once it has come.")
    _waiting.add(account_id)
    try:
        yield
    finally:
        _waiting.remove(account_id)


async def _matching(interaction: Interaction, typed: str) -> list[Spine]:
    """By the id that a suggestion gives, or by words of its label."""
    visit, key = Visit.of(interaction), name_key(typed)
    gm_id = visit.person.account_id if roles.is_gm(visit.person, visit.server) else None
    known = await shelf.within_reach(visit.house.db, visit.server.id, interaction.channel_id or 0, gm_id)
    picked = [spine for spine in known if str(spine.id) == key]
    return picked or [spine for spine in known if not key or key in name_key(_label(interaction, spine))]


def _title(interaction: Interaction, spine: Spine) -> str:
    here = spine.channel_id == interaction.channel_id
    channel = interaction.channel if here else interaction.client.get_channel(spine.channel_id)
    return spine.name or getattr(channel, "name", None) or spine.campaign


def _label(interaction: Interaction, spine: Spine) -> str:
    began = [entries.day_of(spine.began_at.astimezone(Visit.of(interaction).server.zone))] if spine.began_at else []
    names = dict.fromkeys((shortened(_title(interaction, spine), 40), shortened(spine.campaign, 25)))
    return " · ".join((*names, *began, spine.state))
