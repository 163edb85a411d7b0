"""What every noun shares."""

import unicodedata
from collections.abc import Callable
from datetime import datetime

from pydantic import BaseModel, ConfigDict

Clock = Callable[[], datetime]
"""Gives the present moment, in UTC."""


class Noun(BaseModel):
    model_config = ConfigDict(frozen=True)


def name_key(name: str) -> str:
    """The form in which two names are compared: letter case, width and spacing make no difference."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
