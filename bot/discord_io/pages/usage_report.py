"""What a server has spent, as a list and a chart."""

import asyncio
import io
from collections.abc import Sequence
from datetime import date, timedelta

import discord
from PIL import Image, ImageDraw, ImageFont

from bot.domain.spending import Unit
from bot.llm.budgets import amount, today
from bot.scenes.host import plain
from bot.storage import campaigns, usage
from bot.storage.usage import By, Total

from ..answers import Interaction, answer
from ..visits import Visit

MOST_ROWS = 12
_WIDTH, _HEIGHT, _MARGIN = 720, 300, 36
_PAPER, _INK, _PAID, _CACHED = "#2b2d31", "#dbdee1", "#f0b232", "#5865f2"


async def show(interaction: Interaction, by: By, count: int) -> None:
    """A manager sees the whole server; another GM, their own campaigns."""
    visit = Visit.of(interaction)
    house, server, person = visit.house, visit.server, visit.person
    noon = house.clock().astimezone(server.zone).replace(hour=12)
    days = [noon - timedelta(days=back) for back in reversed(range(count))]
    spans = [(since.timestamp(), until.timestamp()) for since, until in (today(day, server.zone) for day in days)]
    scope = None
    if not person.manages_server:
        scope = [each.id for each in await campaigns.of_server(house.db, server.id) if person.account_id in each.gm_ids]
    daily = await usage.totals(house.db, server.id, "day", spans, scope)
    if not daily:
        await answer(interaction, f"No model has been called in the last {count} days.")
        return
    rows = daily if by == "day" else await usage.totals(house.db, server.id, by, spans, scope)
    dates, whole = [day.date() for day in days], _sum(daily)
    rest = [f"- {len(rows) - MOST_ROWS} more: {_figures(_sum(rows[MOST_ROWS:]))}"] if len(rows) > MOST_ROWS else []
    lines = [
        f"**{'This server' if scope is None else 'Your campaigns'}, in {count} days:** {_figures(whole)}",
        *(f"- {_label(by, row.key, dates)}: {_figures(row)}" for row in rows[:MOST_ROWS]),
        *rest,
        "-# Tokens are the uncached ones, which the caps count. Dollars are of models with a known price.",
    ]
    chart = await asyncio.to_thread(_chart, dates, daily)
    await answer(interaction, "\n".join(lines), file=discord.File(io.BytesIO(chart), "usage.png"))


def _sum(rows: Sequence[Total]) -> Total:
    priced = [row.usd for row in rows if row.usd is not None]
    calls, tokens, cached, written = map(
        sum, zip(*((r.calls, r.tokens, r.cached, r.written) for r in rows), strict=True)
    )
    return Total(
        None, calls, tokens, cached, written, sum(priced) if priced else None, sum(row.pictures for row in rows)
    )


def _figures(total: Total) -> str:
    price = "" if total.usd is None else f", {amount(Unit.USD, total.usd)}"
    pictures = f" ({total.pictures:,.0f} for pictures)" if total.pictures else ""
    tokens = f"{amount(Unit.TOKENS, total.tokens)}, {total.cache_hits:.0%} from cache"
    return f"{total.calls:,.0f} calls{pictures}, {tokens}{price}"


def _label(by: By, key: int | str | None, dates: Sequence[date]) -> str:
    if key is None:
        return {"salon": "Outside a Salon", "character": "The staff", "player": "Staff and Enclaves"}[by]
    if by == "day":
        return f"{dates[int(key)]:%a %d %b}"
    return {"salon": f"<#{key}>", "player": f"<@{key}>"}.get(by) or plain(str(key))


def _chart(dates: Sequence[date], daily: Sequence[Total]) -> bytes:
    picture, font = Image.new("RGB", (_WIDTH, _HEIGHT), _PAPER), ImageFont.load_default(14)
    pen, peak = ImageDraw.Draw(picture), max(max(day.tokens + day.cached for day in daily), 1)
    step, floor, scale = (_WIDTH - 2 * _MARGIN) / len(dates), _HEIGHT - _MARGIN, (_HEIGHT - 2 * _MARGIN) / peak
    for day in daily:
        left, paid = _MARGIN + step * (int(day.key or 0) + 0.1), floor - day.tokens * scale
        pen.rectangle((left, paid - day.cached * scale, left + 0.8 * step, paid), _CACHED)
        pen.rectangle((left, paid, left + 0.8 * step, floor), _PAID)
    for place in range(len(dates) - 1, -1, -(len(dates) // 10 + 1)):
        pen.text((_MARGIN + step * (place + 0.5), floor + 8), f"{dates[place]:%d %b}", _INK, font, "mt")
    pen.line((_MARGIN, floor, _WIDTH - _MARGIN, floor), _INK)
    pen.text((_MARGIN, 10), f"Tokens a day, up to {peak:,.0f}", _INK, font)
    pen.text((_WIDTH - _MARGIN - 70, 10), "uncached", _PAID, font, "ra")
    pen.text((_WIDTH - _MARGIN, 10), "cached", _CACHED, font, "ra")
    picture.save(buffer := io.BytesIO(), "PNG", compress_level=1)
    return buffer.getvalue()
