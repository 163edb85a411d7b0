"""A GM runs a tool in a character's name. It is no turn of the floor's, so a Courier's can go on waiting."""

from collections.abc import Mapping
from typing import Any

from bot.domain.character import Sheet
from bot.domain.confidence import Speech
from bot.domain.errors import SoireeError
from bot.domain.line import Kind, Viewer, Way
from bot.domain.people import Person
from bot.domain.request import ToolCall
from bot.domain.salon import Salon, Seat
from bot.domain.turn import TurnState
from bot.llm.written_calls import read_arguments
from bot.prompting.brief import Brief
from bot.prompting.transcript import WINDOW, window
from bot.storage import lines

from .. import conductor, cues, host, running, seating, turn
from ..company import present_sheets
from ..confidences import private_post
from ..house import House
from ..pascal import roster
from ..speaking import deeds, replying
from ..speaking.toolbox import Toolbox
from ..speaking.tools.bench import Spec
from ..story import backstory
from ..wardrobe import changing, figures

PROSPERO = "Prospero"


async def seat_meant(house: House, salon: Salon, typed: str | None) -> Seat:
    if typed is None and len(salon.present) != 1:
        raise SoireeError("A tool is run in a character's name. Give one who is in the scene under `character`.")
    return salon.present[0] if typed is None else await seating.seated(house, salon, typed)


def arguments_from(spec: Spec, typed: str) -> dict[str, Any]:
    """A JSON object; or just the text, for a tool that needs only one."""
    if typed.lstrip().startswith("{") and (arguments := read_arguments(typed)):
        return arguments
    if len(fields := spec.fields or spec.optional[:1]) == 1:
        return {fields[0]: typed}
    if not fields:
        return {}
    example = ", ".join(f'"{field}": "…"' for field in fields)
    raise SoireeError(f"`{spec.name}` takes `{{{example}}}`. Or leave `arguments` out, and fill in a form.")


async def offers(house: House, salon: Salon) -> dict[str, list[str]]:
    """For each tool, those who would be offered it on their next turn."""
    sheets, found = await present_sheets(house, salon), dict[str, list[str]]()
    for seat in salon.present:
        if seat.character.id in sheets:
            toolbox = await _toolbox(house, salon, seat, sheets)
            toolbox.one_round = house.profiles.is_courier(seat.profile)
            for tool in toolbox.offered:
                found.setdefault(tool.name, []).append(seat.character.name)
    return found


async def run(
    house: House, salon: Salon, gm: Person, seat: Seat, spec: Spec, arguments: dict[str, Any], *, public: bool
) -> str:
    """Whatever the switches say. Gives the result, which may hold secrets and so is for the GM alone."""
    name = host.plain(seat.character.name)
    if not seat.present:
        raise SoireeError(f"{name} is not in the scene. Bring them back with `/salon seat`.")
    await house.cast.sheet(seat.character)  # so that a broken vault is named
    toolbox = await _toolbox(house, salon, seat, await present_sheets(house, salon))
    toolbox.by_hand, toolbox.in_private = gm, not public
    if not (spec.works_unoffered or spec.offer(toolbox)):
        raise SoireeError(
            f"`{spec.name}` has nothing to work on for {name} here. `/tools list` shows who can use what."
        )
    result = await toolbox.run(ToolCall(id="", name=spec.name, arguments=arguments))
    if result.failed:
        raise SoireeError(result.text)

    masked = salon.server.masked
    async with house.db.transaction() as tx:
        salon = await running.unless_closed(tx, salon)
        if public:
            text = f"{PROSPERO} runs `{spec.name}` for {name}, at the word of <@{gm.account_id}>."
            await host.notice(house, tx, salon.id, text)
        speech = Speech(
            turn_id=await turn.record(house, tx, toolbox.brief, (), TurnState.SAVED),
            speaker=toolbox.caller,
            text="",
            confidences=tuple(each.model_copy(update={"text": masked(each.text)}) for each in toolbox.confidences),
            deeds=tuple(toolbox.deeds),
        )
        await deeds.save(house, tx, salon, speech)
        if change := toolbox.change:
            await changing.save(
                house, tx, salon, seat.character.id, change.model_copy(update={"news": change.news * public})
            )
    private_post.wake(house, salon.id)
    await conductor.proceed(house, salon.id)
    return result.text


async def post(house: House, salon: Salon, gm: Person, result: str) -> None:
    """For the table and the cast. It starts no turn."""
    text = f"{salon.server.masked(cues.check_words(result))}\n-# Run by {host.plain(gm.name)}"
    async with house.db.transaction() as tx:
        details = {"way": Way.ANNOUNCEMENT, "account_id": gm.account_id}
        await lines.add(tx, salon.id, Kind.HOST, PROSPERO, text, house.clock(), **details)
    await conductor.proceed(house, salon.id)


async def _toolbox(house: House, salon: Salon, seat: Seat, sheets: Mapping[int, Sheet]) -> Toolbox:
    """With less than a turn is told, since gathering that would read out letters and move the lore's timers."""
    character_id = seat.character.id
    latest = await backstory.latest(house.db, Viewer(character_id=character_id), salon, 2 * WINDOW)
    figure, _ = await figures.for_turn(house, salon, character_id, sheets, None)
    brief = Brief(
        salon=salon,
        seat=seat,
        sheet=sheets[character_id],
        lines=window(latest, seat.window_from),
        others=[sheet for key, sheet in sheets.items() if key != character_id],
        figure=figure,
        custom_tools=await roster.of_character(house, salon, character_id, sheets),
    )
    return replying.toolbox_for(house, brief, sheets, None, None)
