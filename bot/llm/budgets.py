"""The daily caps."""

from datetime import UTC, datetime, time, timedelta, tzinfo

from bot.domain.base import Noun
from bot.domain.people import Server
from bot.domain.spending import Budget, Meter, Unit

from .profiles import Profile

ENCLAVES_SHARE = 0.5
"""Of each daily cap, so that the rest is there for Salons with people in them."""


def today(now: datetime, zone: tzinfo) -> tuple[datetime, datetime]:
    day = now.astimezone(zone).date()
    start, end = (datetime.combine(day + timedelta(days), time(), zone).astimezone(UTC) for days in (0, 1))
    return start, end


class Caps(Noun):
    """0 is no cap."""

    daily_tokens: int = 0
    daily_usd: float = 0
    rounds_per_minute: int = 0
    keep_days: int = 0
    backup_days: int = 0

    def days_kept(self, server: Server) -> int:
        return min(filter(None, (server.rules.keep_days, self.keep_days)), default=0)

    def budgets(self, server: Server | None, now: datetime) -> tuple[Budget, ...]:
        """The house's dollars by the UTC day, and the server's tokens by its own."""
        lifted = bool(server and server.caps_lifted_until and now < server.caps_lifted_until)

        def budget(unit: Unit, server_id: int | None, zone: tzinfo, limit: float) -> Budget:
            since, until = today(now, zone)
            meter = Meter(unit=unit, server_id=server_id, since=since, until=until)
            return Budget(meter=meter, limit=0 if lifted else limit)

        dollars = budget(Unit.USD, None, UTC, self.daily_usd)
        return (budget(Unit.TOKENS, server.id, server.zone, self.daily_tokens), dollars) if server else (dollars,)

    def for_enclaves(self, server: Server, now: datetime) -> tuple[Budget, ...]:
        """Their part of each of those. A server can set their tokens itself."""

        def part(whole: Budget) -> Budget:
            chosen = server.enclave_tokens if whole.meter.unit == Unit.TOKENS else 0
            meter = whole.meter.model_copy(update={"unattended": True})
            return Budget(meter=meter, limit=chosen or whole.limit * ENCLAVES_SHARE)

        return tuple(map(part, self.budgets(server, now)))


def amount(unit: Unit, value: float) -> str:
    if unit == Unit.TOKENS:
        return f"{value:,.0f} tokens"
    return f"${value:.4f}" if value < 0.1 and value != round(value, 2) else f"${value:,.2f}"


def describe(budget: Budget) -> str:
    meter = budget.meter
    limit, owner = amount(meter.unit, budget.limit), "this server's" if meter.server_id else "the house's"
    if meter.run_id:
        return "this run's cap on dollars"
    return f"{owner} daily allowance of {limit}{' for Enclaves' * meter.unattended}"


def unpriced(profile: Profile) -> str:
    return (
        f"A cap in dollars cannot hold, since the price of the profile “{profile.name}” is unknown. Use one such as "
        "`tokens: 50000` in its place, or ask the operator to give the profile `input_usd_per_million` and "
        "`output_usd_per_million`."
    )
