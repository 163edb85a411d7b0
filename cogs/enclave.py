"""/enclave: characters talk by themselves, in a thread."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io import channels, enclave_threads, suggestions
from bot.discord_io.answers import Interaction, answer, defer
from bot.discord_io.pages import enclave_card
from bot.discord_io.pages import enclave_pickers as pickers
from bot.discord_io.visits import Visit, needs
from bot.domain.enclave import Terms
from bot.domain.salon import Salon
from bot.enclaves import founding, orders, status
from bot.scenes import beginning
from bot.scenes.roles import Role
from bot.storage import enclaves, salons

CLOSED_SHOWN = 3
_TERMS = {
    "topic": "The situation that they are in, or what they are to talk about",
    "turns": "Most turns in a run; 30 if no cap is given",
    "tokens": "Most tokens that the voices use in a run",
    "minutes": "Most minutes of talk in a run",
    "usd": "Most dollars for a run, the staff's work included",
    "cron": "When it runs: pick a schedule, or type five-field cron",
    "gap": "Seconds from one post to the next; 2.5 or more",
    "dear_only": "Leave cached tokens out of the count; on by default",
    "freshness": "Hours for which a missed run may still start; 12 by default",
    "destructive": "Let them use tools that delete, such as delete_document; off by default",
}
_WHICH = "Which one, unless you are in its thread"


def _given(**options: object) -> dict[str, object]:
    return {name: value for name, value in options.items() if value is not None}


async def _reachable(interaction: Interaction, typed: str | None) -> Salon:
    await defer(interaction)
    salon = await pickers.meant(interaction, typed)
    channels.check_usable(await channels.locate(interaction.client, salon.place))
    return salon


class EnclaveCommands(commands.GroupCog, name="enclave", description="Let characters talk by themselves"):
    @app_commands.command(extras=needs(Role.GM))
    @app_commands.describe(
        **_TERMS,
        cast="Two or more characters, with commas",
        private="In a private thread, for the game masters",
        profile="Which model voices them all",
    )
    @app_commands.autocomplete(cast=pickers.cast, cron=pickers.schedules, profile=suggestions.profiles)
    async def create(
        self,
        interaction: Interaction,
        cast: str,
        topic: str,
        turns: int | None = None,
        tokens: int | None = None,
        minutes: int | None = None,
        usd: float | None = None,
        cron: str | None = None,
        private: bool | None = None,
        profile: str | None = None,
        gap: float | None = None,
        dear_only: bool | None = None,
        freshness: int | None = None,
        destructive: bool | None = None,
    ) -> None:
        """Open a thread in which characters talk by themselves, now or on a schedule"""
        visit = Visit.of(interaction)
        enclave_threads.check_founder(visit)
        await defer(interaction)
        caps = _given(turns=turns, tokens=tokens, minutes=minutes, usd=usd, dear_only=dear_only)
        terms = Terms.model_validate(caps | _given(cron=cron, gap=gap, freshness=freshness, destructive=destructive))
        characters = await founding.named(visit.house, visit.server.id, cast)
        planned = await founding.plan(visit.house, visit.here, characters, topic, terms, profile)
        await enclave_threads.open_enclave(interaction, planned, private)

    @app_commands.command(extras=needs(Role.GM))
    async def form(self, interaction: Interaction) -> None:
        """Open an Enclave by picking its cast and schedule from lists"""
        await pickers.ask(interaction)

    @app_commands.command(extras=needs(Role.GM))
    @app_commands.describe(**_TERMS, enclave=_WHICH)
    @app_commands.autocomplete(cron=pickers.schedules, enclave=pickers.own_enclaves)
    async def edit(
        self,
        interaction: Interaction,
        topic: str | None = None,
        turns: int | None = None,
        tokens: int | None = None,
        minutes: int | None = None,
        usd: float | None = None,
        cron: str | None = None,
        gap: float | None = None,
        dear_only: bool | None = None,
        freshness: int | None = None,
        destructive: bool | None = None,
        enclave: str | None = None,
    ) -> None:
        """Change the topic, the caps or the schedule. A cap of 0 is none, and the cron “off” is no schedule"""
        house = Visit.of(interaction).house
        await defer(interaction)
        salon, topic = await pickers.meant(interaction, enclave), topic and founding.checked_topic(topic)
        caps = _given(turns=turns, tokens=tokens, minutes=minutes, usd=usd, dear_only=dear_only)
        rest = _given(cron=cron, gap=gap, freshness=freshness, destructive=destructive)
        await founding.amend(house, salon, **caps, **rest)
        if topic:
            await beginning.set_scenario(house, salon, topic)
        await interaction.client.timetable.wind()
        await answer(interaction, await status.card(house.db, salon, await enclaves.get(house.db, salon.id)))

    @app_commands.command(extras=needs(Role.GM))
    @app_commands.describe(enclave=_WHICH)
    @app_commands.autocomplete(enclave=pickers.own_enclaves)
    async def start(self, interaction: Interaction, enclave: str | None = None) -> None:
        """Begin a new run, with every tally at nought"""
        visit = Visit.of(interaction)
        consumed = await orders.start(visit.house, await _reachable(interaction, enclave), visit.person)
        await answer(interaction, status.started(consumed))

    @app_commands.command(extras=needs(Role.GM))
    @app_commands.describe(enclave=_WHICH)
    @app_commands.autocomplete(enclave=pickers.own_enclaves)
    async def pause(self, interaction: Interaction, enclave: str | None = None) -> None:
        """Hold the run and the schedule"""
        visit = Visit.of(interaction)
        await defer(interaction)
        await orders.pause(visit.house, await pickers.meant(interaction, enclave), visit.person)
        await answer(interaction, "Paused. `/enclave resume` goes on with the same tallies.")

    @app_commands.command(extras=needs(Role.GM))
    @app_commands.describe(enclave=_WHICH)
    @app_commands.autocomplete(enclave=pickers.own_enclaves)
    async def resume(self, interaction: Interaction, enclave: str | None = None) -> None:
        """Go on with the same run"""
        await orders.resume(Visit.of(interaction).house, await _reachable(interaction, enclave))
        await answer(interaction, "Resumed.")

    @app_commands.command(extras=needs(Role.GM))
    @app_commands.describe(enclave=_WHICH)
    @app_commands.autocomplete(enclave=pickers.own_enclaves)
    async def stop(self, interaction: Interaction, enclave: str | None = None) -> None:
        """End the run now. A schedule stays"""
        await defer(interaction)
        await orders.stop(Visit.of(interaction).house, await pickers.meant(interaction, enclave))
        await answer(interaction, "Stopped. `/enclave start` begins another run.")

    @app_commands.command(name="status", extras=needs(Role.GM))
    @app_commands.describe(enclave=_WHICH)
    @app_commands.autocomplete(enclave=pickers.own_enclaves)
    async def show_status(self, interaction: Interaction, enclave: str | None = None) -> None:
        """See the tallies, the next times and the latest runs"""
        db, salon = Visit.of(interaction).house.db, await pickers.meant(interaction, enclave)
        found = await enclaves.get(db, salon.id)
        text = "\n".join([await status.card(db, salon, found), await status.history(db, found)])
        is_here = salon.place.channel_id == interaction.channel_id
        await answer(interaction, text, view=enclave_card.buttons(salon, found) if is_here else None)

    @app_commands.command(name="list", extras=needs(Role.GM))
    async def show_list(self, interaction: Interaction) -> None:
        """See the Enclaves of your campaigns"""
        visit = Visit.of(interaction)
        await defer(interaction)
        db, whose = visit.house.db, (visit.server.id, visit.person.account_id)
        own = [*await enclaves.run_by(db, *whose), *await enclaves.run_by(db, *whose, closed=True, most=CLOSED_SHOWN)]
        lines = [status.entry(await salons.get(db, each.salon_id), each) for each in own]
        await answer(interaction, "\n".join(lines) or "Your campaigns have no Enclave. `/enclave create` opens one.")


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(EnclaveCommands())
