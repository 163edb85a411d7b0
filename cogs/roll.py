"""/roll and /dice: chance, and who may try it."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord_io import confiding, rolls, suggestions
from bot.discord_io.answers import Interaction, answer, defer
from bot.discord_io.visits import Visit, needs
from bot.domain.dice import CastRolls, DiceRules, Results, Rollers
from bot.scenes.pascal import rolling, table
from bot.scenes.roles import Role

_USUAL = ("1d20", "1d20 adv", "1d20 dis", "2d6", "1d100", "4d6kh3", "3d6!", rolling.COIN, rolling.BOTTLE)


@suggestions.guarded
async def _usual(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return suggestions.matching(dict.fromkeys(filter(None, (typed.strip(), *_USUAL))), typed)


@app_commands.command(extras=needs(Role.PLAYER))
@app_commands.describe(
    dice="Such as 1d20+5, 4d6kh3, 1d20 adv, 3d6!, coin or bottle. By default, 1d20",
    reason="What it is for",
    secret=rolls.SECRET,
    to=rolls.TO,
    persona=confiding.PERSONA,
)
@app_commands.autocomplete(dice=_usual, to=confiding.in_scene, persona=confiding.own_personas)
async def roll(
    interaction: Interaction,
    dice: str = "1d20",
    reason: app_commands.Range[str, 1, 200] = "",
    secret: bool = False,
    to: str | None = None,
    persona: str | None = None,
) -> None:
    """Roll dice, flip a coin or spin the bottle"""
    await defer(interaction)
    visit = await confiding.acting(interaction)
    made = await table.roll(visit.house, visit.salon, visit.person, dice, reason, table.Showing(secret, to))
    await rolls.show(interaction, made)


class DiceCommands(commands.GroupCog, name="dice", description="The rules for rolling in this Salon"):
    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(
        players="Which people may roll",
        role="Only game masters and this role may roll",
        characters="When the cast is given dice",
        results="Who sees what players and characters roll",
    )
    @app_commands.choices(
        players=suggestions.choices(Rollers),
        characters=suggestions.choices(CastRolls),
        results=suggestions.choices(Results),
    )
    async def settings(
        self,
        interaction: Interaction,
        players: str | None = None,
        role: discord.Role | None = None,
        characters: str | None = None,
        results: str | None = None,
    ) -> None:
        """See or choose who may roll here, and who sees it"""
        visit = Visit.of(interaction)
        await defer(interaction)
        chosen: dict[str, object] = {"characters": characters, "results": results}
        chosen = {name: value for name, value in chosen.items() if value}
        if role and not role.is_default():
            chosen |= {"players": Rollers.GAME_MASTERS, "role_id": role.id}
        elif players or role:
            chosen |= {"players": players or Rollers.EVERYONE, "role_id": None}
        rules = DiceRules.model_validate(visit.salon.dice.model_dump() | chosen)
        await table.set_rules(visit.house, visit.salon, rules)
        people = f"{rules.players} and <@&{rules.role_id}>" if rules.role_id else rules.players
        await answer(
            interaction,
            f"**Who rolls:** {people}\n**Characters roll:** {rules.characters}\n**Results:** {rules.results}",
        )


async def setup(bot: commands.Bot) -> None:
    bot.tree.add_command(roll)
    await bot.add_cog(DiceCommands())
