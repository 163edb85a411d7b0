"""Five-field cron. cronsim reads it, since APScheduler's own trigger numbers weekdays from Monday."""

from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo

from apscheduler.triggers.base import BaseTrigger
from cronsim import CronSim, CronSimError

from bot.domain.base import name_key
from bot.domain.errors import SoireeError

COMMON = {
    "Every evening at 20:00": "0 20 * * *",
    "Every morning at 08:00": "0 8 * * *",
    "Every night at 04:00": "0 4 * * *",
    "Weekdays at 18:00": "0 18 * * 1-5",
    "Saturdays at noon": "0 12 * * 6",
    "Sundays at 20:00": "0 20 * * 0",
    "Every six hours": "0 */6 * * *",
    "Every hour": "0 * * * *",
    "On the first of the month at noon": "0 12 1 * *",
}
OFF = "off"
LONGEST = 100
_SPELLINGS = {name_key(label): cron for label, cron in COMMON.items()} | {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
}


def checked(typed: str, now: datetime) -> str:
    """Empty for no schedule."""
    key = name_key(typed.replace("`", "").strip("\"'“” "))
    if key in ("", OFF, "none"):
        return ""
    cron = _SPELLINGS.get(key, key)
    try:
        if len(cron) > LONGEST or len(cron.split()) != 5:
            raise CronSimError(f"It needs five fields, in at most {LONGEST} characters")
        if not next(times(cron, UTC, now), None):
            raise CronSimError("Its day never comes")
    except (CronSimError, ValueError) as error:
        cause = error if isinstance(error, CronSimError) else "Bad number"
        raise SoireeError(
            f"That is no schedule. {cause}. Pick one from the list, or write the minute, hour, day of the month, "
            "month and weekday: `0 20 * * 1-5` is 20:00 on weekdays."
        ) from None
    return cron


def times(cron: str, zone: tzinfo, after: datetime) -> Iterator[datetime]:
    """In UTC, since two times of one zone compare by the wall clock, which shows one hour twice each autumn."""
    found = (each.astimezone(UTC) for each in CronSim(cron, after.astimezone(zone)))
    return (each for each in found if each > after)


class Trigger(BaseTrigger):  # type: ignore[misc]
    def __init__(self, cron: str, zone: tzinfo) -> None:
        self._cron, self._zone = cron, zone

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime | None:
        return next(times(self._cron, self._zone, previous_fire_time or now), None)
