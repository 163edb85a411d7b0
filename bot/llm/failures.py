"""The ways in which a model call fails."""

from enum import StrEnum

from bot.domain.errors import SoireeError


class Fault(StrEnum):
    BUSY = "busy"
    """Rate limit, server error, no connection or a garbled answer: another try may work."""
    TIMEOUT = "timeout"
    TOO_LONG = "too long"
    """The request passed the model's context."""
    REFUSED = "refused"
    """The provider's content filter."""
    REJECTED = "rejected"
    """The provider will not take this request."""
    SET_UP = "set-up"
    """A wrong key or model name, or no credit left: nothing works until the operator acts."""
    CAPPED = "capped"
    """One of the house's own budgets."""


class ModelFailure(SoireeError):
    """Its text is Soirée's own, never the provider's, which may quote a key or the story."""

    def __init__(self, fault: Fault, text: str, *, retry_after: float | None = None, billed: bool = False) -> None:
        super().__init__(text)
        self.fault = fault
        self.retry_after = retry_after
        self.billed = billed
        """The provider may have done the work, and charged for it."""
