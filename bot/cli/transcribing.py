"""What `soiree transcript` does."""

from pathlib import Path

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bot.characters.cast import Cast
from bot.domain.errors import SoireeError
from bot.domain.line import GAME_MASTER, TABLE, Viewer
from bot.storage import salons, shelf
from bot.storage.database import read_database
from bot.transfer.progress import Progress
from bot.transfer.transcripts import entries, writing
from bot.transfer.transcripts.style import Style

from .output import write_whole


def viewer_for(player_id: int | None, *, public: bool) -> Viewer:
    return Viewer(account_id=player_id) if player_id else TABLE if public else GAME_MASTER


async def list_salons(home: Path) -> None:
    async with read_database(home) as db:
        spines = await shelf.everything(db)
    if not spines:
        typer.echo("There has been no Salon yet.")
        return
    table = Table("Salon", "Campaign", "Name or channel", "Began", "State", "Server", box=None)
    for each in spines:
        began = f"{each.began_at:%Y-%m-%d}" if each.began_at else ""
        cells = each.id, each.campaign, each.name or each.channel_id, began, each.state, each.server_id
        table.add_row(*(Text(str(cell)) for cell in cells))
    Console(width=200).print(table)


async def transcribe(home: Path, salon_id: int, viewer: Viewer, style: str | None, output: Path) -> Path:
    async with read_database(home) as db:
        if (spine := await shelf.get(db, salon_id)) is None:
            raise SoireeError(f"There is no Salon {salon_id}. `soiree transcript` lists them.")
        salon = await salons.get(db, salon_id)
        names = (each.name for each in salon.floor.players if each.account_id == viewer.account_id)
        transcript = await entries.survey(db, salon, spine.name or spine.campaign, viewer, next(names, "A player"))
        chosen = _style(style, output)

        async def draft(folder: Path, progress: Progress) -> Path:
            [path] = await writing.write(db, Cast(db, home / "vaults"), transcript, chosen, folder, progress=progress)
            return path

        return await write_whole(output, writing.file_name(transcript.title, chosen), draft)


def _style(name: str | None, output: Path) -> type[Style]:
    by_ending = (style for style in writing.STYLES.values() if output.suffix.lower() == f".{style.ending}")
    return writing.STYLES[name] if name else next(by_ending, writing.STYLES["html"])
