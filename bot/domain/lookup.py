"""Whom a typed name means."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from .base import name_key

K = TypeVar("K")


def bearers(typed: str, names: Mapping[K, Sequence[str]]) -> list[K]:
    """Those whose first name it is, in any letter case; failing that, those who have it as an alias or a word."""
    key = name_key(typed)
    exact = [bearer for bearer, spellings in names.items() if name_key(spellings[0]) == key]
    return exact or [
        bearer
        for bearer, spellings in names.items()
        if key in (*map(name_key, spellings), *name_key(spellings[0]).split())
    ]
