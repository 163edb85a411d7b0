"""A provider in bad weather. No two of its replies are alike, and it keeps its own account of what it is owed."""

import asyncio
from functools import partial

from aiohttp import web

from ..clerk import fill_form
from ..model_server import STAFF, tokens
from ..prose import Prose

LONG_REPLY = 0.05
"""The odds of one that takes several posts."""


class Gibberish(Prose):
    """With no vocabulary to download."""

    def words(self, count):
        return " ".join("".join(self.chance.choices("bdfgklmnprstvz", k=7)) for _ in range(count))


class FickleModel:
    def __init__(self, weather):
        self.weather, self.calls, self.tokens = weather, 0, 0
        self.answered = asyncio.Event()
        self._prose = Gibberish(weather.chance.random())

    @property
    def routes(self):
        return [web.post("/v1/chat/completions", self._complete)]

    async def _complete(self, request):
        try:
            body = await request.json()
        except ConnectionError:
            return web.Response(status=400)
        return await self.weather.befall(request, partial(self._answer, body))

    def _answer(self, body):
        prose, texts = self._prose, [str(each["content"]) for each in body["messages"]]
        self.calls += 1
        if STAFF.endswith(body["model"]):
            reply = fill_form(prose, texts)
        else:
            reply = f"Reply{self.calls}. {prose.text(260 if prose.chance.random() < LONG_REPLY else 8)}"
        usage = {"prompt_tokens": tokens("".join(texts)), "completion_tokens": min(tokens(reply), 100)}
        self.tokens += (total := sum(usage.values()))
        self.answered.set()
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": reply}}
        head = {"id": f"call-{self.calls}", "object": "chat.completion", "created": 0, "model": body["model"]}
        return web.json_response(head | {"choices": [choice], "usage": usage | {"total_tokens": total}})
