"""/courier: the turns that wait to be carried."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io import controls
from bot.discord_io.answers import Interaction, answer, defer
from bot.discord_io.pages import courier
from bot.discord_io.visits import Visit, needs
from bot.scenes.courier import carrying
from bot.scenes.courier.carrying import Carriage
from bot.scenes.host import plain
from bot.scenes.roles import Role


@app_commands.command(name="courier", extras=needs(Role.ANYONE))
async def show_waiting(interaction: Interaction) -> None:
    """The turns that wait for you to carry them"""
    await defer(interaction)
    await _show(interaction, 0)


@controls.action("dispatches", Role.ANYONE)
async def _choose(interaction: Interaction) -> None:
    await defer(interaction)
    await _show(interaction, int(controls.chosen(interaction)[0]))


async def _show(interaction: Interaction, dispatch_id: int) -> None:
    """The buttons are for the one that was chosen, or else the oldest."""
    visit = Visit.of(interaction)
    mine = await carrying.waiting_for(visit.house, visit.person)
    mine = [each for each in mine if await courier.is_in_view(interaction, each)][: controls.MAX_OPTIONS]
    if not mine:
        await answer(interaction, "Nothing waits for you.")
        return
    chosen = next((each for each in mine if each.dispatch.id == dispatch_id), mine[0])
    items = courier.buttons(chosen.dispatch.id).children
    if len(mine) > 1:
        options = (
            controls.option(f"{number}. {each.dispatch.character.name}", each.dispatch.id, chosen=each is chosen)
            for number, each in enumerate(mine, 1)
        )
        items.append(controls.select(_choose.id(), options, "Which turn"))
    listing = (f"{number}. {_describe(each)}{' ◀' * (each is chosen)}" for number, each in enumerate(mine, 1))
    await answer(interaction, "\n".join(listing), view=controls.view(*items))


def _describe(carriage: Carriage) -> str:
    dispatch = carriage.dispatch
    what = "an answer to a whisper or question" if dispatch.asked_id else "a turn"
    return (
        f"**{plain(dispatch.character.name)}**: {what} in <#{carriage.salon.place.channel_id}>, "
        f"since <t:{dispatch.opened_at.timestamp():.0f}:R>"
    )


async def setup(bot: commands.Bot) -> None:
    bot.tree.add_command(show_waiting)
