"""Picking an Enclave, its cast and its schedule, for those who would rather not type."""

from discord.app_commands import Choice

from bot.domain.base import name_key
from bot.domain.confidence import Party
from bot.domain.enclave import DEFAULT_TURNS, Terms
from bot.domain.errors import SoireeError
from bot.domain.salon import Salon
from bot.enclaves import cron, founding
from bot.scenes import roles
from bot.scenes.roles import Role
from bot.storage import enclaves, salons

from .. import confiding, controls, suggestions
from ..answers import Interaction, defer
from ..enclave_threads import check_founder, open_enclave
from ..visits import Visit

_TURNS = (10, 20, DEFAULT_TURNS, 60, 120)


async def meant(interaction: Interaction, typed: str | None) -> Salon:
    """The one that is named; else the one in this thread, or the only one that the person runs."""
    visit = Visit.of(interaction)
    if typed is None and visit.here and visit.here.unattended:
        salon = visit.here
    else:
        own = await enclaves.run_by(visit.house.db, visit.server.id, visit.person.account_id)
        found = [each for each in own if typed is None or name_key(typed) in (str(each.salon_id), name_key(each.name))]
        if not own:
            raise SoireeError("Your campaigns have no Enclave. `/enclave create` opens one.")
        if len(found) != 1:
            raise SoireeError("Use this in the Enclave's thread, or pick one from the list under `enclave`.")
        salon = await salons.get(visit.house.db, found[0].salon_id)
    roles.check(Role.CAMPAIGN_GM, visit.person, visit.server, salon)
    return salon


@suggestions.guarded
async def own_enclaves(interaction: Interaction, typed: str) -> list[Choice[str]]:
    visit = Visit.of(interaction)
    own = await enclaves.run_by(visit.house.db, visit.server.id, visit.person.account_id)
    found = [Choice(name=each.name, value=str(each.salon_id)) for each in own if name_key(typed) in name_key(each.name)]
    return found[: controls.MAX_OPTIONS]


@suggestions.guarded
async def cast(interaction: Interaction, typed: str) -> list[Choice[str]]:
    visit = Visit.of(interaction)
    characters, _ = await visit.house.cast.survey(visit.server.id)
    return confiding.names([Party(name=each.name, character_id=each.id) for each in characters], typed)


@suggestions.guarded
async def schedules(interaction: Interaction, typed: str) -> list[Choice[str]]:
    offered = cron.COMMON | {"No schedule": cron.OFF}
    key = name_key(typed)
    return [Choice(name=label, value=each) for label, each in offered.items() if key in name_key(f"{label} {each}")]


async def ask(interaction: Interaction) -> None:
    visit = Visit.of(interaction)
    check_founder(visit)
    characters, _ = await visit.house.cast.survey(visit.server.id)
    if len(characters) < 2:
        raise SoireeError("An Enclave takes two characters. Add one with `/character create` or `/character import`.")
    seated = {seat.character.id for seat in visit.here.present} if visit.here else set()
    people = (controls.option(each.name, each.id, chosen=each.id in seated) for each in characters)
    times = (controls.option(label, each, chosen=not index) for index, (label, each) in enumerate(_when().items()))
    turns = (controls.option(f"{count} turns", count, chosen=count == DEFAULT_TURNS) for count in _TURNS)
    doors = (controls.option("Whoever can read this channel", "open", chosen=True), controls.option("GMs only", "shut"))
    fields = {
        "Who talks (at least two)": controls.select("cast", people, many=True),
        "About what": controls.text_box("topic", required=True),
        "When": controls.select("cron", times),
        "For how long": controls.select("turns", turns),
        "Who may listen": controls.select("door", doors),
    }
    await controls.open_form(interaction, "A new Enclave", _from_form.id(), fields)


def _when() -> dict[str, str]:
    return {"Once, now": cron.OFF} | cron.COMMON


@controls.action("enclave-form", Role.GM)
async def _from_form(interaction: Interaction, *_: str) -> None:
    visit, filled, ticked = Visit.of(interaction), controls.filled(interaction), controls.ticked(interaction, "cast")
    check_founder(visit)
    await defer(interaction)
    characters, _faults = await visit.house.cast.survey(visit.server.id)
    chosen = [each for each in characters if str(each.id) in ticked]
    terms = Terms(turns=int(filled["turns"]), cron=filled["cron"])
    planned = await founding.plan(visit.house, visit.here, chosen, filled["topic"], terms)
    await open_enclave(interaction, planned, private=filled["door"] == "shut" or None)
