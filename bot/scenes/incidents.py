"""Faults of our own: logged under a code that the person who met one can pass on."""

import logging
import secrets
import traceback

log = logging.getLogger(__name__)


def report(error: BaseException) -> str:
    """Log where it happened, and give the words to show. Its message stays out, since that may quote the story."""
    code = secrets.token_hex(3)
    frames = "".join(traceback.format_tb(error.__traceback__))
    detail = getattr(error, "sqlite_errorname", None) or getattr(error, "strerror", None) or getattr(error, "code", "")
    log.error("Incident %s: %s %s\n%s", code, type(error).__qualname__, detail, frames)
    return f"Something went wrong on Soirée's side. Try again, and if it recurs give the operator the code `{code}`."
