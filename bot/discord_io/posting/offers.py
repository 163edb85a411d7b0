"""The buttons under the Host's notices."""

import discord

from bot.domain.line import Offer
from bot.scenes import roles, running
from bot.scenes.roles import Role
from bot.scenes.safety import boundaries

from .. import channels, controls
from ..answers import Interaction, answer, defer
from ..pages import courier, privacy_page, reminder_button
from ..visits import Visit


def buttons(offer: Offer) -> discord.ui.View:
    match offer.kind:
        case "dispatch":
            return courier.buttons(offer.subject_id)
        case "fallback":
            return courier.fall_back_button()
        case "join":
            return controls.view(controls.button("Read and join", privacy_page.open_page.id()))
        case "reminder":
            return reminder_button.view()
        case "strike":
            strike = controls.button("Strike the last line", _strike.id(offer.subject_id), discord.ButtonStyle.danger)
            return controls.view(*[strike] * bool(offer.subject_id), controls.button("Resume", _resume.id()))


@controls.action("x-strike", Role.MODERATOR)
async def _strike(interaction: Interaction, line_id: str) -> None:
    visit = Visit.of(interaction)
    await defer(interaction)
    removed = await boundaries.strike_last(visit.house, visit.salon, int(line_id))
    await answer(interaction, "Struck." + " I need Manage Messages to remove its message too." * (not removed))


@controls.action("x-resume", Role.MODERATOR)
async def _resume(interaction: Interaction) -> None:
    await resume(interaction)


async def resume(interaction: Interaction) -> None:
    visit = Visit.of(interaction)
    roles.check_resumes(visit.person, visit.salon)
    await defer(interaction)
    await channels.reachable(interaction)
    await running.resume(visit.house, visit.salon)
    await answer(interaction, "Resumed.")
