"""Having Carina carry a question to a character who is not in the room."""

from bot.domain.confidence import Confidence
from bot.domain.line import Way
from bot.prompting.wording import render

from ...confidences import parties
from .bench import Bench, Result, Spec


def _offer(bench: Bench) -> str | None:
    return render("tools", say="ask", names=[each.name for each in bench.away]) if bench.away else None


async def _ask(bench: Bench, to: str, question: str) -> Result:
    assert bench.consult, "it was offered"
    text, answerer = bench.wording(question), parties.named(to, bench.away)[0]
    answer = await bench.consult(bench.caller, answerer, text)
    bench.confide(Way.QUESTION, [answerer], text)
    bench.confidences.append(Confidence(way=Way.QUESTION, sender=answerer, to=(bench.caller,), text=answer))
    return Result(render("tools", say="answered", names=[answerer.name], text=answer), must_be_read=True)


TOOLS = (Spec("ask", ("to", "question"), _offer, _ask),)
