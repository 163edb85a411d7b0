"""What a tool means to do to the state. It is worked out when it is saved, so that nobody else's change is lost."""

import json
import math
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Self

from pydantic import Field

from .base import Noun
from .errors import SoireeError
from .formulas import Plain, Step, evaluate, is_number, tidied
from .state import GameState, Keys, StateChange, Tier, find, written


class Adjustment(Noun):
    keys: Keys
    is_fact: bool = False
    formula: tuple[Step, ...] = ()
    facts: dict[str, Plain] = Field(default_factory=dict)
    """What the formula reads of `metadata.json`."""
    value: Any = None
    """Where there is no formula. None removes the key."""
    was: Any = None
    """What its author read there, if anything."""

    @classmethod
    def setting(cls, keys: Keys, value: Any, known: GameState, read: GameState | None) -> Self:
        """`read` is the state as its author last saw it. Two who add to a list do not take the same place."""
        items = find((read or known).merged, keys[:-1])
        if isinstance(items, list) and keys[-1] == len(items) and value is not None:
            return cls(keys=keys[:-1], value=[*items, value], was=items)
        return cls(keys=keys, value=value, was=read and find(read.merged, keys))

    def change_in(self, known: GameState) -> StateChange:
        before, value = self._before(known), self._after(known)
        if self.formula and value is None:
            raise SoireeError("That formula cannot be worked out.")
        change = self._write(known, value)
        if not (is_number(before) and is_number(value) and change.path == self.keys):
            return change
        from_one_more = self._after(known.after(change.model_copy(update={"value": before + 1})))
        counts = is_number(from_one_more) and math.isclose(from_one_more - value, 1)
        return change.model_copy(update={"step": tidied(value - before)}) if counts else change

    def _before(self, known: GameState) -> Any:
        if self.is_fact:
            return known.look_up(f"metadata.{self.keys[0]}", self.facts)
        return find(known.merged, self.keys)

    def _after(self, known: GameState) -> Any:
        if self.formula:
            return evaluate(self.formula, lambda subject: known.look_up(subject, self.facts))
        return self.value if self.was is None else _reconciled(self.was, self.value, self._before(known))

    def _write(self, known: GameState, value: Any) -> StateChange:
        if self.is_fact:
            return known.change(Tier.CHARACTER, self.keys, value)
        return known.change_by_tool(self.keys, value)


def _reconciled(was: Any, mine: Any, theirs: Any) -> Any:
    """Two changes to one value. Where both cannot hold, mine is the later."""
    three = was, mine, theirs
    if theirs == was:
        return mine
    if all(map(is_number, three)):
        return tidied(theirs + mine - was)
    if all(isinstance(each, list) for each in three):
        old, new, now = (Counter(map(written, each)) for each in three)
        return list(map(json.loads, (now - (old - new) + (new - old)).elements()))
    if all(isinstance(each, dict) for each in three):
        fields = {key: _reconciled(*(each.get(key) for each in three)) for key in theirs | mine}
        return {key: value for key, value in fields.items() if value is not None}
    return theirs if mine == was else mine


def worked_out(known: GameState, adjustments: Iterable[Adjustment]) -> list[StateChange]:
    """Each sees those before it. One that cannot be worked out is skipped."""
    changes = []
    for adjustment in adjustments:
        with suppress(SoireeError):
            changes.append(adjustment.change_in(known))
            known = known.after(changes[-1])
    return changes
