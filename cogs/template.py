"""/template: the marks that a table writes with."""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.discord_io import controls, drafts, referents, suggestions
from bot.discord_io.answers import Interaction, answer, defer
from bot.discord_io.visits import Visit, needs
from bot.domain.template import BUILT_IN, Template
from bot.scenes.instructions import templates
from bot.scenes.roles import Role

Scope = Literal["salon", "campaign"]

_LONGEST_STYLE = 1000
_SCOPE = "This Salon, by default, or its whole campaign"
_CHOICES: dict[str, Template | None] = {**{each.name: each for each in BUILT_IN}, "As the campaign": None}
_LABELS = {
    "action": "Action, such as *text*",
    "speech": 'Speech, such as "text", or just text',
    "thought": "Thought, such as {text}",
    "ooc": "Out of character, such as <<text>> or % text",
}


class TemplateCommands(commands.GroupCog, name="template", description="How action, speech and asides are marked"):
    @app_commands.command(name="set", extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(template="Which", scope=_SCOPE)
    @app_commands.choices(template=suggestions.choices(_CHOICES))
    async def choose(self, interaction: Interaction, template: str, scope: Scope = "salon") -> None:
        """Choose a built-in roleplay template"""
        await defer(interaction)
        await _choose(interaction, _CHOICES[template], scope)

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(scope=_SCOPE)
    async def custom(self, interaction: Interaction, scope: Scope = "salon") -> None:
        """Set your own marks, starting from those in use"""
        salon = Visit.of(interaction).salon
        now = salon.template if scope == "salon" else salon.campaign.template
        typed = templates.typed(now)
        fields = {label: controls.text_box(kind, typed.get(kind, ""), limit=30) for kind, label in _LABELS.items()}
        fields["More on form, such as the tense"] = controls.text_box("style", now.style, limit=_LONGEST_STYLE)
        await controls.open_form(interaction, "Roleplay template", _save.id(salon.id, scope), fields)


async def _choose(interaction: Interaction, template: Template | None, scope: str) -> None:
    visit = Visit.of(interaction)
    await templates.choose(visit.house, visit.salon, template, for_campaign=scope == "campaign")
    await answer(interaction, f"Saved. {templates.described(template or visit.salon.campaign.template)}")


@controls.action("template-form", Role.CAMPAIGN_GM)
async def _save(interaction: Interaction, salon_id: str, scope: str) -> None:
    await defer(interaction)
    form = controls.filled(interaction)
    async with drafts.handed_back(interaction, form["style"]):
        referents.salon(interaction, salon_id)
        await _choose(interaction, templates.from_form(form), scope)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(TemplateCommands())
