"""Letting slow scenes wait."""

from bot.scenes import housekeeping


async def hours_pass(party, hours):
    await party.env.advance_time(hours * 3600)
    await housekeeping.each_minute(party.house)
    await party.house.workers.idle()


def pinged(party):
    """Whom Discord was allowed to notify, once for each time."""
    bodies = (request.json for request in party.env.http_requests if isinstance(request.json, dict))
    return [int(each) for body in bodies for each in (body.get("allowed_mentions") or {}).get("users", ())]
