"""/server: roles, the time zone, safety and the daily caps."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord_io import controls, readers, suggestions, uploads
from bot.discord_io.answers import Interaction, answer, defer, text_file
from bot.discord_io.pages import reports
from bot.discord_io.visits import Visit, needs
from bot.domain.prose import utf16_length
from bot.domain.safety import Mode
from bot.enclaves import allowance, timetable
from bot.scenes import estate
from bot.scenes.roles import Role
from bot.storage import servers


async def _zones(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return suggestions.matching(estate.ZONES, typed.replace(" ", "_"))


async def _report(interaction: Interaction) -> None:
    visit = Visit.of(interaction)
    house, server = visit.house, await servers.get(visit.house.db, visit.server.id)
    await answer(interaction, f"{await reports.server_status(house, server)}\n{await allowance.report(house, server)}")


async def _block(interaction: Interaction, typed: str) -> None:
    visit = Visit.of(interaction)
    rules = await estate.block_words(visit.house, visit.server.id, typed)
    await answer(interaction, f"Blocked words: {len(rules.blocked_words)}. They are masked from the next line.")


@controls.action("blocked-words", Role.MANAGER)
async def _save_words(interaction: Interaction) -> None:
    await _block(interaction, controls.filled(interaction)["words"])


class ServerCommands(commands.GroupCog, name="server", description="Soirée's settings for this server"):
    @app_commands.command(extras=needs(Role.MANAGER))
    @app_commands.describe(
        gm_role="Its members are game masters",
        timezone="Where your community lives",
        no_gm_role="Leave only those with Manage Server as game masters",
        enclave_tokens="A day's tokens for all Enclaves together; 0 is half of the server's daily cap",
    )
    @app_commands.autocomplete(timezone=_zones)
    async def settings(
        self,
        interaction: Interaction,
        gm_role: discord.Role | None = None,
        timezone: str | None = None,
        no_gm_role: bool = False,
        enclave_tokens: app_commands.Range[int, 0, 10**12] | None = None,
    ) -> None:
        """Set the game masters' role, the time zone and the Enclaves' daily tokens"""
        visit = Visit.of(interaction)
        if timezone:
            await estate.set_zone(visit.house, visit.server, timezone)
            await timetable.replan(visit.house, visit.server.id)
        if gm_role or no_gm_role:
            await estate.set_gm_role(visit.house, visit.server, gm_role.id if gm_role else None)
        if enclave_tokens is not None:
            await allowance.set_tokens(visit.house, visit.server, enclave_tokens)
        if timezone or enclave_tokens is not None:
            await allowance.rouse(visit.house, visit.server.id)
        await _report(interaction)

    @app_commands.command(extras=needs(Role.MANAGER))
    @app_commands.describe(
        log="A private channel for flags, reports and what game masters do",
        no_log="Keep no log; flags then go to the game masters by DM",
        concierge="Flag lines, hold them for review, or route mature ones to a profile for them",
        only_gms_resume="Moderators can still pause a scene, but only its game masters lift a pause or an X-card",
    )
    @app_commands.choices(concierge=suggestions.choices(Mode))
    async def safety(
        self,
        interaction: Interaction,
        log: discord.TextChannel | None = None,
        no_log: bool = False,
        concierge: str | None = None,
        only_gms_resume: bool | None = None,
    ) -> None:
        """Set the moderators' log, the Concierge's mode, and who lifts a pause"""
        visit = Visit.of(interaction)
        if log:
            readers.check_log(log)
        await estate.set_safety(
            visit.house, visit.server, log.id if log else 0 if no_log else None, Mode(concierge) if concierge else None
        )
        await estate.set_rules(visit.house, visit.server.id, only_gms_resume=only_gms_resume)
        await _report(interaction)

    @app_commands.command(name="blocked-words", extras=needs(Role.MANAGER))
    @app_commands.describe(file="A text file, in place of the form")
    async def blocked_words(self, interaction: Interaction, file: discord.Attachment | None = None) -> None:
        """Choose words that are masked in what characters say"""
        listed = ", ".join(Visit.of(interaction).server.rules.blocked_words)
        if file:
            await defer(interaction)
            await _block(interaction, await uploads.read_text(file, 100_000))
        elif utf16_length(listed) > controls.TEXT_BOX:
            await answer(
                interaction,
                "The list is too long for a form. Edit this, and use it as `file`.",
                file=text_file("blocked-words.txt", listed),
            )
        else:
            box = {"With commas; darn* also masks darned": controls.text_box("words", listed)}
            await controls.open_form(interaction, "Blocked words", _save_words.id(), box)

    @app_commands.command(extras=needs(Role.MANAGER))
    @app_commands.describe(
        daily_answers="Replies that one player can set off in a day; 0 is no limit",
        join_by_click="Nobody is heard until they have read where their words go, and clicked Join",
        own_characters="How many characters a player may submit; 0 is none",
        chats="Players may open private threads with /chat",
        keep_days="Lines older than this, and all that is remembered of them, are forgotten each night; 0 keeps all",
    )
    async def players(
        self,
        interaction: Interaction,
        daily_answers: app_commands.Range[int, 0, 100_000] | None = None,
        join_by_click: bool | None = None,
        own_characters: app_commands.Range[int, 0, 25] | None = None,
        chats: bool | None = None,
        keep_days: app_commands.Range[int, 0, 36_500] | None = None,
    ) -> None:
        """Set players' quotas, joining, own characters, chats, and how long lines are kept"""
        visit = Visit.of(interaction)
        await estate.set_rules(
            visit.house,
            visit.server.id,
            daily_answers=daily_answers,
            join_by_click=join_by_click,
            own_characters=own_characters,
            chats=chats,
            keep_days=keep_days,
        )
        await _report(interaction)

    @app_commands.command(extras=needs(Role.GM))
    async def status(self, interaction: Interaction) -> None:
        """See the settings, and what has been spent today"""
        await _report(interaction)

    @app_commands.command(extras=needs(Role.OPERATOR))
    async def lift(self, interaction: Interaction) -> None:
        """Lift the daily caps for this server until its midnight"""
        visit = Visit.of(interaction)
        until = await estate.lift_caps(visit.house, visit.server)
        await allowance.rouse(visit.house, visit.server.id)
        await answer(interaction, f"This server has no token or dollar cap until <t:{until:.0f}:t>.")


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(ServerCommands())
