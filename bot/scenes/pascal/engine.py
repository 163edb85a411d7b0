"""d20, drawing from our own chance. It is slow to import, so only `dice` does that, in a thread."""

from random import Random
from threading import Lock
from typing import Any

import d20

from bot.domain.errors import SoireeError

MOST_THROWS = 300
"""With all that explode or are rolled again."""

_PARSING = Lock()  # The parser is shared, and keeps its place in itself.


class _Count(d20.RollContext):  # type: ignore[misc]
    def __init__(self, chance: Random) -> None:
        super().__init__(MOST_THROWS)
        self.chance = chance


class _Die(d20.Die):  # type: ignore[misc]
    def _add_roll(self) -> None:
        self._context.count_roll()
        self.values.append(d20.Literal(self._context.chance.randint(1, self.size)))


class _Dice(d20.Dice):  # type: ignore[misc]
    def roll_another(self) -> None:
        self.values.append(_Die.new(self.size, self._context))


class _Roller(d20.Roller):  # type: ignore[misc]
    def _eval_dice(self, node: Any) -> _Dice:
        dice = _Dice(node.num, node.size, [], context=self.context)
        for _ in range(node.num):
            dice.roll_another()
        return dice


class _Working(d20.MarkdownStringifier):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self._nodes |= {_Dice: self._str_dice, _Die: self._str_die}

    def _str_expression(self, node: Any) -> str:
        return str(self._stringify(node.roll)).replace(" * ", " × ")


def roll(notation: str, chance: Random) -> tuple[int, str] | None:
    """The total and how it came about. None if it is not dice notation."""
    roller = _Roller(_Count(chance))
    try:
        with _PARSING:
            tree = roller.parse(notation)
        result = roller.roll(tree, _Working())
        return result.total, result.result
    except d20.RollSyntaxError:
        return None
    except d20.TooManyRolls:
        raise SoireeError(f"Those dice were still rolling after {MOST_THROWS} throws. Have fewer explode.") from None
    except d20.RollError as error:
        raise SoireeError(f"{error} Change the dice and try again.") from None
