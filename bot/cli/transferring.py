"""What `soiree import` and `soiree export` do."""

import os
from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from bot.characters import arrivals
from bot.characters.cast import Cast
from bot.characters.layout import folder_name
from bot.characters.writings import checked_name
from bot.domain.base import name_key
from bot.domain.errors import SoireeError
from bot.storage import campaigns, characters, exports, salons, servers, shelf
from bot.storage.database import InUse, Reader, read_database
from bot.transfer import exporting, importing, reports
from bot.transfer.importing import Conflict, Order, Undecided
from bot.transfer.packing import Selection
from bot.transfer.progress import Progress
from bot.transfer.qtap.writing import Layout

from .output import write_whole
from .progress import progress_bar
from .safekeeping import open_house
from .settings import Settings, prepare_home


class Wanted(NamedTuple):
    server_id: int | None
    campaign: str | None
    salon_id: int | None
    names: list[str]
    whole_cast: bool


async def bring_in(
    settings: Settings, file: Path, server_id: int | None, campaign: str, gm_id: int | None, conflict: str | None
) -> str:
    os.umask(0o077)
    prepare_home(settings)
    name = checked_name(campaign) if campaign else ""
    try:
        async with open_house(settings) as db:
            cast, known = Cast(db, settings.home / "vaults"), {*await servers.known(db), *settings.servers}
            await arrivals.recover(db, cast)
            server_id = server_id or _only(known)
            choice = Conflict(conflict) if conflict else None
            order = Order(server_id, gm_id, datetime.now(UTC), choice, await campaigns.named(db, server_id, name), name)
            with progress_bar("Importing") as progress:
                outcome = await importing.bring_in(db, cast, file, order, progress)
    except InUse:
        raise SoireeError("The bot is running. Stop it first, or use `/salon import` in Discord.") from None
    except Undecided as question:
        raise SoireeError(f"{question} Add --conflict with skip, overwrite or duplicate.") from None
    told = reports.summary(outcome)
    if known and server_id not in known:
        told.append(f"The bot has not been in server {server_id} yet. Check that ID, if you expected it to have been.")
    return "\n".join(told + ["Start the bot, and use `/salon load` to go on with a scene."] * bool(outcome.salon_ids))


async def write_out(home: Path, wanted: Wanted, output: Path, layout: str | None) -> Path:
    async with read_database(home) as db:
        selection = await _selection(db, wanted)
        title = selection.campaign.name if selection.campaign else selection.characters[0].name
        title = "cast" if not selection.campaign and len(selection.characters) > 1 else title
        chosen = Layout(layout or (Layout.NDJSON if selection.campaign else Layout.JSON))

        async def draft(folder: Path, progress: Progress) -> Path:
            path, cast = folder / "draft", Cast(db, home / "vaults")
            await exporting.write_out(db, cast, selection, path, datetime.now(UTC), chosen, progress)
            return path

        return await write_whole(output, f"{folder_name(title)}.qtap", draft)


async def _selection(db: Reader, wanted: Wanted) -> Selection:
    campaign, salon_ids = None, []
    if wanted.salon_id:
        if not await shelf.get(db, wanted.salon_id):
            raise SoireeError(f"There is no Salon {wanted.salon_id}. `soiree transcript` lists them.")
        salon = await salons.get(db, wanted.salon_id)
        server_id, campaign, salon_ids = salon.server.id, salon.campaign, await exports.with_forerunners(db, salon.id)
    else:
        server_id = wanted.server_id or _only(await servers.known(db))
    if wanted.campaign and (campaign := await campaigns.named(db, server_id, wanted.campaign)):
        salon_ids = await exports.salon_ids(db, campaign.id)
    cast = {name_key(each.name): each for each in await characters.of_server(db, server_id)}
    chosen = list(cast.values()) if wanted.whole_cast else [cast.get(name_key(name)) for name in wanted.names]
    if None in chosen or not (campaign or (chosen and not wanted.campaign)):
        names = [each.name for each in await campaigns.of_server(db, server_id)]
        raise SoireeError(
            "Choose what to export with --campaign, --salon, --character or --cast.\n"
            f"Campaigns: {', '.join(names) or 'none'}.\n"
            f"Characters: {', '.join(each.name for each in cast.values()) or 'none'}."
        )
    return Selection(server_id, list(filter(None, chosen)), campaign, salon_ids)


def _only(server_ids: Collection[int]) -> int:
    if len(server_ids) != 1:
        known = f" The bot knows {', '.join(map(str, sorted(server_ids)))}." if server_ids else ""
        raise SoireeError(f"Give the server's ID with --server (right-click the server, then Copy Server ID).{known}")
    return next(iter(server_ids))
