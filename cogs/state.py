"""/state: the counts and flags of a game."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io import suggestions
from bot.discord_io.answers import Interaction, answer, defer
from bot.discord_io.visits import Visit, needs
from bot.domain.line import GAME_MASTER
from bot.domain.state import SHARED, Tier, value_of
from bot.scenes.host import plain
from bot.scenes.pascal import keeping
from bot.scenes.roles import Role
from bot.storage import state

_KEY = "Such as gold or kit.health. Tools cannot change one that starts with _"
_SCOPE = "By default where the key already is, or else this scene"


@suggestions.guarded
async def _keys(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    visit = Visit.of(interaction)
    known = await state.known_to(visit.house.db, visit.salon, [GAME_MASTER])
    return suggestions.matching(filter(None, known.merged), typed)


async def _put(interaction: Interaction, scope: str | None, key: str, typed: str) -> None:
    visit, value = Visit.of(interaction), value_of(typed)
    await defer(interaction)
    tier = await keeping.put(visit.house, visit.salon, visit.person, Tier(scope) if scope else None, key, value)
    await answer(interaction, f"{plain(key)} is {'cleared' if value is None else 'set'} for the {tier}.")


class StateCommands(commands.GroupCog, name="state", description="Counts and flags that tools read and change"):
    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    async def show(self, interaction: Interaction) -> None:
        """See the state of this scene, its campaign and the server"""
        visit = Visit.of(interaction)
        await defer(interaction)
        await answer(interaction, await keeping.describe(visit.house, visit.salon))

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(key=_KEY, value="A number, true or false, a text, or any JSON", scope=_SCOPE)
    @app_commands.choices(scope=suggestions.choices(SHARED))
    @app_commands.autocomplete(key=_keys)
    async def set(self, interaction: Interaction, key: str, value: str, scope: str | None = None) -> None:
        """Set a key. The whole cast can read it"""
        await _put(interaction, scope, key, value)

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(key="The key to remove", scope=_SCOPE)
    @app_commands.choices(scope=suggestions.choices(SHARED))
    @app_commands.autocomplete(key=_keys)
    async def clear(self, interaction: Interaction, key: str, scope: str | None = None) -> None:
        """Remove a key"""
        await _put(interaction, scope, key, "null")


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(StateCommands())
