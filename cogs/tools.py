"""/tools: which tools the cast has, and running one by hand."""

from typing import Any

from discord import app_commands
from discord.ext import commands

from bot.discord_io import controls, suggestions
from bot.discord_io.answers import Interaction, answer, defer, redraw, shortened, text_file
from bot.discord_io.visits import Visit, needs
from bot.domain.errors import SoireeError
from bot.domain.salon import Salon, Seat
from bot.scenes.host import listed, plain
from bot.scenes.parts import MESSAGE_LIMIT
from bot.scenes.prospero import by_hand, switches
from bot.scenes.roles import Role
from bot.scenes.speaking.tools import TOOLS
from bot.scenes.speaking.tools.bench import Spec

_GM = needs(Role.CAMPAIGN_GM)
_STATES = {"on": True, "off": False, "default": None}
ALL = "all"


@suggestions.guarded
async def _tools(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return suggestions.matching(TOOLS, typed)


@suggestions.guarded
async def _tools_or_all(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return suggestions.matching((ALL, *TOOLS), typed)


def _standing(salon: Salon, spec: Spec, offered_to: list[str]) -> str:
    if spec.is_withheld(salon):
        return "Withheld, unless `/enclave edit destructive: True`"
    if not spec.is_on(salon):
        return "Off"
    if not offered_to:
        return "On, and offered once they can apply"
    return "Offered" + f" to {plain(shortened(listed(offered_to), 60))}" * (len(offered_to) < len(salon.present))


async def _show(interaction: Interaction, salon: Salon) -> None:
    offers, groups = await by_hand.offers(Visit.of(interaction).house, salon), dict[str, list[str]]()
    for name in sorted(TOOLS, key=lambda name: (not TOOLS[name].is_on(salon), name not in offers)):
        groups.setdefault(_standing(salon, TOOLS[name], offers.get(name, [])), []).append(f"`{name}`")
    lines = [f"- {standing}: {', '.join(names)}" for standing, names in groups.items()]
    options = (
        controls.option(name, name, chosen=spec.is_on(salon))
        for name, spec in TOOLS.items()
        if not spec.is_withheld(salon)
    )
    text = "\n".join(["**Tools in this Salon.** Each that is offered is billed on every turn.", *lines])
    view = controls.view(controls.select(_pick.id(), options, "Tools that are on", many=True))
    await (redraw if interaction.message else answer)(interaction, text, view=view)


@controls.action("tools", Role.CAMPAIGN_GM)
async def _pick(interaction: Interaction) -> None:
    visit, chosen = Visit.of(interaction), set(controls.chosen(interaction))
    await defer(interaction)
    changes = {name: name in chosen for name in chosen ^ set(controls.preselected(interaction))}
    await _show(interaction, await switches.switch(visit.house, visit.salon, changes))


async def _run(interaction: Interaction, seat: Seat, spec: Spec, arguments: dict[str, Any], public: bool) -> None:
    visit = Visit.of(interaction)
    await defer(interaction)
    result = await by_hand.run(visit.house, visit.salon, visit.person, seat, spec, arguments, public=public)
    # The button posts the message that it is under, so the GM has read exactly what the table will.
    buttons = [controls.button("Post it for the table", _post.id())] * (public and len(result) < MESSAGE_LIMIT)
    await answer(interaction, result or "Done.", view=controls.view(*buttons))


@controls.action("tool-form", Role.CAMPAIGN_GM)
async def _from_form(interaction: Interaction, name: str, character_id: str, public: str) -> None:
    spec, filled = switches.named(name), controls.filled(interaction)
    arguments = {field: text for field, text in filled.items() if text or field in spec.fields}
    try:
        if not (seat := Visit.of(interaction).salon.seat_of(int(character_id))):
            raise SoireeError("That character has left the scene, so nothing was done.")
        await _run(interaction, seat, spec, arguments, bool(public))
    except SoireeError as error:
        # Discord has closed the form by now.
        await answer(interaction, str(error), file=text_file("what-you-typed.txt", "\n\n".join(arguments.values())))


@controls.action("tool-post", Role.CAMPAIGN_GM)
async def _post(interaction: Interaction) -> None:
    visit, result = Visit.of(interaction), interaction.message.content if interaction.message else ""
    await redraw(interaction, result)
    await by_hand.post(visit.house, visit.salon, visit.person, result)


class ToolCommands(commands.GroupCog, name="tools", description="The tools that characters can use"):
    @app_commands.command(name="list", extras=_GM)
    async def list_tools(self, interaction: Interaction) -> None:
        """See which tools the cast has in this Salon, and pick others"""
        await defer(interaction)
        await _show(interaction, Visit.of(interaction).salon)

    @app_commands.command(extras=_GM)
    @app_commands.describe(tool="Which tool, or “all”", state="From the next turn")
    @app_commands.autocomplete(tool=_tools_or_all)
    @app_commands.choices(state=suggestions.choices(_STATES))
    async def switch(self, interaction: Interaction, tool: str, state: str) -> None:
        """Switch a tool on or off in this Salon"""
        visit = Visit.of(interaction)
        await defer(interaction)
        names = list(TOOLS) if tool.strip().lower() == ALL else [switches.named(tool).name]
        await _show(interaction, await switches.switch(visit.house, visit.salon, dict.fromkeys(names, _STATES[state])))

    @app_commands.command(extras=_GM)
    @app_commands.describe(
        tool="Which tool, even one that is switched off",
        character="In whose name, and with whose knowledge; needed if several are present",
        arguments="Its one text, or a JSON object. Leave it out for a form",
        public="Tell the table that you ran it; by default only you know",
    )
    @app_commands.autocomplete(tool=_tools, character=suggestions.present)
    async def run(
        self,
        interaction: Interaction,
        tool: str,
        character: str | None = None,
        arguments: str | None = None,
        public: bool = False,
    ) -> None:
        """Run a tool by hand, in a character's name"""
        visit, spec = Visit.of(interaction), switches.named(tool)
        seat = await by_hand.seat_meant(visit.house, visit.salon, character)
        fields = (*spec.fields, *spec.optional)
        if arguments is not None or not fields:
            await _run(interaction, seat, spec, by_hand.arguments_from(spec, arguments or ""), public)
            return
        boxes = {field.capitalize(): controls.text_box(field, required=field in spec.fields) for field in fields}
        form_id = _from_form.id(spec.name, seat.character.id, "public" * public)
        await controls.open_form(interaction, f"{spec.name}, for {seat.character.name}", form_id, boxes)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(ToolCommands())
