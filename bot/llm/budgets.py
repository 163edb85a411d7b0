"""The daily caps."""

from datetime import UTC, datetime, time, timedelta, tzinfo

from bot.domain.base import Noun
from bot.domain.people import Server
from bot.domain.spending import Budget, Meter, Unit


def today(now: datetime, zone: tzinfo) -> tuple[datetime, datetime]:
    day = now.astimezone(zone).date()
    start, end = (datetime.combine(day + timedelta(days), time(), zone).astimezone(UTC) for days in (0, 1))
    return start, end


class Caps(Noun):
    """0 is no cap."""

    daily_tokens: int = 0
    daily_usd: float = 0
    rounds_per_minute: int = 0

    def budgets(self, server: Server | None, now: datetime) -> tuple[Budget, ...]:
        """The house's dollars by the UTC day, and the server's tokens by its own."""
        lifted = bool(server and server.caps_lifted_until and now < server.caps_lifted_until)

        def budget(unit: Unit, server_id: int | None, zone: tzinfo, limit: float) -> Budget:
            since, until = today(now, zone)
            meter = Meter(unit=unit, server_id=server_id, since=since, until=until)
            return Budget(meter=meter, limit=0 if lifted else limit)

        dollars = budget(Unit.USD, None, UTC, self.daily_usd)
        return (budget(Unit.TOKENS, server.id, server.zone, self.daily_tokens), dollars) if server else (dollars,)


def amount(unit: Unit, value: float) -> str:
    return f"${value:,.2f}" if unit == Unit.USD else f"{value:,.0f} tokens"


def describe(budget: Budget) -> str:
    owner = "this server's" if budget.meter.server_id else "the house's"
    return f"{owner} daily allowance of {amount(budget.meter.unit, budget.limit)}"
