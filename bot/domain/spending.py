"""What a model call is charged to."""

from datetime import UTC, datetime
from enum import StrEnum

from .base import Noun

EVER, NEVER = datetime(1970, 1, 1, tzinfo=UTC), datetime(2999, 1, 1, tzinfo=UTC)


class Unit(StrEnum):
    TOKENS = "tokens"
    USD = "usd"


class Meter(Noun):
    """A part of the ledger: one server's spending, or the whole house's, over a span of time."""

    unit: Unit
    server_id: int | None
    since: datetime
    until: datetime
    unattended: bool = False
    """Only what Enclaves spend."""
    run_id: int | None = None
    """Only what one run of an Enclave spends."""


class Budget(Noun):
    meter: Meter
    limit: float
    """0 is no cap."""


class Purse(Noun):
    """An Enclave's latest run, and the dollars that it may spend; 0 is no cap."""

    run_id: int
    usd: float


class Bill(Noun):
    purpose: str
    budgets: tuple[Budget, ...]
    server_id: int | None = None
    salon_id: int | None = None
    character_id: int | None = None
    turn_id: int | None = None

    @property
    def unattended(self) -> bool:
        return any(budget.meter.unattended for budget in self.budgets)

    @property
    def run_id(self) -> int | None:
        return next((budget.meter.run_id for budget in self.budgets if budget.meter.run_id), None)
