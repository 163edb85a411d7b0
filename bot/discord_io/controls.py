"""Buttons, selects and modals. All that one needs is in its `custom_id`, so each outlives a restart."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import discord
from discord import ui

from bot.domain.errors import SoireeError
from bot.scenes.roles import Role

from .answers import Interaction, explain, shortened
from .visits import admit, audit

MAX_OPTIONS = 25
TEXT_BOX = 4000

Handler = Callable[..., Awaitable[None]]
"""Takes the interaction, then the arguments of its `custom_id` as strings."""


@dataclass(frozen=True)
class Action:
    name: str
    role: Role
    handler: Handler

    def id(self, *arguments: object) -> str:
        return ":".join(map(str, (self.name, *arguments)))


ACTIONS: dict[str, Action] = {}


def action(name: str, role: Role) -> Callable[[Handler], Action]:
    def register(handler: Handler) -> Action:
        ACTIONS[name] = Action(name, role, handler)
        return ACTIONS[name]

    return register


async def dispatch(interaction: Interaction) -> None:
    name, *arguments = str(_data(interaction)["custom_id"]).split(":")
    try:
        if name not in ACTIONS:
            raise SoireeError("That control is out of date. Use the command again.")
        await admit(interaction, ACTIONS[name].role)
        await ACTIONS[name].handler(interaction, *arguments)
        await audit(interaction, ACTIONS[name].role, f"the control `{name}`")
    except Exception as error:
        await explain(interaction, error)


def view(*items: ui.Item[Any]) -> ui.View:
    built = ui.View(timeout=None)
    for item in items:
        built.add_item(item)
    built.stop()  # discord.py then keeps no copy, and `dispatch` alone answers.
    return built


def button(label: str, custom_id: str, style: discord.ButtonStyle = discord.ButtonStyle.secondary) -> ui.Button[Any]:
    return ui.Button(label=label, custom_id=custom_id, style=style)


def option(label: str, value: object, *, chosen: bool = False, note: str = "") -> discord.SelectOption:
    description = shortened(" ".join(note.split()), 100) or None
    return discord.SelectOption(label=shortened(label, 100), value=str(value), default=chosen, description=description)


def select(
    custom_id: str,
    options: Iterable[discord.SelectOption],
    hint: str = "",
    *,
    many: bool = False,
    optional: bool = False,
) -> ui.Select[Any]:
    """Discord refuses the whole message for one value that is repeated or too long, or for one option too many."""
    fitting = list({each.value: each for each in options if len(each.value) <= 100}.values())
    kept = sorted(fitting, key=lambda each: not each.default)[:MAX_OPTIONS]
    offered = [each for each in fitting if each in kept]
    return ui.Select(
        custom_id=custom_id,
        options=offered,
        placeholder=hint or None,
        min_values=0 if many or optional else 1,
        max_values=len(offered) if many else 1,
        required=not (many or optional),  # Discord ignores this outside a form.
    )


def text_box(name: str, text: str = "", *, limit: int = TEXT_BOX, required: bool = False) -> ui.TextInput[Any]:
    style = discord.TextStyle.paragraph if limit > 100 else discord.TextStyle.short
    return ui.TextInput(custom_id=name, default=text or None, style=style, required=required, max_length=limit)


async def open_form(interaction: Interaction, title: str, custom_id: str, fields: Mapping[str, ui.Item[Any]]) -> None:
    """It must be the first answer to the interaction."""
    form = ui.Modal(title=shortened(title, 45), custom_id=custom_id)
    for label, field in fields.items():
        form.add_item(ui.Label(text=shortened(label, 45), component=field))
    form.stop()
    await interaction.response.send_modal(form)


def chosen(interaction: Interaction) -> list[str]:
    return list(_data(interaction)["values"])


def preselected(interaction: Interaction) -> list[str]:
    """The values that the select showed as chosen before it was used."""
    rows = interaction.message.components if interaction.message else []
    return [
        each.value
        for row in rows
        if isinstance(row, discord.ActionRow)
        for item in row.children
        if isinstance(item, discord.SelectMenu) and item.custom_id == _data(interaction)["custom_id"]
        for each in item.options
        if each.default
    ]


def filled(interaction: Interaction) -> dict[str, str]:
    """A submitted form's texts and choices."""
    fields = _fields(_data(interaction)["components"])
    return {field["custom_id"]: field.get("value") or next(iter(field.get("values") or ()), "") for field in fields}


def ticked(interaction: Interaction, name: str) -> list[str]:
    """All that was chosen in one select of a submitted form."""
    fields = _fields(_data(interaction)["components"])
    return [value for field in fields if field["custom_id"] == name for value in field.get("values") or ()]


def uploaded(interaction: Interaction) -> list[discord.Attachment]:
    """A submitted form's files. discord.py reads them only for a form that it has kept in memory."""
    attachments = _data(interaction).get("resolved", {}).get("attachments", {})
    return [discord.Attachment(data=each, state=interaction.client._connection) for each in attachments.values()]


def _fields(components: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for component in components:
        if "custom_id" in component:
            yield component
        yield from _fields([component["component"]] if "component" in component else component.get("components", ()))


def _data(interaction: Interaction) -> dict[str, Any]:
    return dict(interaction.data or {})
