"""What the status commands say."""

from bot.domain.character import Sheet
from bot.domain.errors import BrokenFile
from bot.domain.line import Line
from bot.domain.people import Server
from bot.domain.salon import Salon, Seat
from bot.domain.spending import Unit
from bot.domain.template import FREE
from bot.domain.turn import Turn
from bot.llm.budgets import amount
from bot.prompting.brief import fill
from bot.scenes.host import listed, mentions, plain
from bot.scenes.house import House
from bot.scenes.instructions import templates
from bot.storage import dispatches, held, informs
from bot.turns.floor import awaited

from .. import channels
from ..answers import shortened
from ..channels import Channel

_WITHOUT = {"manage_webhooks": "characters speak under my name", "attach_files": "new portraits are not shown"}


def settings(salon: Salon) -> str:
    lines = [f"Pace: {salon.pace}. Replies: {salon.length}, at most {salon.chain_cap} in a row."]
    lines += ["It is mature."] * salon.mature
    lines += [templates.described(salon.template)] * (salon.template != FREE)
    lines += ["The safeguards are off."] * (not salon.safeguards)
    return "\n".join(lines)


def hindrances(channel: Channel) -> list[str]:
    if trouble := channels.hindrance(channel):
        return [f"⚠️ {trouble}"]
    return [
        f"⚠️ I lack {name} here, so {result}."
        for permission, result in _WITHOUT.items()
        for name in channels.missing(channel, permission)
    ]


async def salon_status(house: House, salon: Salon, channel: Channel, *, for_gm: bool) -> str:
    sheets = await house.cast.sheets([seat.character for seat in salon.cast]) if for_gm else {}
    names = {seat.character.id: plain(seat.character.name) for seat in salon.seats}
    lines = [
        f"**This Salon is {salon.state}**, in the campaign {plain(salon.campaign.name)}, "
        f"run by {mentions(salon.campaign.gm_ids)}.",
        settings(salon),
        *(_seat(seat, sheets.get(seat.character.id)) for seat in salon.cast),
    ]
    if not salon.cast:
        lines.append("No character is seated.")
    for dispatch in await dispatches.of_salon(house.db, salon.id) if salon.pending.dispatches else ():
        if dispatch.asked_id is None:
            lines.append(f"{plain(dispatch.character.name)}'s turn waits for its courier, who finds it in `/courier`.")
    if salon.cues:
        lines.append(f"Called on: {listed(names[cue.character_id] for cue in salon.cues)}.")
    if for_gm and salon.pending.informs:
        owed = dict.fromkeys(name for inform in await informs.pending(house.db, salon.id) for name in inform.owed_to)
        lines.append(f"Still owed an inform: {listed(map(plain, owed))}.")
    if for_gm and (replies := await held.of_salon(house.db, salon.id)):
        lines.append(f"Replies that wait for you in `/line held`: {len(replies)}.")
    if waiting := awaited(salon.floor):
        lines.append(f"This round waits for {mentions(waiting)}.")
    return "\n".join([*lines, *hindrances(channel)])


def _seat(seat: Seat, sheet: Sheet | BrokenFile | None) -> str:
    details = [str(seat.status), *["narrator"] * seat.narrates]
    if isinstance(sheet, BrokenFile):
        details.append(f"⚠️ {sheet}")
    elif sheet:
        talkativeness = sheet.talkativeness if seat.talkativeness is None else seat.talkativeness
        details += [f"profile {plain(seat.profile or 'default')}", f"talkativeness {talkativeness:g}"]
        details += [f"prompt {plain(seat.prompt)}"] if seat.prompt else []
        details += [f"subprompt {plain(each.name)}" for each in seat.ticked(sheet)]
    return f"- **{plain(seat.character.name)}**: {', '.join(details)}"


async def server_status(house: House, server: Server) -> str:
    role = f"<@&{server.gm_role_id}>, and " if server.gm_role_id else ""
    lines = [
        f"Game masters: {role}whoever has Manage Server.",
        f"Time zone: {server.zone_name or 'not set, so days end at midnight UTC and the cast is not told the time'}.",
    ]
    lines += _rules(house, server)
    for budget in house.caps.budgets(server, house.clock()):
        meter = budget.meter
        spent = amount(meter.unit, await house.models.gate.spent(meter))
        cap = f"of {amount(meter.unit, budget.limit)}" if budget.limit else "with no cap"
        lines.append(f"Today, {'here' if meter.server_id else 'in the whole house'}: {spent} {cap}.")
    return "\n".join(lines)


def _rules(house: House, server: Server) -> list[str]:
    rules, days = server.rules, house.caps.days_kept(server)
    log = f"<#{rules.log_channel_id}>" if rules.log_channel_id else "none, so flags go to the game masters by DM"
    concierge = f"checks every line, in {rules.concierge} mode"
    if not house.profiles.concierge:
        concierge = "reviews each chapter, and flags" if house.profiles.utility else "has no model, and checks nothing"
    return [
        f"Log: {log}. The Concierge {concierge}. Blocked words: {len(rules.blocked_words)}.",
        f"A pause is lifted by a game master{'' if rules.only_gms_resume else ' or a moderator'}.",
        f"Each player: {rules.daily_answers or 'any number of'} answers a day, {rules.own_characters} own characters"
        f"{', private chats' * rules.chats}{', joins by a click' * rules.join_by_click}.",
        f"Lines are kept for {f'{days} days, and older ones go tonight' if days else 'good'}.",
    ]


def turn_summary(line: Line, turn: Turn) -> str:
    usage = turn.usage
    price = "at an unknown price" if usage.usd is None else f"${usage.usd:.4f}"
    return (
        f"**{plain(line.speaker)}**, on the profile {plain(turn.profile or '')}, given {len(turn.input_ids)} lines.\n"
        f"{turn.calls} model call{'s' * (turn.calls != 1)}: {amount(Unit.TOKENS, usage.prompt_tokens)} read "
        f"({usage.cached_tokens:,} cached) and {usage.completion_tokens:,} written, {price}.\n"
        + ("Its prompt is attached." if turn.prompt else "Its prompt is not kept: it is old, or a line in it changed.")
    )


def character_summary(sheet: Sheet) -> str:
    facts = {
        "Also called": ", ".join(sheet.names[1:]),
        "Pronouns": sheet.pronouns,
        "Title": sheet.title,
        "Talkativeness": f"{sheet.talkativeness:g}",
        "Identity": fill(sheet.identity, sheet) or "none, so others are told only the name",
        "Description": fill(sheet.description, sheet),
        "Personality": fill(sheet.personality, sheet),
        "Prompts": ", ".join(prompt.name for prompt in sheet.prompts),
        "Scenarios": ", ".join(scenario.name for scenario in sheet.scenarios),
        "Subprompts": ", ".join(subprompt.name for subprompt in sheet.subprompts),
        "Greetings": str(len(sheet.greetings)),
    }
    shown = (f"**{label}:** {shortened(' '.join(text.split()), 260)}" for label, text in facts.items() if text)
    return "\n".join([f"## {plain(sheet.name)}", *shown])
