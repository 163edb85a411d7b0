"""Putting clothes on, and taking them off."""

from collections.abc import Callable, Sequence
from functools import partial

from bot.domain.closet import Attire, Closet
from bot.domain.errors import SoireeError
from bot.domain.wardrobe import Item
from bot.prompting.wording import render

from ...wardrobe import changing
from .bench import Bench, Result, Spec

MOST_NAMED = 40


def _offer(name: str, bench: Bench) -> str | None:
    """The same whatever is worn and however the turn came about, so that the prompt stays cached."""
    figure = bench.brief.figure
    if not (figure and figure.sheet.wardrobe.habits.dresses_itself and figure.closet.wearable):
        return None
    return render("dressing", say=name, items=figure.closet.wearable[:MOST_NAMED])


async def _change(alter: Callable[[Closet, Attire, Sequence[Item]], Attire], bench: Bench, items: str) -> Result:
    figure = bench.brief.figure
    assert figure, "it was offered"
    # Those who were not whispered to must see nothing come of it.
    if bench.brief.answering:
        raise SoireeError(render("dressing", say="in private"))
    closet = figure.closet
    attire = alter(closet, closet.attire(bench.change.worn) if bench.change else figure.attire, closet.named(items))
    bench.change = None if attire == figure.attire else changing.change_to(figure, attire)
    return Result(render("dressing", say="done", items=attire), needs_line=True)


TOOLS = (
    Spec("wear", ("items",), partial(_offer, "wear"), partial(_change, Closet.put_on)),
    Spec("take_off", ("items",), partial(_offer, "take_off"), partial(_change, Closet.take_off)),
)
