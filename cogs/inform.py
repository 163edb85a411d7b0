"""/inform and /informs: telling characters something from outside the story."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io import confiding, controls, suggestions
from bot.discord_io.answers import Interaction, answer, defer, redraw, shortened
from bot.discord_io.visits import Visit, needs
from bot.scenes.confidences import informs
from bot.scenes.host import listed, plain
from bot.scenes.roles import Role
from bot.storage import informs as stored


@suggestions.guarded
async def _recipients(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    visit = Visit.of(interaction)
    known = await informs.recipients(visit.house, visit.salon, visit.person)
    return confiding.names(known, typed, "everyone", *(f"everyone except {p.name}" for p in known if p.character_id))


@app_commands.command(extras=needs(Role.CAMPAIGN_GM))
@app_commands.describe(
    to="A name, several with commas, “everyone”, or “everyone except” a name",
    text="Written to them: You notice that the clock has stopped. Leave it out for a form",
    standing="Tell them on every turn, until you withdraw it",
)
@app_commands.autocomplete(to=_recipients)
async def inform(interaction: Interaction, to: str, text: str | None = None, standing: bool = False) -> None:
    """Have characters know something, with nothing said in the scene"""
    if text is not None:
        await _give(interaction, to, text, standing)
        return
    visit = Visit.of(interaction)
    await informs.resolve(visit.house, visit.salon, visit.person, to)  # so that a wrong name costs no writing
    fields = {"To": controls.text_box("to", to, required=True), "Passage": controls.text_box("text", required=True)}
    await controls.open_form(interaction, "Inform", _from_form.id("standing" * standing), fields)


@app_commands.command(name="informs", extras=needs(Role.CAMPAIGN_GM))
async def list_informs(interaction: Interaction) -> None:
    """See the informs that are still owed, and withdraw any"""
    await _show(interaction)


async def _give(interaction: Interaction, to: str, text: str, standing: bool) -> None:
    visit = Visit.of(interaction)
    given = await informs.give(visit.house, visit.salon, visit.person, to, text, standing=standing)
    cast = listed(plain(party.name) for party in given.to if party.character_id)
    players = listed(plain(party.name) for party in given.to if party.account_id)
    record = {
        f"For {cast}, {'on every turn' if standing else 'until they next speak'}.": any(
            p.character_id for p in given.to
        ),
        f"Sent to {players} by DM.": any(party.account_id for party in given.to),
    }
    buttons = [controls.button("Post it for the players", _post.id(given.inform_id))] * given.to_everyone
    heading = " ".join(words for words, applies in record.items() if applies)
    await answer(interaction, f"{heading}\n>>> {shortened(text, 1200)}", view=controls.view(*buttons))


async def _show(interaction: Interaction) -> None:
    visit = Visit.of(interaction)
    pending = dict(enumerate(await stored.pending(visit.house.db, visit.salon.id), 1))
    lines = []
    for number, each in pending.items():
        entry = f"{number}. **{plain(shortened(listed(each.owed_to), 40))}**{', standing' * each.standing}: {each.text}"
        lines.append(shortened(" ".join(entry.split()), 1900 // len(pending)))
    view = controls.view(*(controls.button(f"Withdraw {n}", _withdraw.id(each.id)) for n, each in pending.items()))
    await (redraw if interaction.message else answer)(
        interaction, "\n".join(lines) or "No inform is pending.", view=view
    )


@controls.action("inform-form", Role.CAMPAIGN_GM)
async def _from_form(interaction: Interaction, standing: str) -> None:
    form = controls.filled(interaction)
    await _give(interaction, form["to"], form["text"], bool(standing))


@controls.action("withdraw", Role.CAMPAIGN_GM)
async def _withdraw(interaction: Interaction, inform_id: str) -> None:
    visit = Visit.of(interaction)
    await informs.withdraw(visit.house, visit.salon, int(inform_id))
    await _show(interaction)


@controls.action("post-inform", Role.CAMPAIGN_GM)
async def _post(interaction: Interaction, inform_id: str) -> None:
    visit = Visit.of(interaction)
    await defer(interaction)
    await informs.post(visit.house, visit.salon, int(inform_id))
    await redraw(interaction, "Posted.")


async def setup(bot: commands.Bot) -> None:
    bot.tree.add_command(inform)
    bot.tree.add_command(list_informs)
