"""The button under a reminder."""

import discord

from bot.scenes.players import reminding
from bot.scenes.roles import Role

from .. import controls
from ..answers import Interaction, answer, defer
from ..visits import Visit


def view() -> discord.ui.View:
    return controls.view(controls.button("Stop reminding me", _stop.id()))


async def stop(interaction: Interaction) -> None:
    visit = Visit.of(interaction)
    await defer(interaction)
    await reminding.stop(visit.house, visit.here, visit.person)
    await answer(interaction, f"You get no more reminders {'here' if visit.here else 'in this server'}.")


_stop = controls.action("no-reminders", Role.READER)(stop)
