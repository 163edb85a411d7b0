"""People add, list, remove and run custom tools."""

import asyncio
from collections.abc import Sequence
from contextlib import nullcontext

from bot.characters import kits
from bot.characters.parsing import blaming, decode
from bot.characters.tool_format import read_tool
from bot.domain.character import Character
from bot.domain.confidence import Party
from bot.domain.custom_tool import MOST_TOOLS, CustomTool
from bot.domain.dice import Hearers, Results, Roll
from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.people import Person
from bot.domain.salon import Salon
from bot.storage import shared_tools, state

from .. import cues, roles, seating
from ..company import present_sheets
from ..host import plain
from ..house import House
from . import custom, dice, reporting, roster, table


async def add(
    house: House, salon: Salon, character: Character | None, filename: str, content: bytes
) -> tuple[CustomTool, bytes | None]:
    """To a vault, or else to the campaign. Gives the tool, and the file that it replaced."""
    with blaming(filename):
        tool = await asyncio.to_thread(read_tool, content)
    if character:
        return tool, await asyncio.to_thread(kits.add, house.cast.folder(character), tool.name, content)
    async with house.db.transaction() as tx:
        before = await shared_tools.take(tx, salon.campaign.id, tool.name)
        if len(await shared_tools.of_campaign(tx, salon.campaign.id)) >= MOST_TOOLS:
            raise SoireeError(f"A campaign has at most {MOST_TOOLS} tools. Remove one first.")
        await shared_tools.add(tx, salon, tool.name, decode(content))
    return tool, before.encode() if before else None


async def remove(house: House, salon: Salon, character: Character | None, name: str) -> bytes:
    """Gives its file."""
    name = name.strip().lower()
    if character:
        before = await asyncio.to_thread(kits.remove, house.cast.folder(character), name)
    else:
        async with house.db.transaction() as tx:
            definition = await shared_tools.take(tx, salon.campaign.id, name)
        before = definition.encode() if definition else None
    if before is None:
        owner = plain(character.name) if character else "The campaign"
        raise SoireeError(f"{owner} has no such tool. `/custom list` shows whose each one is.")
    return before


async def at_hand(
    house: House, salon: Salon, person: Person, character: str | None
) -> tuple[Sequence[CustomTool], Character | None]:
    """The person's own, or for a game master those of a character."""
    if not character:
        return await roster.of_people(house, salon, await present_sheets(house, salon)), None
    if not roles.runs(person, salon.server, salon.campaign):
        raise NotAllowed("Only a game master can run a tool for a character. Leave `character` out.")
    whose = (await seating.seated(house, salon, character)).character
    sheets = await present_sheets(house, salon) | {whose.id: await house.cast.sheet(whose)}
    return await roster.of_character(house, salon, whose.id, sheets), whose


def _entry(tool: CustomTool) -> str:
    defaults = (f"`{name}`" + f" = {plain(each.usual)}" * bool(each.usual) for name, each in tool.parameters.items())
    notes = [*defaults, *["secret"] * tool.secret, *["disabled"] * tool.disabled]
    notes += ["for some characters"] * bool(tool.available_when or tool.withheld_when)
    return f"- `{tool.name}`: {plain(tool.description)}" + (f" ({', '.join(notes)})" if notes else "")


async def describe(house: House, salon: Salon, person: Person) -> str:
    """A game master is also shown whose each is, and the files that cannot be read."""
    sheets = await present_sheets(house, salon)
    if not roles.runs(person, salon.server, salon.campaign):
        return "\n".join(map(_entry, await roster.of_people(house, salon, sheets))) or "There are no custom tools here."
    shelves = [("The campaign", list(map(_entry, await roster.of_campaign(house, salon))))]
    for sheet in sheets.values():
        faults = (f"- ⚠️ {fault}" for fault in sheet.kit.faults.values())
        shelves.append((plain(sheet.name), [*map(_entry, sheet.kit.tools.values()), *faults]))
    listed = "\n".join("\n".join((f"**{owner}**", *entries)) for owner, entries in shelves if entries)
    return listed or "There are no custom tools here. `/custom add` takes a `.tool.json` file."


async def run(
    house: House,
    salon: Salon,
    person: Person,
    name: str,
    values: str,
    character: str | None = None,
    secret: bool | None = None,
    to: str | None = None,
) -> Roll:
    tools, whose = await at_hand(house, salon, person, character)
    tool, character_id = custom.named(name, tools), whose.id if whose else None
    facts = (await house.cast.sheet(whose)).kit.facts if whose else None
    is_gm = roles.runs(person, salon.server, salon.campaign)
    if secret is None:
        secret = tool.secret and not to and (is_gm or salon.dice.results != Results.PUBLIC)

    async def make(roller: Party, hearers: Hearers) -> Roll:
        if tool.consultation and not is_gm:
            await cues.claim_round(house, salon, person)
        known = await state.known_to(house.db, salon, reporting.viewers_in(hearers.audience), character_id)
        roller = Party(name=f"{roller.name} (for {whose.name})") if whose else roller
        bill = house.bill(salon, "tool", character_id)
        attempt = custom.Attempt(roller, hearers, known, facts, bill, dice.draw(house.chance))
        return await custom.use(house, salon, tool, values, attempt)

    # Two who spend the same gold at once must each see what the other left.
    async with house.workers.lock(("state", salon.campaign.id)) if tool.effects else nullcontext():
        return await table.play(house, salon, person, table.Showing(secret, to), make, character_id)
