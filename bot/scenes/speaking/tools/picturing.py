"""Asking the Lantern for a picture."""

from bot.domain.errors import SoireeError
from bot.domain.painting import Depiction
from bot.prompting.wording import render

from ...lantern import asking
from .bench import Bench, Result, Spec


def _offer(bench: Bench) -> str | None:
    return render("pictures", say="offer") if bench.house.profiles.image else None


async def _show(bench: Bench, subject: str) -> Result:
    """A refusal is no failure, which would cost the reply another call."""
    brief, gm, say = bench.brief, bench.by_hand, "done"
    subject = asking.subject_of(brief.salon, brief.fill(subject))
    if gm and bench.in_private:
        raise SoireeError("Everyone sees a picture, so run it with `public`.")
    if gm:
        await asking.check(bench.house, brief.salon, subject)
    if bench.in_private:
        say = "in private"
    elif not gm and await asking.is_too_soon(bench.house, brief.salon):
        say = "too soon"
    else:
        # One to a reply: a later wish stands in for an earlier one.
        bench.deeds[:] = [deed for deed in bench.deeds if not isinstance(deed, Depiction)]
        bench.deeds.append(Depiction(subject=subject, account_id=gm.account_id if gm else None))
    return Result(render("pictures", say=say), needs_line=True)


TOOLS = (Spec("show_picture", ("subject",), _offer, _show),)
