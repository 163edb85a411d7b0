"""The one private message in which a draft is planned, followed and reviewed, and its controls."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import aiohttp
import discord
from discord import ButtonStyle, ui

from bot.domain.draft import Draft, Generator
from bot.domain.errors import SoireeError
from bot.domain.prose import utf16_length
from bot.generators import aspects, commissions, reviewing, running, writing
from bot.generators.quill import Quill
from bot.scenes.host import plain
from bot.scenes.parts import MESSAGE_LIMIT
from bot.scenes.roles import Role
from bot.storage import drafts

from .. import controls
from ..answers import Interaction, answer, defer, shortened, text_file
from ..controls import TEXT_BOX, button, option, select, text_box
from ..drafts import handed_back
from ..visits import Visit
from . import draft_pages, memory_pages


async def show(interaction: Interaction, draft: Draft, current: str | None = None) -> None:
    if not draft.work.begun:
        await _draw(interaction, *_plan(interaction, draft))
    elif running.at_work(Visit.of(interaction).house, draft):
        buttons = [button("Refresh", _refresh.id(draft.id)), button("Stop", _stop.id(draft.id))]
        await _draw(interaction, draft_pages.progress(draft, current), buttons)
    else:
        await _draw(interaction, draft_pages.review(draft), _review_controls(draft), draft)


async def start(interaction: Interaction, draft: Draft) -> None:
    house = Visit.of(interaction).house
    if running.at_work(house, draft):
        await show(interaction, draft)
    else:
        running.start(house, draft, partial(_follow, interaction, draft.id))


async def list_drafts(interaction: Interaction) -> None:
    visit = Visit.of(interaction)
    titles = await drafts.titles(visit.house.db, visit.server.id, visit.person.account_id)
    if not titles:
        raise SoireeError("You have no drafts. `/character wizard` and `/character summon` start one.")
    picker = select(_open.id(), (option(title, key) for key, title in titles.items()), "Open a draft")
    await answer(interaction, "Your drafts wait here until you save or discard them.", view=controls.view(picker))


async def _follow(interaction: Interaction, draft_id: int, current: str | None) -> None:
    # The message can be edited for 15 minutes, if nobody dismisses it. The work goes on without it.
    with suppress(discord.HTTPException, aiohttp.ClientError, OSError):
        try:
            await show(interaction, await _draft(interaction, draft_id), current)
        except SoireeError as error:
            await _draw(interaction, str(error))


async def _draw(
    interaction: Interaction, text: str, items: Sequence[ui.Item[Any]] = (), attached: Draft | None = None
) -> None:
    await defer(interaction)
    files = [text_file(*draft_pages.document(attached))] if attached and draft_pages.shown(attached) else []
    view = controls.view(*items) if items else None
    await interaction.edit_original_response(content=shortened(text, MESSAGE_LIMIT), view=view, attachments=files)


def _plan(interaction: Interaction, draft: Draft) -> tuple[str, list[ui.Item[Any]]]:
    fields, quill = draft.work.fields, Quill(Visit.of(interaction).house, draft)
    options = (option(aspects.LABELS[f], f, chosen=f in fields) for f in commissions.offered(draft.commission))
    rows = [draft_pages.heading(draft), *draft.work.remarks, "Tick what is to be written. You review it before saving."]
    items: list[ui.Item[Any]] = [select(_tick.id(draft.id), options, "What to write", many=True)]
    if fields:
        rows.append(f"With the profile {plain(quill.profiles[0].name)}, {memory_pages.cost(*writing.price(quill))}.")
        items.append(button("Write", _go_on.id(draft.id), ButtonStyle.primary))
    return "\n".join(rows), [*items, button("Discard", _discard.id(draft.id))]


def _review_controls(draft: Draft) -> list[ui.Item[Any]]:
    items: list[ui.Item[Any]] = []
    parts = draft_pages.shown(draft)
    if parts and draft.commission.generator == Generator.EXTERNAL:
        items.append(button("Change", _change.id(draft.id, aspects.EXTERNAL)))
    elif parts:
        for action, hint, ticks in ((_tick, "What to keep", True), (_change, "Read or change one", False)):
            options = (
                option(draft_pages.label(key, part), key, chosen=ticks and part.kept, note=part.why or part.text)
                for key, part in parts.items()
            )
            items.append(select(action.id(draft.id), options, hint, many=ticks))
        items.append(button("Save", _save.id(draft.id), ButtonStyle.success))
    if not all(step.done for step in running.steps(draft)):
        items.append(button("Go on", _go_on.id(draft.id), ButtonStyle.primary))
    return [*items, button("Discard", _discard.id(draft.id), ButtonStyle.danger)]


async def _draft(interaction: Interaction, draft_id: str | int) -> Draft:
    visit = Visit.of(interaction)
    return await reviewing.opened(visit.house, visit.person, visit.server, int(draft_id))


@controls.action("draft-open", Role.GM)
async def _open(interaction: Interaction) -> None:
    await show(interaction, await _draft(interaction, controls.chosen(interaction)[0]))


@controls.action("draft-refresh", Role.GM)
async def _refresh(interaction: Interaction, draft_id: str) -> None:
    await show(interaction, await _draft(interaction, draft_id))


@controls.action("draft-tick", Role.GM)
async def _tick(interaction: Interaction, draft_id: str) -> None:
    await reviewing.tick(Visit.of(interaction).house, await _draft(interaction, draft_id), controls.chosen(interaction))
    await show(interaction, await _draft(interaction, draft_id))


@controls.action("draft-go-on", Role.GM)
async def _go_on(interaction: Interaction, draft_id: str) -> None:
    await defer(interaction)
    await start(interaction, await _draft(interaction, draft_id))


@controls.action("draft-stop", Role.GM)
async def _stop(interaction: Interaction, draft_id: str) -> None:
    await defer(interaction)
    await running.stop(Visit.of(interaction).house, await _draft(interaction, draft_id))
    await show(interaction, await _draft(interaction, draft_id))


@controls.action("draft-change", Role.GM)
async def _change(interaction: Interaction, draft_id: str, key: str = "") -> None:
    draft, key = await _draft(interaction, draft_id), key or controls.chosen(interaction)[0]
    part, fields = draft.work.parts[key], {}
    if utf16_length(part.text) <= TEXT_BOX:
        fields["Edit it"] = text_box("text", part.text)
    if draft.commission.generator != Generator.OPTIMIZER:
        fields["Have it written anew: say how"] = text_box("again", part.again or "", limit=500)
    if not fields:
        raise SoireeError("That is too long for a form. Save it, and then use `/character edit`.")
    await controls.open_form(interaction, draft_pages.label(key, part), _edit.id(draft.id, key), fields)


@controls.action("draft-form", Role.GM)
async def _edit(interaction: Interaction, draft_id: str, key: str) -> None:
    await defer(interaction)
    form, house = controls.filled(interaction), Visit.of(interaction).house
    async with handed_back(interaction, form.get("text", "")):
        await reviewing.edit(house, await _draft(interaction, draft_id), key, form.get("text"), form.get("again", ""))
        draft = await _draft(interaction, draft_id)
        await (start if draft.work.parts[key].again else show)(interaction, draft)


@controls.action("draft-save", Role.GM)
async def _save(interaction: Interaction, draft_id: str) -> None:
    await defer(interaction)
    draft = await _draft(interaction, draft_id)
    name = plain((await reviewing.save(Visit.of(interaction).house, draft)).name)
    revised = f"Saved. {name} goes by it from the next turn. The file has what was replaced."
    text = revised if draft.commission.character_id else f"**{name}** is in the cast, ready for `/salon seat`."
    await _draw(interaction, text, attached=draft)


@controls.action("draft-discard", Role.GM)
async def _discard(interaction: Interaction, draft_id: str) -> None:
    await defer(interaction)
    draft = await _draft(interaction, draft_id)
    await reviewing.discard(Visit.of(interaction).house, draft)
    await _draw(interaction, "Discarded. No character was changed.", attached=draft)
