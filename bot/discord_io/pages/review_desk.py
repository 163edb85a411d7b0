"""Where a moderator decides on what was reported, flagged or held."""

import discord

from bot.scenes.host import plain
from bot.scenes.roles import Role
from bot.scenes.safety import reviewing

from .. import controls
from ..answers import Interaction, answer, defer, redraw, shortened, text_file
from ..visits import Visit

_SHOWN = 1000


async def show(interaction: Interaction) -> None:
    """The oldest."""
    visit = Visit.of(interaction)
    waiting = await reviewing.waiting(visit.house, visit.salon, visit.person)
    if not waiting:
        await answer(interaction, "Nothing in this Salon waits for you.")
        return
    flag = waiting[0]
    by = "The Concierge" if flag.reporter_id is None else f"<@{flag.reporter_id}>" if flag.reporter_id else "A player"
    what = f"{'holds' if flag.withheld else 'flagged'} this{' private line' * flag.private}"
    what += f" <t:{flag.at.timestamp():.0f}:R>"
    author = f"**{plain(flag.speaker)}**" + f" (<@{flag.account_id}>)" * bool(flag.account_id)
    said = shortened(flag.text, _SHOWN)
    text = f"{by} {what}: {plain(flag.reason) or 'no reason given'}\n{author}: {said}\n-# {len(waiting) - 1} more wait."
    allow, refuse = ("Let it in", "Drop it") if flag.withheld else ("Leave it", "Strike it")
    view = controls.view(
        controls.button(allow, _decide.id(flag.id, "allow")),
        controls.button(refuse, _decide.id(flag.id, "refuse"), discord.ButtonStyle.danger),
    )
    await answer(interaction, text, view=view, file=text_file("line.txt", flag.text) if said != flag.text else None)


@controls.action("review", Role.MODERATOR)
async def _decide(interaction: Interaction, flag_id: str, decision: str) -> None:
    visit = Visit.of(interaction)
    await defer(interaction)
    await reviewing.decide(visit.house, visit.salon, visit.person, int(flag_id), allow=decision == "allow")
    await redraw(interaction, "It is in the story." if decision == "allow" else "It is out of the story.")
    if await reviewing.waiting(visit.house, visit.salon, visit.person):
        await show(interaction)
