"""Where a GM posts or drops a reply that would give a secret away."""

import discord

from bot.domain.line import GAME_MASTER
from bot.scenes.confidences import secrets
from bot.scenes.confidences.phrasing import heading
from bot.scenes.host import plain
from bot.scenes.roles import Role
from bot.storage import confidences, flags, held, views

from .. import controls
from ..answers import Interaction, answer, defer, redraw, shortened, text_file
from ..visits import Visit

_SHOWN = 1200


async def show(interaction: Interaction) -> None:
    """The oldest."""
    visit = Visit.of(interaction)
    waiting = await held.of_salon(visit.house.db, visit.salon.id)
    if not waiting:
        await answer(interaction, "No reply is held.")
        return
    speech, secret_id = waiting[0]
    known = await confidences.whispers(
        visit.house.db, GAME_MASTER, visit.salon.campaign.id, 1, secret_id or views.LATEST
    )
    # A narrator's secret need not be a whisper.
    told = await views.line(visit.house.db, GAME_MASTER, visit.salon.id, secret_id or 0)
    told = told or next((line for line in known if line.id == secret_id), None)
    secret = f"{heading(told)}: {shortened(told.text, 300)}" if told else "a whisper of its own, or what it overheard"
    why = f"This reply seems to give away a secret, and a second try did too.\nThe secret: {secret}"
    for flag in await flags.open_in(visit.house.db, visit.salon.id, private_too=True):
        if flag.turn_id == speech.turn_id:
            why = f"The Concierge holds this reply: {flag.reason}." + f"\n{why}" * bool(secret_id)
    said = shortened(speech.with_deeds, _SHOWN)
    text = f"{why}\n**{plain(speech.speaker.name)}** would say: {said}\n-# {len(waiting) - 1} more wait."
    post = controls.button("Post it", _decide.id(speech.turn_id, "post"), discord.ButtonStyle.danger)
    view = controls.view(post, controls.button("Drop it", _decide.id(speech.turn_id, "drop")))
    whole = text_file("reply.md", speech.with_deeds) if said != speech.with_deeds else None
    await answer(interaction, text, view=view, file=whole)


@controls.action("held", Role.CAMPAIGN_GM)
async def _decide(interaction: Interaction, turn_id: str, decision: str) -> None:
    visit = Visit.of(interaction)
    await defer(interaction)
    await secrets.decide(visit.house, visit.salon, int(turn_id), post=decision == "post")
    await redraw(interaction, "Posted. Any secret that it tells is released." if decision == "post" else "Dropped.")
    if await held.of_salon(visit.house.db, visit.salon.id):
        await show(interaction)
