"""What a model call is charged to."""

from datetime import datetime
from enum import StrEnum

from .base import Noun


class Unit(StrEnum):
    TOKENS = "tokens"
    USD = "usd"


class Meter(Noun):
    """A part of the ledger: one server's spending, or the whole house's, over a span of time."""

    unit: Unit
    server_id: int | None
    since: datetime
    until: datetime


class Budget(Noun):
    meter: Meter
    limit: float
    """0 is no cap."""


class Bill(Noun):
    purpose: str
    budgets: tuple[Budget, ...]
    server_id: int | None = None
    salon_id: int | None = None
    character_id: int | None = None
    turn_id: int | None = None
