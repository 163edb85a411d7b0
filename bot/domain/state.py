"""State: JSON that a game keeps count in. The nearest tier wins."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import StrEnum
from functools import cached_property
from typing import Any

from .base import Noun
from .errors import SoireeError
from .formulas import Plain, kind_of

LONGEST_PATH, DEEPEST = 200, 8
LONGEST_VALUE, LARGEST = 1000, 8000
"""In characters of JSON: one value, and all of a tier."""

Keys = tuple[str | int, ...]
Tree = dict[str, Any]

_KEY = r"[^.\[\]\s`](?:[^.\[\]\n`]*[^.\[\]\s`])?"
_PATH = re.compile(rf"{_KEY}(?:\.{_KEY}|\[[0-9]{{1,4}}\])*")
_STEP = re.compile(rf"\[([0-9]+)\]|({_KEY})")


class Tier(StrEnum):
    """Nearest first."""

    SCENE = "scene"
    CAMPAIGN = "campaign"
    SERVER = "server"
    CHARACTER = "character"
    """What tools have written over one character's `metadata.json`. It is no part of the merged state."""


SHARED = (Tier.SCENE, Tier.CAMPAIGN, Tier.SERVER)


class StateChange(Noun):
    tier: Tier
    path: tuple[str, ...]
    value: Any = None
    """None removes the key."""
    step: int | float | None = None
    """What it added to a count. None if its value does not hang on the one before."""


def keys_of(path: str) -> Keys:
    path = path.strip()
    if len(path) <= LONGEST_PATH and _PATH.fullmatch(path):
        keys = tuple(key or int(index) for index, key in _STEP.findall(path))
        if len(keys) <= DEEPEST:
            return keys
    raise SoireeError(f"A key looks like `gold`, `kit.health` or `bag[0]`, with at most {DEEPEST} parts.")


def written(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def value_of(typed: str) -> Any:
    """JSON if it is that, and otherwise the text itself."""
    if len(typed) > LONGEST_VALUE:
        raise SoireeError(f"A value has at most {LONGEST_VALUE:,} characters.")
    if typed.count("[") + typed.count("{") <= 100:
        with suppress(ValueError):
            return json.loads(written(json.loads(typed)).encode(errors="replace"))
    return typed.strip()


def find(value: Any, keys: Keys) -> Any:
    for key in keys:
        if isinstance(key, int):
            value = value[key] if isinstance(value, list) and key < len(value) else None
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def wordless(value: Any) -> Any:
    """With every text in it made empty."""
    if isinstance(value, dict):
        return {key: wordless(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(wordless, value))
    return "" if isinstance(value, str) else value


def is_reserved(keys: Keys) -> bool:
    return any(str(key).startswith("_") for key in keys)


def _holds_reserved(value: Any) -> bool:
    if isinstance(value, dict):
        return is_reserved(tuple(value)) or any(map(_holds_reserved, value.values()))
    return isinstance(value, list) and any(map(_holds_reserved, value))


def _with(tree: Any, keys: Keys, value: Any) -> Any:
    """A copy, in which that place holds the value."""
    if not keys:
        return value
    key, inner = keys[0], find(tree, keys[:1])
    if value is None and inner is None:
        return tree
    inner = _with(inner, keys[1:], value)
    if isinstance(key, int):
        items = tree if isinstance(tree, list) else []
        if key > len(items):
            raise SoireeError(f"That list has {len(items)} items, so its next is `[{len(items)}]`.")
        return [*items[:key], *([] if inner is None else [inner]), *items[key + 1 :]]
    fields = (tree if isinstance(tree, dict) else {}) | {key: inner}
    return {name: each for name, each in fields.items() if each is not None}


def _merged(far: Any, near: Any) -> Any:
    if isinstance(far, dict) and isinstance(near, dict):
        return far | {key: _merged(far.get(key), value) for key, value in near.items()}
    return near


class GameState:
    """As some viewers know it."""

    def __init__(self, changes: Iterable[StateChange] = (), tiers: dict[Tier, Tree] | None = None) -> None:
        self.tiers = dict(tiers or {tier: {} for tier in Tier})
        for change in changes:
            self.tiers[change.tier] = _with(self.tiers[change.tier], change.path, change.value)

    def after(self, *changes: StateChange) -> "GameState":
        return GameState(changes, self.tiers)

    @cached_property
    def merged(self) -> Tree:
        whole: Tree = {}
        for tier in reversed(SHARED):
            whole = _merged(whole, self.tiers[tier])
        return whole

    def look_up(self, subject: str, facts: Mapping[str, Any]) -> Plain | None:
        """`state.key`, or `metadata.key` of the character whose facts are given."""
        root, _, rest = subject.partition(".")
        value: Any = None
        if root == "metadata":
            value = self.tiers[Tier.CHARACTER].get(rest, facts.get(rest))
        elif root == "state":
            with suppress(SoireeError):
                value = find(self.merged, keys_of(rest))
        return value if kind_of(value) else None

    def change(self, tier: Tier, keys: Keys, value: Any) -> StateChange:
        """A list is always written whole, so that taking back one change cannot shift another."""
        depth = next((place for place, key in enumerate(keys) if isinstance(key, int)), len(keys))
        path = tuple(map(str, keys[:depth]))
        before = find(self.tiers[tier], path)
        whole = _with(find(self.merged, path) if before is None else before, keys[depth:], value)
        change = StateChange(tier=tier, path=path, value=whole)
        if len(written(whole)) > LONGEST_VALUE:
            raise SoireeError(f"A value has at most {LONGEST_VALUE:,} characters.")
        if value is not None and len(written(self.after(change).tiers[tier])) > LARGEST:
            raise SoireeError(f"The {tier}'s state would be over {LARGEST:,} characters. Clear some keys first.")
        return change

    def change_by_tool(self, keys: Keys, value: Any) -> StateChange:
        """Where the key already lives, but never beyond the campaign."""
        on_the_way = (find(self.merged, keys[:depth]) for depth in range(1, len(keys)))
        # A key would turn a list into an object, and an index an object into a list.
        replaced = [
            each
            for each, key in zip(on_the_way, keys[1:], strict=True)
            if isinstance(each, list) == isinstance(key, str)
        ]
        if is_reserved(keys) or _holds_reserved([value, find(self.merged, keys), *replaced]):
            raise SoireeError("Keys that start with `_` are for game masters to change.")
        home = next((tier for tier in SHARED if keys[0] in self.tiers[tier]), Tier.SCENE)
        return self.change(Tier.CAMPAIGN if home == Tier.SERVER else home, keys, value)
