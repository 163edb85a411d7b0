"""Taking in a file that a GM attaches, and handing over a `.qtap`."""

import asyncio
from typing import NamedTuple

import discord
from cachetools import TTLCache

from bot.characters.layout import folder_name
from bot.characters.writings import checked_name
from bot.domain.character import Character
from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.people import Campaign
from bot.domain.salon import Salon
from bot.scenes import roles
from bot.scenes.chronicle import staff
from bot.scenes.host import plain
from bot.scenes.roles import Role
from bot.storage import campaigns, exports
from bot.storage.database import read_database
from bot.transfer import exporting, importing, loading, reports
from bot.transfer.importing import Conflict, Order, Outcome, Undecided
from bot.transfer.packing import Selection
from bot.transfer.qtap.writing import Layout

from . import channels, controls, handover, uploads
from .answers import Interaction, answer, defer, redraw
from .visits import Visit

ZIPS_TO = 12
"""No export shrinks to less than one part in so many."""
_CHOICES = (
    "**Skip** keeps yours. **Overwrite** takes the file's vault, and keeps your character's seats and memories. "
    "**Duplicate** adds the file's beside yours."
)


class Request(NamedTuple):
    file: discord.Attachment
    campaign: str | None = None
    conflict: Conflict | None = None
    loads: bool = False
    """Its scene is to open in this channel, if there is no doubt which."""


_asked: TTLCache[int, Request] = TTLCache(1000, 3600)
"""By the interaction that brought it. The file stays with Discord meanwhile."""


async def take_in(interaction: Interaction, request: Request, content: bytes | None = None) -> None:
    visit = Visit.of(interaction)
    house, say = visit.house, redraw if interaction.message else answer
    await defer(interaction)
    order = await _order(visit, request)
    try:
        async with (
            handover.showing_progress(interaction, "Importing") as progress,
            house.workers.lock(("transfer", visit.server.id)),
            handover.scratch(house) as folder,
        ):
            path = folder / "upload"
            await asyncio.to_thread(path.write_bytes, content or await uploads.read(request.file))
            outcome = await importing.bring_in(house.db, house.cast, path, order, progress, name=request.file.filename)
    except Undecided as question:
        _asked[interaction.id] = request
        buttons = (controls.button(each.title(), _decide.id(interaction.id, each)) for each in Conflict)
        await say(interaction, f"{plain(str(question))}\n{_CHOICES}", view=controls.view(*buttons))
        return
    await say(interaction, "\n".join([*reports.summary(outcome, plain), await _go_on(interaction, request, outcome)]))


async def _order(visit: Visit, request: Request) -> Order:
    name = checked_name(request.campaign) if request.campaign else ""
    if campaign := await campaigns.named(visit.house.db, visit.server.id, name):
        _check_runs(visit, campaign)
    return Order(visit.server.id, visit.person.account_id, visit.house.clock(), request.conflict, campaign, name)


def _check_runs(visit: Visit, campaign: Campaign) -> None:
    if not roles.runs(visit.person, visit.server, campaign):
        raise NotAllowed("You are not a game master of that campaign. Ask one to use `/campaign add-gm`.")


async def _go_on(interaction: Interaction, request: Request, outcome: Outcome) -> str:
    """Gives what to do next."""
    visit = Visit.of(interaction)
    if not outcome.salon_ids:
        return "`/salon seat` brings a character into a scene."
    staff.index(visit.house, outcome.salon_ids[0])
    candidates = outcome.unfinished_ids or outcome.salon_ids
    if not request.loads or visit.here or len(candidates) > 1:
        return "To go on with a scene, use `/salon load` in a channel or thread that has no Salon."
    try:
        salon = await load_here(interaction, candidates[0])
    except SoireeError as error:
        return f"The scene waits for `/salon load`, since it cannot open here. {error}"
    return f"{opened(salon)} Its history is not posted: `/salon export` shows it."


def opened(salon: Salon) -> str:
    if salon.unattended:
        return "The Enclave is open here, with no schedule. Use `/enclave start` or `/enclave edit`."
    return "The Salon is open here, and goes on from its last line."


async def load_here(interaction: Interaction, salon_id: int) -> Salon:
    visit, room = Visit.of(interaction), channels.room_of(await channels.reachable(interaction), interaction.id)
    return await loading.load(visit.house, visit.person, room, salon_id)


@controls.action("import-conflict", Role.GM)
async def _decide(interaction: Interaction, asked_id: str, conflict: str) -> None:
    if (request := _asked.pop(int(asked_id), None)) is None:
        raise SoireeError("That question has been answered, or has lapsed. To import the file, attach it again.")
    await take_in(interaction, request._replace(conflict=Conflict(conflict)))


async def send_character(interaction: Interaction, character: Character) -> None:
    text = f"**{plain(character.name)}**, with the memories that follow them into every campaign."
    await _send(interaction, Selection(character.server_id, [character]), character.name, text, Layout.JSON)


async def send_scene(interaction: Interaction, salon: Salon, layout: Layout = Layout.NDJSON) -> None:
    salon_ids = await exports.with_forerunners(Visit.of(interaction).house.db, salon.id)
    await _send_story(interaction, salon.campaign, salon_ids, layout)


async def send_campaign(interaction: Interaction, campaign: Campaign, layout: Layout) -> None:
    salon_ids = await exports.salon_ids(Visit.of(interaction).house.db, campaign.id)
    await _send_story(interaction, campaign, salon_ids, layout)


async def _send_story(interaction: Interaction, campaign: Campaign, salon_ids: list[int], layout: Layout) -> None:
    visit, guild = Visit.of(interaction), interaction.guild
    _check_runs(visit, campaign)
    handover.check_rating(interaction, campaign)
    names = {each.id: each.name for each in (*guild.channels, *guild.threads)} if guild else {}
    selection = Selection(visit.server.id, (), campaign, salon_ids, names)
    text = f"From **{plain(campaign.name)}**. It holds every whisper and inform, so keep it from the players."
    await _send(interaction, selection, campaign.name, text, layout)


async def _send(interaction: Interaction, selection: Selection, title: str, text: str, layout: Layout) -> None:
    house, most_bytes = Visit.of(interaction).house, ZIPS_TO * handover.upload_limit(interaction)
    async with handover.scratch(house) as folder:
        path = folder / f"{folder_name(title)}.qtap"
        async with (
            handover.showing_progress(interaction, "Exporting") as progress,
            house.workers.lock(("transfer", selection.server_id)),
            read_database(house.home) as snapshot,
        ):
            try:
                await exporting.write_out(
                    snapshot, house.cast, selection, path, house.clock(), layout, progress, most_bytes
                )
            except exporting.TooLarge:
                raise handover.too_large("export") from None
        await handover.send_file(interaction, text, path)
