"""What a check can find."""

from enum import StrEnum
from typing import NamedTuple


class Grade(StrEnum):
    OK = "ok"
    WARN = "warn"
    """Soirée runs, but less well than it could."""
    FAIL = "FAIL"


class Finding(NamedTuple):
    grade: Grade
    subject: str
    text: str
    """Unless all is well, it ends with the fix."""
