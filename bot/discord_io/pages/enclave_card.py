"""An Enclave's status card: a message of the Host's in its thread, with a bar for each cap and the buttons."""

import logging
from contextlib import suppress
from functools import partial

import discord
from discord import ButtonStyle

from bot.domain.enclave import Enclave
from bot.domain.errors import SoireeError
from bot.domain.salon import Salon, State
from bot.enclaves import orders, status
from bot.scenes import roles
from bot.scenes.delivery import Undeliverable
from bot.scenes.house import House
from bot.scenes.roles import Role
from bot.storage import enclaves, salons

from .. import channels, controls
from ..answers import Interaction, answer, defer, shortened
from ..channels import UNKNOWN_MESSAGE, Channel
from ..visits import Visit

log = logging.getLogger(__name__)


class Cards:
    def __init__(self, client: discord.Client, house: House) -> None:
        self._client, self._house = client, house
        self._shown: dict[int, tuple[int | None, str]] = {}

    def show(self, salon_id: int) -> None:
        self._house.workers.wake(("card", salon_id), partial(self._draw, salon_id))

    async def _draw(self, salon_id: int) -> None:
        db = self._house.db
        salon, enclave = await salons.get(db, salon_id), await enclaves.get(db, salon_id)
        text, run_id = shortened(await status.card(db, salon, enclave), 1900), enclave.run.id if enclave.run else None
        if self._shown.get(salon_id) == (run_id, text):
            return
        try:
            channel = await channels.locate(self._client, salon.place)
            channels.check_usable(channel)
            with channels.obstacles():
                card_id = await _put(
                    channel, enclave, text, buttons(salon, enclave), anew=run_id != enclave.card_run_id
                )
        except Undeliverable as trouble:
            # The outbox meets the same obstacle and deals with it. The next turn draws the card again.
            log.info("Enclave %s has no card for now: %s", salon_id, trouble)
            return
        self._shown[salon_id] = run_id, text
        if card_id != enclave.card_id:
            async with db.transaction() as tx:
                await enclaves.change(tx, salon_id, card_id=card_id, card_run_id=run_id)


async def _put(channel: Channel, enclave: Enclave, text: str, view: discord.ui.View, *, anew: bool) -> int:
    """Each run has its card where it begins, since the last one is far up the thread."""
    if enclave.card_id:
        card = channel.get_partial_message(enclave.card_id)
        if isinstance(channel, discord.Thread) and channel.archived:
            await channel.edit(archived=False)
        if anew:
            with suppress(discord.NotFound):
                await card.delete()
        else:
            try:
                return (await card.edit(content=text, view=view)).id
            except discord.NotFound as error:
                if error.code != UNKNOWN_MESSAGE:
                    raise
    return (await channel.send(text, view=view)).id


def buttons(salon: Salon, enclave: Enclave) -> discord.ui.View:
    run, paused = enclave.live_run, salon.state == State.PAUSED
    resting = bool(run and run.resting)
    offered = (
        ("Pause", _pause, ButtonStyle.secondary, not paused and bool(run or enclave.terms.cron)),
        ("Resume", _resume, ButtonStyle.primary, paused or resting),
        ("Stop", _stop, ButtonStyle.danger, bool(run)),
        ("Start", _start, ButtonStyle.success, paused or resting or not run),
    )
    shown = (controls.button(label, action.id(salon.id), style) for label, action, style, fits in offered if fits)
    return controls.view(*(() if salon.state == State.CLOSED else shown))


async def _pressed(interaction: Interaction, salon_id: str) -> Visit:
    visit = Visit.of(interaction)
    if visit.salon.id != int(salon_id):
        raise SoireeError("That Enclave has closed.")
    await defer(interaction)
    return visit


@controls.action("enclave-pause", Role.MODERATOR)
async def _pause(interaction: Interaction, salon_id: str) -> None:
    visit = await _pressed(interaction, salon_id)
    await orders.pause(visit.house, visit.salon, visit.person)
    await answer(interaction, "Paused.")


@controls.action("enclave-resume", Role.MODERATOR)
async def _resume(interaction: Interaction, salon_id: str) -> None:
    visit = await _pressed(interaction, salon_id)
    roles.check_resumes(visit.person, visit.salon)
    await orders.resume(visit.house, visit.salon)
    await answer(interaction, "Resumed.")


@controls.action("enclave-stop", Role.CAMPAIGN_GM)
async def _stop(interaction: Interaction, salon_id: str) -> None:
    visit = await _pressed(interaction, salon_id)
    await orders.stop(visit.house, visit.salon)
    await answer(interaction, "Stopped.")


@controls.action("enclave-start", Role.CAMPAIGN_GM)
async def _start(interaction: Interaction, salon_id: str) -> None:
    visit = await _pressed(interaction, salon_id)
    await answer(interaction, status.started(await orders.start(visit.house, visit.salon, visit.person)))
